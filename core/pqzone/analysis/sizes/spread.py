"""How large a class's responses are, in a form that is quick to hold against any UDP limit."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from pqzone.analysis.sizes.kept import kept
from pqzone.analysis.sizes.shape_table import Ints, ShapeTable, Sizes
from pqzone.base import ResponseClass
from pqzone.model.shapes import Question

LARGEST_SHOWN = 5
_BYTES_PER_STEP = 80  # two integers, each in a list


class Steps(NamedTuple):
    sizes: list[int]
    """Every size that occurs, smallest first."""
    reached: list[int]
    """How many responses are smaller than each size. The last item is the count of them all."""

    @classmethod
    def of(cls, sorted_sizes: Ints, count: Ints) -> "Steps":
        last = np.flatnonzero(np.append(sorted_sizes[1:] != sorted_sizes[:-1], True))
        return cls(sorted_sizes[last].tolist(), [0, *count.cumsum()[last].tolist()])

    def up_to(self, size_bytes: int) -> int:
        """How many responses are no larger than that."""
        return self.reached[bisect_right(self.sizes, size_bytes)]

    def percentile(self, percent: int) -> int:
        """The size at the nearest rank."""
        return self.sizes[bisect_left(self.reached, -(-self.reached[-1] * percent // 100)) - 1]


@dataclass(frozen=True)
class Spread:
    required: Steps
    whole: Steps
    mean_bytes: float
    median_row: int
    largest_row: int
    largest: list[tuple[int, Question]]
    """The questions with the largest responses, each with its row."""


class _Spreads(NamedTuple):
    classes: dict[ResponseClass, Spread]
    size_bytes: int


def spreads(table: ShapeTable, sizes: Sizes) -> dict[ResponseClass, Spread]:
    """One for each class that has responses."""
    return _spreads(table, np.stack(sizes).tobytes()).classes


def by_size(sizes: Ints, rows: Ints) -> Ints:
    """The rows, smallest response first."""
    # Sorting distinct keys is as repeatable as a stable sort, and several times faster.
    return np.sort(sizes[rows] << 32 | rows) & 0xFFFFFFFF


def row_at(table: ShapeTable, sorted_rows: Ints, percentile: int) -> int:
    """The row that holds the nearest-rank percentile of the responses."""
    reached = np.cumsum(table.count[sorted_rows])
    return int(sorted_rows[np.searchsorted(reached * 100, reached[-1] * percentile)])


@kept(lambda each: each.size_bytes)
def _spreads(table: ShapeTable, packed_sizes: bytes) -> _Spreads:
    """The sizes come as bytes, because an array cannot be a key."""
    sizes = Sizes(*np.frombuffer(packed_sizes, dtype=np.int64).reshape(2, -1))
    found = {name: _spread(table, sizes, rows) for name, rows in table.rows_of.items() if len(rows)}
    steps = sum(len(each.required.sizes) + len(each.whole.sizes) for each in found.values())
    return _Spreads(found, len(packed_sizes) + steps * _BYTES_PER_STEP)


def _spread(table: ShapeTable, sizes: Sizes, class_rows: Ints) -> Spread:
    by_required, rows = (by_size(each, class_rows) for each in sizes)
    whole, count = sizes.whole[rows], table.count[rows]
    questions = ((int(row), each) for row in rows[::-1] for each in table.examples(row))
    return Spread(
        required=Steps.of(sizes.required[by_required], table.count[by_required]),
        whole=Steps.of(whole, count),
        mean_bytes=float(count @ whole / count.sum()),
        median_row=row_at(table, rows, 50),
        largest_row=int(rows[-1]),
        largest=list(islice(questions, LARGEST_SHOWN)),
    )
