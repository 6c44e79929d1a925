"""Old forms of released names. They are reached only through `_moved.py`."""
