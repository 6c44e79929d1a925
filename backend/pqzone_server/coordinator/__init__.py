"""Hands tasks to workers, and passes each result to the feature that waits for it."""
