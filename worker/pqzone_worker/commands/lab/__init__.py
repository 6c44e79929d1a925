"""`pqzone lab`: the commands that serve a signed zone and send it real queries."""
