"""Decides: limits, costs, remedies and the search for advice. It gives findings, not sentences."""
