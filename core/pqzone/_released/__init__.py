"""Names of earlier releases in their old form. Only `pqzone._moved` leads here."""
