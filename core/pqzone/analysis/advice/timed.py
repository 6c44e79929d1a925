"""What a study knows of a pick's speed, in the library that deployed software uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pqzone.analysis.advice.checks import TIME_LIMITS, Applied, Evidence
from pqzone.analysis.advice.findings import Finding
from pqzone.catalogue import SigningSpec, join_id
from pqzone.catalogue.algorithm import Algorithm
from pqzone.model.verdict import Limit


@dataclass(frozen=True)
class Timed:
    spec_id: str
    """The pick's id. It names the library where the study did."""
    evidence: Evidence | None
    """The study's results for the pick's newest algorithm, if it has them in the right library."""
    in_other_library: bool
    too_slow: Finding | None
    to_time: str | None


def timed(
    spec: SigningSpec, studied: Sequence[Evidence], limits: Mapping[str, Mapping[Limit, Applied]]
) -> Timed:
    """Of a dual spec, it is the post-quantum half whose speed is in question."""
    part = max(spec.parts, key=lambda each: each.post_quantum)
    same = [
        each
        for each in studied
        if each.algorithm.base_id == part.base_id and not each.algorithm.parts
        if each.given or each.cell.state not in ("size-only", "failed")
    ]
    right = [e for e in same if e.given or part.deployed_library in (None, e.algorithm.library)]
    if not right:
        return Timed(spec.id, None, bool(same), None, _in_deployed_library(part))
    found = right[0]
    ksk, zsk = (
        [found.algorithm.id if each.id == part.id else each.id for each in side]
        for side in (spec.ksk, spec.zsk)
    )
    applied = (limits[found.algorithm.id][limit] for limit in TIME_LIMITS)
    too_slow = next((each.finding for each in applied if each.result == "failed"), None)
    return Timed(join_id(ksk, zsk), found, False, too_slow, None)


def _in_deployed_library(part: Algorithm) -> str:
    deployed = part.deployed_library
    return part.id if deployed in (None, part.library) else f"{part.base_id}@{deployed}"
