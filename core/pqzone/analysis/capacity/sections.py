"""The report's sections on capacity, each for a list of signing specs and of scenarios."""

from collections.abc import Sequence
from itertools import product

from pqzone.analysis.capacity.known_rates import rate_estimate
from pqzone.analysis.capacity.load import capacity, load
from pqzone.analysis.capacity.online import online_signing, signs_per_core_second
from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.planning.today import Current
from pqzone.analysis.sizes.keyset import KeySet
from pqzone.analysis.sizes.signed_zone import ZoneSize
from pqzone.base import CpuLevel
from pqzone.catalogue import SigningSpec
from pqzone.denials import DENIAL_KINDS
from pqzone.model.deployment import Capacity, OnlineSigning, RateEstimate
from pqzone.model.engine import ZoneSummary
from pqzone.model.outlook import Today
from pqzone.model.study import StudyData
from pqzone.model.timing import Cell


def with_load(today: Today, summary: ZoneSummary, current: Current, scenario: Scenario) -> Today:
    size = ZoneSize(today.text_bytes, today.wire_bytes)
    return today.model_copy(update={"load": load(summary, scenario, current.keyset, size)})


def capacities(
    summary: ZoneSummary,
    specs: Sequence[SigningSpec],
    scenarios: Sequence[Scenario],
    today: Today | None,
) -> list[Capacity]:
    rows = []
    for spec, scenario in product(specs, scenarios):
        needed = load(summary, scenario, KeySet.for_spec(spec, scenario.table.layout))
        rows.append(capacity(spec.id, scenario, needed, today.load if today else None))
    return rows


def online_costs(
    data: StudyData,
    specs: Sequence[SigningSpec],
    scenarios: Sequence[Scenario],
    cells: Sequence[Cell],
    cpu_level: CpuLevel,
) -> list[OnlineSigning]:
    """Empty unless one of the scenarios signs online. Speeds are those at `cpu_level`."""
    speeds = {each.algorithm: each.speed for each in data.speeds if each.cpu_level == cpu_level}
    timed = {c.algorithm: c for c in cells if c.cpu_level == cpu_level and c.sign_cpu_seconds}
    return [
        online_signing(
            spec, each, signs_per_core_second(spec, each.what_if, speeds, timed.get(spec.id))
        )
        for spec, each in product(specs, scenarios)
        if DENIAL_KINDS[each.denial].online and spec.signs_online
    ]


def rate_estimates(
    specs: Sequence[SigningSpec], scenarios: Sequence[Scenario]
) -> list[RateEstimate]:
    estimates = (
        rate_estimate(spec, each.denial, each.prepared.tally.signatures, each.what_if)
        for spec, each in product(specs, scenarios)
    )
    return [each for each in estimates if each]
