"""Reduces captures of real queries to the sizes of their responses."""

from collections.abc import Sequence
from pathlib import Path

from pqzone.denials import DenialSpec
from pqzone.model.traffic import Capture
from pqzone_worker.engine import UNWATCHED, Watch
from pqzone_worker.zones import Zone


def reduce(
    zone: Zone,
    files: Sequence[str | Path],
    *,
    denials: Sequence[DenialSpec] | None = None,
    names: Sequence[str] = (),
    synthetic: bool = False,
    watch: Watch = UNWATCHED,
) -> Capture:
    """Reads the files as one capture. A file may be a pipe, and `-` is standard input."""
    raise NotImplementedError
