"""Finds out which schemes this host's libraries and plug-ins can really run."""

import datetime
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from pqzone import catalogue
from pqzone.catalogue import plugins
from pqzone.catalogue.plugins import InstalledPlugin
from pqzone.catalogue.schemes import mismatch
from pqzone.errors import PqzoneError
from pqzone_worker.cache import Cache, digest, remembered
from pqzone_worker.engine import UNWATCHED, engine_stamp, is_classical, run_engine

SELF_TESTS = "self-tests-"  # the prefix of their folders in the cache
SLOW_FAILURE_SECONDS = 1


class SelfTest(NamedTuple):
    problem: str | None
    """Why the plug-in failed, or None if it passed."""
    lengths: Mapping[str, float] | None = None
    """The `low_bytes`, `mean_bytes` and `high_bytes` of its signatures, if it passed."""


def available(candidates: Sequence[str]) -> list[str]:
    """Those of the catalogue's schemes that run here. A plug-in must first pass its self-test."""
    known = obstacles(candidates)
    return [scheme for scheme in candidates if not known[scheme]]


def obstacles(candidates: Sequence[str]) -> dict[str, str | None]:
    """For each of the catalogue's schemes, why it does not run here, or None if it does."""
    by_scheme = {each.scheme: each for each in plugins.installed().plugins.values()}
    linked = tuple(scheme for scheme in candidates if scheme not in by_scheme)
    tested = {each: self_test(by_scheme[each]).problem for each in candidates if each in by_scheme}
    return {**_ask_engine(linked), **tested}


def self_test(plugin: InstalledPlugin) -> SelfTest:
    """The outcome of a plug-in's self-test.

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
def _remembered_self_test(scheme: str, folder_name: str, name: str) -> SelfTest:
    def run() -> tuple[SelfTest, float]:
        started = time.monotonic()
        return _run_self_test(scheme), time.monotonic() - started

    # If the cache cannot be written, the test is simply run every time.
    with suppress(PqzoneError), Cache().folder(folder_name) as folder:
        (problem, lengths), seconds = remembered(folder / name, UNWATCHED, run)
        if problem and seconds < SLOW_FAILURE_SECONDS:
            (folder / name).unlink(missing_ok=True)
        return SelfTest(problem, lengths)
    return _run_self_test(scheme)


def _run_self_test(scheme: str) -> SelfTest:
    """Runs in an engine of its own, so that a crash or a hang harms nothing else."""
    try:
        return SelfTest(None, run_engine("self-test", "--threads", 2, schemes=[scheme], lock=False))
    except PqzoneError as error:
        return SelfTest(error.cause)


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
