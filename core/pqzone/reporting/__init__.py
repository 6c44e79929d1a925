"""Puts the report together, and turns what the analysis found into sentences."""
