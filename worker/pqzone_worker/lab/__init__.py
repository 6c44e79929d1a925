"""The lab: a name server for a signed zone, and timed queries against it (docs/lab.md)."""
