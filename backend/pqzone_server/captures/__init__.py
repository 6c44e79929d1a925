"""Captures of real queries: uploaded, reduced to shapes by a worker, and then deleted."""
