import numpy as np
import pytest
import scikit_posthocs
import scipy.stats

from pqzone.analysis.timing import statistics


@pytest.mark.parametrize("seed", range(8))
def test_rank_tests_agree_with_scipy_and_scikit_posthocs(seed):
    generator = np.random.default_rng(seed)
    # Odd seeds round hard enough to make ties.
    groups = [
        generator.normal(10 + index * 0.4, 1, generator.integers(2, 17)).round(0 if seed % 2 else 9)
        for index in range(2 + seed)
    ]
    ours = statistics.rank_test({str(i + 1): list(group) for i, group in enumerate(groups)})
    assert (ours.h, ours.p) == pytest.approx(tuple(scipy.stats.kruskal(*groups)))
    theirs = scikit_posthocs.posthoc_dunn(groups, p_adjust="fdr_bh")
    expected = [theirs.loc[int(pair.first), int(pair.second)] for pair in ours.pairs]
    assert [pair.p for pair in ours.pairs] == pytest.approx(expected)
    if seed:
        raw = scikit_posthocs.posthoc_dunn(groups)
        unadjusted = [raw.loc[int(pair.first), int(pair.second)] for pair in ours.pairs]
        assert [pair.p for pair in ours.pairs] != pytest.approx(unadjusted)


def test_equal_values_or_one_group_give_no_test():
    assert statistics.rank_test({"a": [1, 1], "b": [1, 1]}) is None
    assert statistics.rank_test({"a": [1, 2]}) is None


def test_intervals_are_student_s():
    values = [4.1, 3.9, 4.4, 4.0, 4.6]
    mean = statistics.mean_figure(values, "measured")
    assert (mean.low, mean.high) == pytest.approx(
        tuple(scipy.stats.ttest_1samp(values, 0).confidence_interval())
    )
    assert statistics.standard_error(values) == pytest.approx(scipy.stats.sem(values))
    ratio = statistics.ratio_figure(values, "measured")
    inverse = statistics.ratio_figure([1 / each for each in values], "measured")
    assert ratio.value == pytest.approx(scipy.stats.gmean(values))
    assert (ratio.low, ratio.high) == pytest.approx((1 / inverse.high, 1 / inverse.low))


@pytest.mark.parametrize("rounds", [3, 16])
def test_equal_algorithms_are_told_apart_one_time_in_twenty(rounds):
    generator = np.random.default_rng(1)
    studies = generator.lognormal(0, 0.1, (2000, rounds)) / generator.lognormal(
        0, 0.1, (2000, rounds)
    )
    calls = [statistics.compare(statistics.ratio_figure(s, "measured"), rounds) for s in studies]
    assert 0.035 < 1 - calls.count("inconclusive") / len(calls) < 0.065


def test_one_round_has_no_interval_and_two_settle_nothing():
    one = statistics.ratio_figure([9], "measured")
    assert (one.low, one.high, statistics.compare(one, 1)) == (None, None, "inconclusive")
    assert statistics.compare(statistics.ratio_figure([9, 9.01], "measured"), 2) == "inconclusive"
    assert statistics.compare(statistics.ratio_figure([9, 9.01, 9], "measured"), 3) == "slower"
