"""Where the names of earlier releases are now. `pqzone.moved_names` explains the entries."""

MOVED: dict[str, str] = {}
