"""Tools for serving many callers at once: caches, shared lookups, turns, rates and threads."""
