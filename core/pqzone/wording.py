"""Numbers as people read them, rounded the same way in verdicts, exports and the terminal."""

import math
from collections.abc import Sequence

from pqzone.base import Denial, Figure
from pqzone.denials import DENIAL_KINDS

DENIAL_LABELS: dict[Denial, str] = {kind.id: kind.label for kind in DENIAL_KINDS.values()}

# (from this many seconds, seconds in the unit, its name)
_TIME_UNITS = (
    (2 * 365.25 * 86_400, 365.25 * 86_400, "years"),
    (2 * 86_400, 86_400, "days"),
    (7200, 3600, "h"),
    (120, 60, "min"),
    (1, 1, "s"),
    (1e-3, 1e-3, "ms"),
    (0, 1e-6, "µs"),
)


def number(value: float, digits: int = 2) -> str:
    """At least `digits` significant digits, and never an exponent."""
    return f"{value:,.{_decimals(value, digits)}f}"


def duration(seconds: float) -> str:
    if seconds <= 0:
        return "0 s"
    unit_seconds, unit = _time_unit(seconds)
    return f"{number(seconds / unit_seconds)} {unit}"


def size(byte_count: float) -> str:
    """In decimal units; below 10 kB, to the byte."""
    if byte_count < 10_000:
        return f"{byte_count:,.0f} bytes"
    power = min(int(math.log10(byte_count * 1.0005)) // 3, 4)
    return f"{number(byte_count / 1000**power, 3)} {' kMGT'[power]}B"


def times(ratio: float) -> str:
    return f"{number(ratio)}×"


def percent(share: float) -> str:
    """Never rounds "some" to 0% or "most" to 100%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    near_an_end = 0 < share < 0.0095 or 0.99 < share < 1
    return f"{share:.1%}" if near_an_end else f"{share:.0%}"


def ratio_with_interval(ratio: Figure) -> str:
    """As in `3.2× (3.0–3.5)`."""
    if ratio.low == ratio.high == ratio.value == 1:
        return "1×"
    return _with_interval(ratio, "×")


def seconds_with_interval(seconds: Figure) -> str:
    """As in `410 ms (395–425)`."""
    unit_seconds, unit = _time_unit(seconds.value)
    return _with_interval(seconds.scaled(1 / unit_seconds), f" {unit}")


def listed(items: Sequence[str]) -> str:
    """As in `a, b and c`."""
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def _time_unit(seconds: float) -> tuple[float, str]:
    return next((unit, name) for start, unit, name in _TIME_UNITS if seconds >= start)


def _decimals(value: float, digits: int) -> int:
    rounded = abs(float(f"{value:.{digits}g}"))
    return max(0, digits - 1 - math.floor(math.log10(rounded))) if rounded else 0


def _with_interval(figure: Figure, unit: str) -> str:
    """Shows as many digits as the interval supports, from two to four."""
    if figure.low is None or figure.high is None or figure.low == figure.high:
        return number(figure.value) + unit
    supported = _decimals(figure.high - figure.low, 1)
    decimals = min(max(supported, _decimals(figure.value, 2)), _decimals(figure.value, 4))
    value, low, high = (f"{x:,.{decimals}f}" for x in (figure.value, figure.low, figure.high))
    return f"{value}{unit} ({low}–{high})"


def costs(names: Sequence[str]) -> str:
    return f"Costs: {'; '.join(names)}."
