"""A study's measurements, sorted into cells and rounds."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Literal, NamedTuple

from pqzone.base import Basis, CpuLevel, Denial
from pqzone.model.engine import Machine, Measurement
from pqzone.model.study import CellKey, PlanSummary, StudyData

Metric = Literal["sign", "verify"]
METRICS: tuple[Metric, ...] = ("sign", "verify")
# From the least that a CPU must have to the most.
LEVEL_ORDER: tuple[CpuLevel, ...] = ("x86-64-v2", "x86-64-v3", "x86-64-v4", "native")

Rounds = Mapping[int, Measurement]


class Place(NamedTuple):
    """A cell's key, cheap to hash."""

    algorithm: str
    denial: Denial
    cpu_level: CpuLevel

    @classmethod
    def of(cls, key: CellKey) -> "Place":
        return cls(key.algorithm, key.denial, key.cpu_level)


def places(plan: PlanSummary) -> list[Place]:
    return [Place(*each) for each in product(plan.algorithms, plan.denials, plan.cpu_levels)]


def highest_level(plan: PlanSummary) -> CpuLevel:
    return max(plan.cpu_levels, key=LEVEL_ORDER.index)


def rounds_by_place(data: StudyData) -> dict[Place, Rounds]:
    """A round counts once, and a sample only when its chain's time is there to be added."""
    chain_seconds = {(each.denial, each.cpu_level): each.seconds for each in data.chain_times}
    found: dict[Place, dict[int, Measurement]] = defaultdict(dict)
    for result in sorted(data.results, key=lambda each: each.round):
        measurement = result.measurement
        if measurement.sampled_signatures is not None:
            if (result.denial, result.cpu_level) not in chain_seconds:
                continue
            measurement = _with_chain(measurement, chain_seconds[result.denial, result.cpu_level])
        found[Place.of(result)].setdefault(result.round, measurement)
    return {place: found[place] for place in places(data.plan)}


def seconds(rounds: Rounds, metric: Metric) -> dict[int, float]:
    times = {
        number: each.sign_seconds if metric == "sign" else each.verify_seconds
        for number, each in rounds.items()
    }
    return {number: time for number, time in times.items() if time is not None}


def paired_ratios(rounds: Rounds, reference: Rounds, metric: Metric) -> dict[int, float]:
    """By round, for those that both have. Times from different machines form no ratio."""
    times, reference_times = seconds(rounds, metric), seconds(reference, metric)
    return {
        number: time / reference_times[number]
        for number, time in times.items()
        if time > 0 and reference_times.get(number, 0) > 0
        if hardware(rounds[number].machine) == hardware(reference[number].machine)
    }


def hardware(machine: Machine) -> tuple[str, str, int, int]:
    return machine.arch, machine.cpu_model, machine.cores, machine.threads


def basis_of(*cells: Rounds) -> Basis:
    sampled = any(each.sampled_signatures is not None for cell in cells for each in cell.values())
    return "estimated" if sampled else "measured"


def _with_chain(sample: Measurement, chain_seconds: float) -> Measurement:
    def plus_chain(model: object, *fields: str) -> dict[str, float]:
        return {field: (getattr(model, field) or 0) + chain_seconds for field in fields}

    phases = sample.phases.model_copy(update=plus_chain(sample.phases, "chain", "verify_chain"))
    times = ("sign_seconds", "verify_seconds", "sign_cpu_seconds", "verify_cpu_seconds")
    return sample.model_copy(update={**plus_chain(sample, *times), "phases": phases})
