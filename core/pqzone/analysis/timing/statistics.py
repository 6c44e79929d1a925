"""Confidence intervals and rank tests.

Importing scipy.stats takes about a second, so only scipy.special is used, and only when needed.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from statistics import fmean, stdev

from pqzone.base import Basis, Figure
from pqzone.model.timing import Comparison, PairTest

ALPHA = 0.05
MIN_ROUNDS = 3  # two rounds can agree by luck


@cache
def t_quantile(degrees_of_freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 1 - ALPHA / 2))


def deviation(values: Sequence[float]) -> float | None:
    """The sample standard deviation, or None for fewer than two values."""
    return _stdev(tuple(values)) if len(values) > 1 else None


# `stdev` works in exact fractions, which is slow, and every what-if asks for the same rounds again.
_stdev = lru_cache(maxsize=1024)(stdev)


def standard_error(values: Sequence[float]) -> float | None:
    spread = deviation(values)
    return None if spread is None else spread / math.sqrt(len(values))


def mean_figure(values: Sequence[float], basis: Basis) -> Figure:
    """The mean of quantities that cannot be negative, with Student's interval."""
    mean, margin = fmean(values), _margin(values)
    if margin is None:
        return Figure(value=mean, low=None, high=None, basis=basis)
    return Figure(value=mean, low=max(mean - margin, 0), high=mean + margin, basis=basis)


def ratio_figure(ratios: Sequence[float], basis: Basis) -> Figure:
    """The geometric mean, with Student's interval on logarithms, so that A/B is 1 over B/A."""
    logs = [math.log(ratio) for ratio in ratios]
    mean, margin = fmean(logs), _margin(logs)
    if margin is None:
        return Figure(value=math.exp(mean), low=None, high=None, basis=basis)
    low, high = math.exp(mean - margin), math.exp(mean + margin)
    return Figure(value=math.exp(mean), low=low, high=high, basis=basis)


def compare(ratio: Figure, rounds: int) -> Comparison:
    if rounds < MIN_ROUNDS or ratio.low is None or ratio.high is None:
        return "inconclusive"
    return "slower" if ratio.low > 1 else "faster" if ratio.high < 1 else "inconclusive"


def rounds_to_settle(ratios: Sequence[float]) -> int | None:
    """How many rounds like these would move the interval off 1. None if no number would."""
    logs = [math.log(ratio) for ratio in ratios]
    mean, margin = fmean(logs), _margin(logs)
    return math.ceil(len(logs) * (margin / mean) ** 2) + 1 if mean and margin else None


@dataclass(frozen=True)
class RankResult:
    h: float
    p: float
    pairs: list[PairTest]


def rank_test(groups: Mapping[str, Sequence[float]]) -> RankResult | None:
    """Kruskal–Wallis, then Dunn's test on every pair; both corrected for ties.

    None where there is nothing to rank: one group, or all values equal.
    """
    from scipy.special import chdtrc

    tied = Counter(value for values in groups.values() for value in values)
    if len(groups) < 2 or len(tied) < 2:
        return None
    rank, total = {}, 0
    for value, count in sorted(tied.items()):
        rank[value] = total + (count + 1) / 2
        total += count
    ties = sum(count**3 - count for count in tied.values())
    variance = total * (total + 1) / 12 - ties / (12 * (total - 1))
    mean_rank = {name: fmean([rank[value] for value in values]) for name, values in groups.items()}
    h = sum(len(groups[name]) * (mean_rank[name] - (total + 1) / 2) ** 2 for name in groups)
    h /= variance
    z = {
        (first, second): (mean_rank[first] - mean_rank[second])
        / math.sqrt(variance * (1 / len(groups[first]) + 1 / len(groups[second])))
        for first, second in combinations(groups, 2)
    }
    adjusted = benjamini_hochberg([math.erfc(abs(each) / math.sqrt(2)) for each in z.values()])
    pairs = [
        PairTest(first=first, second=second, z=z[first, second], p=p, distinct=p < ALPHA)
        for (first, second), p in zip(z, adjusted, strict=True)
    ]
    return RankResult(h=h, p=float(chdtrc(len(groups) - 1, h)), pairs=pairs)


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """Adjusts p-values for the false discovery rate, keeping their order."""
    adjusted, ceiling = list(p_values), 1.0
    ranked = sorted(range(len(p_values)), key=p_values.__getitem__)
    for rank, index in reversed(list(enumerate(ranked, 1))):
        ceiling = adjusted[index] = min(ceiling, p_values[index] * len(p_values) / rank)
    return adjusted


def _margin(values: Sequence[float]) -> float | None:
    """Half the width of the mean's 95% interval."""
    error = standard_error(values)
    return None if error is None else t_quantile(len(values) - 1) * error
