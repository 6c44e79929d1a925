"""How long things will take. Nothing here ever becomes a result."""

from collections.abc import Sequence
from dataclasses import dataclass

from pqzone import catalogue
from pqzone.base import CpuLevel, Denial
from pqzone.catalogue.algorithm import Algorithm
from pqzone.catalogue.entries import raw_entries
from pqzone.model.engine import ZoneSummary
from pqzone.model.study import LibrarySpeed

# Starting the engine, and storing what it says.
MEASUREMENT_OVERHEAD_SECONDS = 0.1
# The rest is rough, and for one core.
SECONDS_PER_SIGNATURE = 4e-6  # the signed data, the chain and the text around it
SECONDS_PER_SIGNATURE_BYTE = 2e-9
PREPARE_SECONDS_PER_RECORD = 1.5e-6  # chain, tally and shapes, for one denial
PREPARE_OVERHEAD_SECONDS = 0.3
SPEED_TEST_SECONDS = 0.3


@dataclass(frozen=True)
class Cost:
    """One algorithm at one CPU level, in seconds on one core."""

    per_rrset: float
    """To sign and validate it."""
    per_key: float
    """MTL's ladder, in each measurement."""
    keygen: float
    timed_here: bool


def cost_of(algorithm_id: str, level: CpuLevel, speeds: Sequence[LibrarySpeed]) -> Cost:
    costs = [_part_cost(part, level, speeds) for part in catalogue.parts(algorithm_id)]
    return Cost(
        per_rrset=sum(cost.per_rrset for cost in costs),
        per_key=sum(cost.per_key for cost in costs),
        keygen=sum(cost.keygen for cost in costs),
        timed_here=all(cost.timed_here for cost in costs),
    )


def guess_signatures(summary: ZoneSummary, denial: Denial) -> int:
    """Before the zone is tallied. In a zone of delegations, the other names are mostly glue."""
    others = summary.names - summary.delegations
    other_rrsets = summary.rrsets - summary.delegations - summary.secure_delegations
    if summary.delegations * 10 >= summary.names:
        others, other_rrsets = 1, 3
    chained = summary.secure_delegations if denial == "nsec3-optout" else summary.delegations
    return max(summary.secure_delegations + other_rrsets + chained + others, 1)


def guess_preparation_seconds(summary: ZoneSummary, denials: int, speed_tests: int) -> float:
    per_denial = PREPARE_OVERHEAD_SECONDS + summary.records * PREPARE_SECONDS_PER_RECORD
    return summary.read_seconds + denials * per_denial + speed_tests * SPEED_TEST_SECONDS


def _part_cost(part: Algorithm, level: CpuLevel, speeds: Sequence[LibrarySpeed]) -> Cost:
    around = SECONDS_PER_SIGNATURE
    if not part.mtl:
        around += SECONDS_PER_SIGNATURE_BYTE * part.signature_bytes
    sign, verify, keygen = _reference_seconds(part.id, level)
    for known in speeds:
        speed = known.speed
        usable = speed.signs_per_second > 0 and speed.verifies_per_second > 0
        if usable and (known.algorithm, known.cpu_level) == (part.id, level):
            together = 1 / speed.signs_per_second + 1 / speed.verifies_per_second
            return Cost(
                per_rrset=around + together * speed.machine.threads,
                per_key=speed.fixed_sign_seconds + speed.fixed_verify_seconds,
                keygen=keygen if speed.keygen_seconds is None else speed.keygen_seconds,
                timed_here=True,
            )
    ladder = raw_entries()[part.id].get("ladder")
    per_key = sum(_reference_seconds(ladder, level)[:2]) if ladder else 0
    return Cost(around + sign + verify, per_key, keygen, timed_here=False)


def _reference_seconds(algorithm_id: str, level: CpuLevel) -> list[float]:
    entry = raw_entries()[algorithm_id]
    microseconds = entry.get("reference_us", [1000, 1000, 1000])
    if level == "x86-64-v2":
        microseconds = entry.get("reference_v2_us", microseconds)
    return [each / 1e6 for each in microseconds]
