"""Links that open one report without signing in."""
