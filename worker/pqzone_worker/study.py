"""The steps of a study. `pqzone compare` and the service's tasks both call these."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pqzone.analysis.timing.plan import speeds_needed
from pqzone.base import CpuLevel, Denial
from pqzone.errors import PqzoneError
from pqzone.model.engine import Measurement
from pqzone.model.study import (
    ChainTime,
    LibrarySpeed,
    PlannedMeasurement,
    PlanSummary,
    RoundResult,
    StudyOptions,
)
from pqzone_worker import host
from pqzone_worker.cache import Cache, digest
from pqzone_worker.engine import UNWATCHED, Watch, run_engine
from pqzone_worker.zones import Signing, Zone


def signing_of(study: StudyOptions | PlanSummary, denial: Denial) -> Signing:
    return Signing(denial, study.keys, study.nsec3_salt, study.nsec3_iterations)


def library_speeds(options: StudyOptions, watch: Watch = UNWATCHED) -> list[LibrarySpeed]:
    """Times each library briefly, for planning. One that fails is left out of the result."""
    if options.mode == "sizes":
        return []
    speeds = []
    for entry, level in speeds_needed(options, host.runnable_ids(options.all_algorithms)):
        with suppress(PqzoneError):
            speed = host.planning_speed(entry, level, options.threads, watch)
            speeds.append(LibrarySpeed(algorithm=entry, cpu_level=level, speed=speed))
    return speeds


def time_chain(
    zone: Zone, plan: PlanSummary, denial: Denial, cpu_level: CpuLevel, watch: Watch = UNWATCHED
) -> ChainTime:
    """Times building the denial chain, which quick mode adds to its samples."""
    flags = [*signing_of(plan, denial).chain_flags, *host.timing_flags(cpu_level, plan.threads)]
    result = zone.mending(lambda: zone.run("chain", *flags, watch=watch), watch)
    return ChainTime(
        denial=denial,
        cpu_level=cpu_level,
        seconds=result["seconds"],
        lost_seconds=result["lost_seconds"],
    )


def measure(
    zone: Zone,
    plan: PlanSummary,
    planned: PlannedMeasurement,
    study_id: str,
    watch: Watch = UNWATCHED,
) -> RoundResult:
    """Measures one round of one cell. Its keys are kept until `discard_keys(study_id)`."""
    signing = signing_of(plan, planned.denial)
    schemes = host.signing_schemes(planned.algorithm)

    def make_keys(path: Path) -> None:
        run_engine("keygen", "--keys", plan.keys, "--out", path, schemes=schemes, watch=watch)

    def run() -> Any:
        keys = zone.derived(f"keys-{digest(study_id)}-{digest(schemes)}", make_keys, watch)
        flags = [*signing.flags, *host.timing_flags(planned.cpu_level, plan.threads)]
        if planned.sample_seconds is not None:
            flags += ["--sample-seconds", planned.sample_seconds, "--seed", planned.seed]
            flags += ["--chain", zone.chain(signing, watch)]
        return zone.run("measure", *flags, "--key-file", keys, schemes=schemes, watch=watch)

    return RoundResult(
        algorithm=planned.algorithm,
        denial=planned.denial,
        cpu_level=planned.cpu_level,
        round=planned.round,
        measurement=Measurement.model_validate(zone.mending(run, watch)),
    )


def discard_keys(study_id: str) -> None:
    Cache().discard_files(f"keys-{digest(study_id)}-*")


def export_signed(
    zone: Zone, algorithm_id: str, signing: Signing, out: Path, watch: Watch = UNWATCHED
) -> Measurement:
    """Writes the zone, signed with throwaway keys."""
    schemes = host.signing_schemes(algorithm_id)

    def run() -> Any:
        return zone.run("sign", *signing.flags, "--out", out, schemes=schemes, watch=watch)

    return Measurement.model_validate(zone.mending(run, watch))
