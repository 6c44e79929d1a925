"""What this host can run, and how fast."""

import datetime
import platform
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any

from pqzone import catalogue
from pqzone.base import CpuLevel
from pqzone.catalogue.algorithm import Algorithm
from pqzone.catalogue.schemes import mismatch
from pqzone.errors import InputError
from pqzone.model.engine import Machine, Speed
from pqzone_worker.cache import Cache, digest, remembered
from pqzone_worker.engine import UNWATCHED, Watch, engine_stamp, is_classical, run_engine

PLANNING_SECONDS = 0.1


def machine() -> Machine:
    return Machine.model_validate(run_engine("info", lock=False))


def describe(machine: Mapping[str, Any]) -> str:
    """A machine, as the engine gives it, in one line."""
    level = machine["own_level"] if machine["cpu_level"] == "native" else machine["cpu_level"]
    how = f"capped to {level}" if machine["capped"] else f"its own level, {level}"
    threads = "1 thread" if machine["threads"] == 1 else f"{machine['threads']} threads"
    return (
        f"{machine['cpu_model']} ({how}), {threads}, {machine['os']}, "
        f"liboqs {machine['liboqs']}, OpenSSL {machine['openssl']}"
    )


def require_levels(levels: Iterable[CpuLevel]) -> None:
    capped = [level for level in levels if level != "native"]
    offered = machine().levels if capped else []
    for level in capped:
        if level not in offered:
            raise InputError(f"This CPU cannot run {level}.", f"Choose from: {', '.join(offered)}.")


def runnable_ids() -> list[str]:
    return catalogue.runnable_ids(_available(tuple(catalogue.all_scheme_candidates())))


def bound_catalogue() -> catalogue.Catalogue:
    """The current catalogue, in which each entry names the library that runs it here."""
    return catalogue.Catalogue.current().bound_to(runnable_ids())


def plugin_entries() -> list[Algorithm]:
    """The entries that have a plug-in here, for a worker to announce."""
    return [entry for entry in bound_catalogue().entries if entry.plugin]


def signing_schemes(algorithm_id: str, numbers: Mapping[int, str] | None = None) -> list[str]:
    """The engine's schemes for an algorithm. Refuses a size-only one, saying how to enable it."""
    candidates = tuple(
        scheme
        for part in catalogue.parts(algorithm_id)
        for scheme in catalogue.scheme_candidates(part.id)
    )
    schemes = catalogue.signing_schemes(algorithm_id, _available(candidates), numbers)
    for first, second in combinations(schemes, 2):
        if scheme_number(first) == scheme_number(second) and not (
            ":rsa:" in first and ":rsa:" in second
        ):
            cause = f"Two algorithms would sign under number {scheme_number(first)}."
            raise InputError(cause, "Choose another with --number.")
    return schemes


def validation_schemes(used: Collection[int], numbers: Mapping[int, str]) -> list[str]:
    """The schemes for those of a zone's algorithm numbers that can be validated here."""

    def choose(available: Sequence[str]) -> list[str]:
        schemes = catalogue.validation_schemes(available, numbers)
        return [scheme for scheme in schemes if scheme_number(scheme) in used]

    everything = tuple(catalogue.all_scheme_candidates())
    hoped_for = choose(everything)
    return hoped_for if all(map(is_classical, hoped_for)) else choose(_available(everything))


def scheme_number(scheme: str) -> int:
    return int(scheme.partition(":")[0].rpartition("=")[2])


def timing_flags(cpu_level: CpuLevel, threads: int | None) -> list[object]:
    return ["--cpu-level", cpu_level, *(["--threads", threads] if threads else [])]


def time_library(
    algorithm_id: str,
    cpu_level: CpuLevel,
    threads: int | None,
    seconds: float,
    watch: Watch = UNWATCHED,
    numbers: Mapping[int, str] | None = None,
) -> Speed:
    """Times one catalogue entry in the bare library, for that many seconds each way."""
    flags = ["--seconds", seconds, *timing_flags(cpu_level, threads)]
    schemes = signing_schemes(algorithm_id, numbers)
    return Speed.model_validate(run_engine("speed", *flags, schemes=schemes, watch=watch))


def planning_speed(
    algorithm_id: str, cpu_level: CpuLevel, threads: int | None, watch: Watch = UNWATCHED
) -> Speed:
    """A brief `time_library`, taken at most once a day."""

    def measure() -> object:
        return time_library(algorithm_id, cpu_level, threads, PLANNING_SECONDS, watch).model_dump()

    day = digest(engine_stamp(), platform.node(), datetime.date.today())
    name = digest(signing_schemes(algorithm_id), cpu_level, threads)
    with Cache().folder(f"speeds-{day}") as folder:
        return Speed.model_validate(remembered(folder / name, watch, measure))


@cache
def _available(candidates: tuple[str, ...]) -> Sequence[str]:
    if all(map(is_classical, candidates)):
        return candidates
    info = run_engine("info", schemes=candidates, lock=False)
    entries = catalogue.algorithms()
    owners = {scheme: each for each in entries for scheme in catalogue.scheme_candidates(each.id)}
    return [
        scheme
        for scheme, answer in zip(candidates, info["schemes"], strict=True)
        if answer["available"] and not mismatch(owners[scheme], answer, info["liboqs"])
    ]
