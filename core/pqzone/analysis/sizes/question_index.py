"""Reads the engine's index of questions, which names every question of a whole-zone summary.

The file starts with 8 fixed bytes. Blocks follow, each a 64-bit length and then that many bytes,
padded to a multiple of 8. Numbers are little-endian. The first two blocks hold the names, one on
each line, and the offset of each line. Each denial then has five: its id; the number of the first
question of each shape; each question's line; each question's type; and the types' mnemonics.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pqzone.base import Denial
from pqzone.errors import PqzoneError

Bytes = NDArray[np.uint8]

MAGIC = b"PQZIDX01"
LENGTH_BYTES = 8
BLOCKS_PER_DENIAL = 5
SEARCH_CHUNK_BYTES = 1 << 22


@dataclass(frozen=True)
class QuestionIndex:
    """One denial's questions, grouped by shape. The arrays are views of the mapped file."""

    text: Bytes
    line_starts: NDArray[np.uint32]
    shape_starts: NDArray[np.uint32]
    """The number of each shape's first question, and then the number of questions."""
    lines: NDArray[np.uint32]
    types: NDArray[np.uint16]
    type_names: dict[int, str]

    @classmethod
    def open(cls, path: Path, denial: Denial, shape_count: int) -> "QuestionIndex":
        """`shape_count` is that of the shapes which the index must belong to."""
        with suppress(ValueError):
            text, line_starts, *rest = _blocks(np.memmap(path, mode="r").view(np.ndarray))
            for first in range(0, len(rest), BLOCKS_PER_DENIAL):
                name, shape_starts, lines, types, mnemonics = rest[first:][:BLOCKS_PER_DENIAL]
                words = mnemonics.tobytes().decode().split()
                index = cls(
                    text,
                    line_starts.view("<u4"),
                    shape_starts.view("<u4"),
                    lines.view("<u4"),
                    types.view("<u2"),
                    dict(zip(map(int, words[::2]), words[1::2], strict=True)),
                )
                if name.tobytes() == denial.encode() and len(index.shape_starts) == shape_count + 1:
                    return index
        raise PqzoneError(
            "The list of this zone's names is damaged, or belongs to other shapes.",
            "Run the study again.",
        )

    def questions(self, numbers: NDArray[np.int64]) -> Iterator[tuple[str, str]]:
        """The name and the type of each of these questions."""
        lines, text = self.lines[numbers], self.text.data
        starts, ends = self.line_starts[lines].tolist(), self.line_starts[lines + 1].tolist()
        for start, end, code in zip(starts, ends, self.types[numbers].tolist(), strict=True):
            yield str(text[start : end - 1], "ascii"), self.type_names[code]

    def containing(self, wanted: bytes) -> NDArray[np.int64]:
        """The numbers of the questions whose name has these bytes in it, in rising order."""
        matching = np.zeros(len(self.line_starts), dtype=bool)
        last_start = len(self.text) - len(wanted)
        for chunk in range(0, last_start + 1, SEARCH_CHUNK_BYTES):
            end = min(chunk + SEARCH_CHUNK_BYTES, last_start + 1)
            found = np.flatnonzero(self.text[chunk:end] == wanted[0]) + chunk
            for offset in range(1, len(wanted)):
                found = found[self.text[found + offset] == wanted[offset]]
            matching[np.searchsorted(self.line_starts, found.astype(np.uint32), "right") - 1] = True
        return np.flatnonzero(matching[self.lines])


def _blocks(file: Bytes) -> Iterator[Bytes]:
    if file[: len(MAGIC)].tobytes() != MAGIC:
        raise ValueError("not an index")
    at = len(MAGIC)
    while at < len(file):
        length = int.from_bytes(file[at : at + LENGTH_BYTES].tobytes(), "little")
        at += LENGTH_BYTES
        if at + length > len(file):
            raise ValueError("cut off")
        yield file[at : at + length]
        at += length + -length % LENGTH_BYTES
