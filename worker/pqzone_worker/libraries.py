"""Finds out which schemes this host's libraries and plug-ins can really run."""

import datetime
import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache

from pqzone import catalogue
from pqzone.catalogue import plugins
from pqzone.catalogue.plugins import InstalledPlugin
from pqzone.catalogue.schemes import mismatch
from pqzone.errors import PqzoneError
from pqzone_worker.cache import Cache, digest, remembered
from pqzone_worker.engine import UNWATCHED, engine_stamp, is_classical, run_engine

SELF_TESTS = "self-tests-"  # the prefix of their folders in the cache
SLOW_FAILURE_SECONDS = 1


def available(candidates: Sequence[str]) -> list[str]:
    """Those of the catalogue's schemes that run here. A plug-in must first pass its self-test."""
    known = obstacles(candidates)
    return [scheme for scheme in candidates if not known[scheme]]


def obstacles(candidates: Sequence[str]) -> dict[str, str | None]:
    """For each of the catalogue's schemes, why it does not run here, or None if it does."""
    by_scheme = {each.scheme: each for each in plugins.installed().plugins.values()}
    linked = tuple(scheme for scheme in candidates if scheme not in by_scheme)
    tested = {each: plugin_problem(by_scheme[each]) for each in candidates if each in by_scheme}
    return {**_ask_engine(linked), **tested}


def plugin_problem(plugin: InstalledPlugin) -> str | None:
    """Why a plug-in fails its self-test, or None if it passes.

    A pass is kept for the day, or until the plug-in or the engine changes. So is a slow failure,
    because a plug-in that hangs would otherwise hold up every command.
    """
    folder = SELF_TESTS + digest(engine_stamp(), datetime.date.today())
    return _remembered_self_test(plugin.scheme, folder, digest(plugin.scheme, plugin.version))


def forget_self_tests() -> None:
    """Makes every plug-in take its self-test again."""
    Cache().drop(SELF_TESTS)
    _remembered_self_test.cache_clear()


@cache
def _remembered_self_test(scheme: str, folder_name: str, name: str) -> str | None:
    def run() -> tuple[str | None, float]:
        started = time.monotonic()
        return _self_test(scheme), time.monotonic() - started

    # If the cache cannot be written, the test is simply run every time.
    with suppress(PqzoneError), Cache().folder(folder_name) as folder:
        outcome: tuple[str | None, float] = remembered(folder / name, UNWATCHED, run)
        problem, seconds = outcome
        if problem and seconds < SLOW_FAILURE_SECONDS:
            (folder / name).unlink(missing_ok=True)
        return problem
    return _self_test(scheme)


def _self_test(scheme: str) -> str | None:
    """Runs in an engine of its own, so that a crash or a hang harms nothing else."""
    printed = bytearray()
    try:
        run_engine("self-test", "--threads", 2, schemes=[scheme], lock=False, output=printed.extend)
    except PqzoneError as error:
        return error.cause
    with suppress(ValueError):
        if json.loads(printed) == {"passed": True}:
            return None
    return "The plug-in writes to standard output, which carries the engine's results."


@cache
def _ask_engine(schemes: tuple[str, ...]) -> Mapping[str, str | None]:
    if all(map(is_classical, schemes)):
        return dict.fromkeys(schemes)
    info = run_engine("info", schemes=schemes, lock=False)
    entries = catalogue.Catalogue.builtin().entries
    owners = {scheme: each for each in entries for scheme in catalogue.scheme_candidates(each.id)}
    return {
        scheme: answer["reason"] or mismatch(owners[scheme], answer, info["liboqs"])
        for scheme, answer in zip(schemes, info["schemes"], strict=True)
    }
