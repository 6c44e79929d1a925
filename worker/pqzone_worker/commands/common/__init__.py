"""The flags and the reading of zones that several commands share."""
