"""Names from the time when a finding was a sentence."""

from typing import NamedTuple


class Finding(NamedTuple):
    sentence: str | None
    cost: str | None = None
