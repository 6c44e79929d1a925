"""Builds the report from a study's facts, however few there are yet."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypeVar

from pqzone import catalogue
from pqzone.analysis.advice.checks import Evidence
from pqzone.analysis.advice.verdict import verdict
from pqzone.analysis.capacity.sections import (
    capacities,
    online_costs,
    rate_estimates,
    today_with_load,
)
from pqzone.analysis.planning.budget import signature_budget
from pqzone.analysis.planning.delivery import Link, calculate
from pqzone.analysis.planning.operations import operations, refresh_days
from pqzone.analysis.planning.rollover import RolloverPlanner
from pqzone.analysis.planning.scenario import scenarios_of
from pqzone.analysis.planning.today import current_signing
from pqzone.analysis.planning.traffic_mix import suited_preset, traffic_mix
from pqzone.analysis.planning.zone_delivery import mtl_proposals, zone_delivery
from pqzone.analysis.sizes.keyset import KeySet
from pqzone.analysis.sizes.shape_table import ShapeTable
from pqzone.analysis.timing.cells import Measured
from pqzone.analysis.timing.notices import notices
from pqzone.analysis.timing.rounds import Place, highest_level
from pqzone.catalogue.algorithm import AlgorithmListing
from pqzone.errors import InputError
from pqzone.model.fit import ZoneFit
from pqzone.model.outlook import Operations, Rollover
from pqzone.model.report import LabComparison, Progress, Report
from pqzone.model.study import PlanSummary, StudyData
from pqzone.model.timing import ENDED_EARLY, NOT_YET
from pqzone.model.traffic import Traffic
from pqzone.model.verdict import Verdict
from pqzone.model.what_if import WhatIf
from pqzone.reporting.assumptions import assumptions
from pqzone.reporting.validator_notes import validators

Choice = TypeVar("Choice", bound=str)
Section = TypeVar("Section", ZoneFit, Traffic, Rollover)


def build_report(data: StudyData, what_if: WhatIf | None = None) -> Report:
    return _Builder(data, what_if or WhatIf()).report()


class _Builder:
    def __init__(self, data: StudyData, asked: WhatIf) -> None:
        self.data = data
        self.plan = plan = data.plan
        self.algorithms = _listings(plan)
        timed = [each for each in plan.algorithms if each not in plan.size_only]
        self.baseline = _one_of(asked.baseline or plan.baseline, timed, "time", "baseline")
        self.current = current = current_signing(
            data.summary.signed,
            asked.current_algorithm,
            plan.baseline,
            plan.keys,
            data.uploaded,
            plan.catalogue,
        )
        denial = current.denial if current.denial in plan.denials else None
        denial = asked.verdict_denial or denial or plan.denials[0]
        level = asked.verdict_cpu_level or highest_level(plan)
        self.judged = Place(
            # An operator's own signer is best matched by the algorithm that it runs.
            algorithm=current.algorithm if current.algorithm in timed else plan.baseline,
            denial=_one_of(denial, plan.denials, "use", "verdict_denial"),
            cpu_level=_one_of(level, plan.cpu_levels, "run at", "verdict_cpu_level"),
        )
        self.rollover_keys = asked.rollover_keys or current.keyset.layout
        self.preset = asked.traffic or suited_preset(data.summary)
        self.what_if = asked.model_copy(
            update={
                "baseline": self.baseline,
                "current_algorithm": current.algorithm,
                "rollover_keys": self.rollover_keys,
                "traffic": self.preset,
                "refresh_days": refresh_days(asked),
                "verdict_denial": self.judged.denial,
                "verdict_cpu_level": self.judged.cpu_level,
            }
        )

    def report(self) -> Report:
        data, plan, what_if = self.data, self.plan, self.what_if
        measured = Measured(data, self.baseline)
        cells = measured.cells(self.algorithms)
        progress = _progress(measured)
        tables = (ShapeTable.of(each) for each in data.prepared.values())
        mixes = (traffic_mix(self.preset, what_if, t.class_counts, data.capture) for t in tables)
        mix = next(mixes, None)
        scenarios = scenarios_of(data, what_if, mix) if mix else {}
        studied = [scenarios[denial] for denial in plan.denials if denial in scenarios]
        pairs = list(product(plan.algorithms, studied))
        now = scenarios.get(self.current.denial or self.judged.denial)
        now = now or scenarios.get(self.judged.denial)
        today = today_with_load(data.summary, self.current, now) if now else None
        specs = [plan.spec(each) for each in plan.algorithms]
        planner = RolloverPlanner(self.current, self.rollover_keys, what_if, data.summary.ttls)
        algorithms = list(self.algorithms.values())
        report = Report(
            zone=data.summary,
            synthetic=data.synthetic,
            started_at=data.started_at,
            finished_at=data.finished_at,
            plan=PlanSummary(**{name: getattr(plan, name) for name in PlanSummary.model_fields}),
            progress=progress,
            what_if=what_if,
            algorithms=algorithms,
            machines=measured.machines,
            notices=list(notices(plan, progress, cells, measured.machines)),
            verdicts=[],
            today=today,
            cells=cells,
            level_ratios=measured.level_ratios(),
            rank_tests=measured.rank_tests,
            fit=[s.steady(each).summary(each, s.denial) for each, s in pairs],
            budgets=[signature_budget(scenario, plan.algorithms) for scenario in studied],
            rollovers=[
                rollover
                for each, scenario in pairs
                for rollover in planner.rollovers(plan.spec(each), scenario)
            ],
            capture=data.capture.summary if data.capture else None,
            traffic_mix=mix,
            traffic=[scenario.traffic(each) for each, scenario in pairs],
            delivery=[zone_delivery(scenario, each) for each, scenario in pairs],
            mtl_proposals=[found for each, s in pairs for found in mtl_proposals(s, each)],
            operations=[],
            lab=list(self._lab()),
            assumptions=assumptions(
                plan, what_if, algorithms, mix, today, self.judged, data.capture
            ),
            validators=[validators(spec) for spec in specs],
            capacity=capacities(data.summary, specs, studied, today),
            online=online_costs(data, specs, studied, cells, self.judged.cpu_level),
            rate_estimates=rate_estimates(specs, studied),
        )
        # These two sections are drawn from those before them.
        report = report.model_copy(update={"operations": list(self._operations(report))})
        return report.model_copy(update={"verdicts": list(self._verdicts(report))})

    def _operations(self, report: Report) -> Iterator[Operations]:
        cells = {Place.of(cell): cell for cell in report.cells}
        for place, cell in cells.items():
            if prepared := self.data.prepared.get(place.denial):
                reference = cells[place._replace(algorithm=self.judged.algorithm)]
                ran_on = None if cell.machine is None else report.machines[cell.machine]
                threads = ran_on.threads if ran_on else self.plan.threads
                keyset = KeySet.for_spec(self.plan.spec(cell.algorithm), self.plan.keys)
                yield operations(cell, reference, prepared, threads, self.what_if, keyset)

    def _verdicts(self, report: Report) -> Iterator[Verdict]:
        cells = {Place.of(cell): cell for cell in report.cells}
        daily = {Place.of(each): each for each in report.operations}
        speeds = {(each.algorithm, each.cpu_level): each.speed for each in self.data.speeds}
        for algorithm in report.algorithms:
            place = self.judged._replace(algorithm=algorithm.id)
            yield verdict(
                Evidence(
                    algorithm=algorithm,
                    keyset=KeySet.of(algorithm.id, self.plan.keys),
                    what_if=self.what_if,
                    cell=cells[place],
                    baseline=self.algorithms[self.baseline],
                    speed=speeds.get((algorithm.id, place.cpu_level)),
                    today=report.today,
                    fit=next(iter(_at(place, report.fit)), None),
                    traffic=next(iter(_at(place, report.traffic)), None),
                    traffic_by_denial=[t for t in report.traffic if t.algorithm == algorithm.id],
                    operations=daily.get(place),
                    rollovers=_at(place, report.rollovers),
                )
            )

    def _lab(self) -> Iterator[LabComparison]:
        results = {each.algorithm: each for each in self.data.lab_results}
        failures = {each.algorithm: each.reason for each in self.data.lab_failures}
        pending = ENDED_EARLY if self.data.finished else NOT_YET
        for algorithm in self.algorithms.values() if self.plan.lab or results else ():
            result = results.get(algorithm.id)
            if result is None:
                reason = algorithm.reason or failures.get(algorithm.id, pending)
                yield LabComparison(
                    algorithm=algorithm.id, measured=None, calculated={}, reason=reason
                )
                continue
            link = Link.of(result.rtt_ms, result.bandwidth_mbps)
            yield LabComparison(
                algorithm=algorithm.id,
                measured=result,
                calculated={
                    m: calculate(m, result.query_bytes, result.record_bytes, link, result.udp_size)
                    for m in result.deliveries
                },
                reason=None,
            )


def _listings(plan: PlanSummary) -> dict[str, AlgorithmListing]:
    runnable = {each.id for each in catalogue.algorithms()} - {*plan.size_only, *plan.missing}
    return {each: catalogue.listing(each, runnable) for each in plan.algorithms}


def _one_of(choice: Choice, choices: Sequence[Choice], verb: str, field: str) -> Choice:
    if choice not in choices:
        remedy = f"Set {field} to one of: {', '.join(choices)}."
        raise InputError(f"This study did not {verb} {choice}.", remedy)
    return choice


def _at(place: Place, section: list[Section]) -> list[Section]:
    return [each for each in section if (each.algorithm, each.denial) == place[:2]]


def _progress(measured: Measured) -> Progress:
    plan, failed = measured.data.plan, set()
    for failure in measured.data.failures:
        place = Place.of(failure)
        lost = range(1, plan.rounds + 1) if failure.round is None else [failure.round]
        failed |= {(place, n) for n in lost if n not in measured.rounds.get(place, {})}
    return Progress(
        done=sum(map(len, measured.rounds.values())),
        failed=len(failed),
        total=plan.measurement_count,
        finished=measured.data.finished,
    )
