"""From measurements to times, ratios and intervals, and the plan that takes them."""
