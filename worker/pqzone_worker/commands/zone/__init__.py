"""The commands that do one thing to one zone."""
