"""The verdict on each algorithm, and the advice that follows from the whole catalogue."""
