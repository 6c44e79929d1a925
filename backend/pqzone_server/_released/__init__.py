"""Forms of earlier releases that today's code does not use. `_moved.py` leads to them."""
