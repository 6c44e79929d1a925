"""Domain names as a zone file writes them, for the few checks that are made without the engine."""

import re

_LABEL = re.compile(rb"(?:\\.|[^.\\])+", re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:(\d{3})|(.))", re.DOTALL)


def labels_of(name: str) -> list[bytes]:
    """The name's labels, in lower case and with their escapes undone (RFC 1035 §5.1)."""
    return [_ESCAPE.sub(_unescaped, label).lower() for label in _LABEL.findall(name.encode())]


def is_within(name: str, ancestor: str) -> bool:
    """Whether `name` is `ancestor` or below it. Final dots are optional."""
    ending = labels_of(ancestor)
    return labels_of(name)[::-1][: len(ending)] == ending[::-1]


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return escape[2] or bytes([int(escape[1]) % 256])
