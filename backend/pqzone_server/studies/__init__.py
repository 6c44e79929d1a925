"""Studies, their progress and their reports."""
