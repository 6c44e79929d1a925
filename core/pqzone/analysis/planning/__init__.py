"""What running the zone would be like: traffic, rollovers, delivery and daily work."""
