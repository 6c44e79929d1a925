"""From rounds to the report's cells, ratios and tests."""

from collections.abc import Mapping
from itertools import product
from statistics import fmean, median
from typing import Any

from pqzone import wording
from pqzone.analysis.sizes.signed_zone import zone_size
from pqzone.analysis.timing import statistics
from pqzone.analysis.timing.rounds import (
    METRICS,
    Metric,
    Place,
    Rounds,
    basis_of,
    highest_level,
    paired_ratios,
    rounds_by_place,
    seconds,
)
from pqzone.base import Figure
from pqzone.catalogue.algorithm import AlgorithmListing
from pqzone.model.engine import Machine, Phases
from pqzone.model.study import MAX_ROUNDS, StudyData
from pqzone.model.timing import (
    ENDED_EARLY,
    NO_PAIR,
    NOT_YET,
    Cell,
    CellState,
    LevelRatio,
    RankTest,
    RoundTime,
    Timing,
)


class Measured:
    """A study's times against one baseline."""

    def __init__(self, data: StudyData, baseline: str) -> None:
        self.data = data
        self.baseline = baseline
        self.rounds = rounds_by_place(data)
        self.failures = {Place.of(failure): failure.reason for failure in data.failures}
        self.machines: list[Machine] = []
        for machine in (each.machine for cell in self.rounds.values() for each in cell.values()):
            if machine not in self.machines:
                self.machines.append(machine)
        self.rank_tests = self._rank_tests()
        self._dunn_p = {
            (test.metric, Place(other, test.denial, test.cpu_level)): pair.p
            for test in self.rank_tests
            for pair in test.pairs
            for one, other in ((pair.first, pair.second), (pair.second, pair.first))
            if one == baseline
        }

    def cells(self, algorithms: Mapping[str, AlgorithmListing]) -> list[Cell]:
        return [self._cell(place, algorithms[place.algorithm]) for place in self.rounds]

    def level_ratios(self) -> list[LevelRatio]:
        top = highest_level(self.data.plan)
        found = []
        for place, rounds in self.rounds.items():
            reference = self.rounds[place._replace(cpu_level=top)]
            fields: dict[str, Any] = {}
            for metric in METRICS:
                if ratios := list(paired_ratios(rounds, reference, metric).values()):
                    ratio = statistics.ratio_figure(ratios, basis_of(rounds, reference))
                    fields[f"{metric}_ratio"] = ratio
                    fields[f"{metric}_comparison"] = statistics.compare(ratio, len(ratios))
            if place.cpu_level != top and len(fields) == 2 * len(METRICS):
                found.append(LevelRatio(**place._asdict(), reference_level=top, **fields))
        return found

    def _rank_tests(self) -> list[RankTest]:
        plan, tests = self.data.plan, []
        for denial, level, metric in product(plan.denials, plan.cpu_levels, METRICS):
            groups = {
                algorithm: list(times.values())
                for algorithm in plan.algorithms
                if len(times := seconds(self.rounds[Place(algorithm, denial, level)], metric)) > 1
            }
            if len(groups) > 1 and (result := statistics.rank_test(groups)):
                tests.append(
                    RankTest(
                        metric=metric,
                        denial=denial,
                        cpu_level=level,
                        h=result.h,
                        degrees_of_freedom=len(groups) - 1,
                        p=result.p,
                        pairs=result.pairs,
                    )
                )
        return tests

    def _cell(self, place: Place, algorithm: AlgorithmListing) -> Cell:
        rounds = self.rounds[place]
        fields = self._sizes(place)
        if rounds:
            fields |= self._resources(rounds)
            for metric in METRICS:
                fields |= self._times(place, metric)
        state, reason = self._state(place, algorithm)
        if rounds and not reason and not fields.get("sign_ratio"):
            reason = NO_PAIR
        return Cell(
            **place._asdict(),
            state=state,
            reason=reason,
            warning=algorithm.warning,
            signatures=self._signatures(place, algorithm),
            rounds=len(rounds),
            **fields,
        )

    def _state(self, place: Place, algorithm: AlgorithmListing) -> tuple[CellState, str | None]:
        done = len(self.rounds[place])
        if not algorithm.runnable:
            return "size-only", algorithm.reason
        if done >= self.data.plan.rounds:
            return "done", None
        if place in self.failures:
            return "partial" if done else "failed", self.failures[place]
        if done:
            return "partial", None
        if self.data.finished:
            return "failed", ENDED_EARLY
        return "waiting", NOT_YET

    def _signatures(self, place: Place, algorithm: AlgorithmListing) -> int | None:
        if prepared := self.data.prepared.get(place.denial):
            return prepared.tally.signatures * max(len(algorithm.parts), 1)
        return next((each.signatures for each in self.rounds[place].values()), None)

    def _sizes(self, place: Place) -> dict[str, Any]:
        prepared = self.data.prepared.get(place.denial)
        computed = zone_size(prepared, place.algorithm) if prepared else (None, None)
        fields = {}
        for form, size in zip(("text", "wire"), computed, strict=True):
            name = f"{form}_bytes"
            seen = [n for each in self.rounds[place].values() if (n := getattr(each, name))]
            # What the signer really wrote outranks arithmetic, wherever the two differ.
            if seen and not (size and size.basis == "computed" and set(seen) == {size.value}):
                size = statistics.mean_figure(seen, "measured")
            if size:
                fields[name] = size
                fields[f"{form}_growth"] = size.scaled(1 / getattr(self.data.summary, name))
        return fields

    def _resources(self, rounds: Rounds) -> dict[str, Any]:
        runs = list(rounds.values())
        memory = [each.peak_rss_bytes for each in runs]
        sampled = [each.sampled_signatures for each in runs if each.sampled_signatures]
        phases = {
            name: fmean([getattr(each.phases, name) or 0 for each in runs])
            for name in Phases.model_fields
        }
        return {
            "peak_rss_bytes": Figure(
                value=max(memory), low=min(memory), high=max(memory), basis="measured"
            ),
            "phases": Phases(**phases),
            "sampled_signatures": round(fmean(sampled)) if sampled else None,
            "machine": self.machines.index(runs[0].machine),
            "capped": runs[0].machine.capped,
        }

    def _times(self, place: Place, metric: Metric) -> dict[str, Any]:
        rounds = self.rounds[place]
        by_round = seconds(rounds, metric)
        if not by_round:
            return {}
        reference = self.rounds[place._replace(algorithm=self.baseline)]
        times, basis = list(by_round.values()), basis_of(rounds)
        paired = paired_ratios(rounds, reference, metric)
        ratios = list(paired.values())
        ratio = statistics.ratio_figure(ratios, basis_of(rounds, reference)) if ratios else None
        comparison = statistics.compare(ratio, len(ratios)) if ratio else "inconclusive"
        if place.algorithm == self.baseline:
            ratio, comparison = Figure(value=1, low=1, high=1, basis=basis), "baseline"
        mean, spread = statistics.mean_figure(times, basis), statistics.deviation(times)
        cpu_seconds = [getattr(each, f"{metric}_cpu_seconds") or 0 for each in rounds.values()]
        return {
            f"{metric}_seconds": mean,
            f"{metric}_ratio": ratio,
            f"{metric}_cpu_seconds": statistics.mean_figure(cpu_seconds, basis),
            metric: Timing(
                mean_seconds=mean.value,
                standard_error_seconds=statistics.standard_error(times),
                median_seconds=median(times),
                variation=spread / mean.value if spread is not None and mean.value else None,
                rounds=[
                    RoundTime(round=number, seconds=time, ratio=paired.get(number))
                    for number, time in by_round.items()
                ],
                comparison=comparison,
                advice=_advice(ratios) if comparison == "inconclusive" else None,
                dunn_p=self._dunn_p.get((metric, place)),
                basis=basis,
            ),
        }


def _advice(ratios: list[float]) -> str:
    if len(ratios) < statistics.MIN_ROUNDS:
        paired = wording.counted(len(ratios), "round")
        return f"{paired} beside the baseline is too few. Run at least {statistics.MIN_ROUNDS}."
    needed = statistics.rounds_to_settle(ratios)
    if needed is None or needed > MAX_ROUNDS:
        return "Any difference from the baseline is lost in the noise. Try a quieter machine."
    return f"The interval includes 1. About {needed} rounds, or a quieter machine, may settle it."
