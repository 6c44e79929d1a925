"""Turns findings into words. This is the last step: no decision is made here."""
