"""Sizes and judges many zone files, on every core."""

import multiprocessing
import os
import re
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pqzone.errors import InputError, OriginNeeded, PqzoneError
from pqzone.model.study import StudyOptions
from pqzone.model.what_if import WhatIf
from pqzone.reporting.decisions import Decisions
from pqzone.reporting.fleet import FleetZone, fleet_zone, refused_zone
from pqzone_worker import host
from pqzone_worker.sizing import size_zone
from pqzone_worker.zones import open_file

MOST_PROCESSES = 8
ORIGIN_REMEDY = "Add an $ORIGIN line, or give --origin-from-name if the file is named for its zone."
_ZONE_IN_FILE_NAME = re.compile(r"(?:db\.)?(.+?)(?:\.(?:zone|db|dns|hosts|txt|signed|gz))*")


@dataclass(frozen=True)
class FleetJob:
    """What is asked of every zone."""

    options: StudyOptions
    what_if: WhatIf
    origin_from_name: bool
    allow_include: bool
    runnable: Sequence[str]

    @classmethod
    def here(
        cls, options: StudyOptions, what_if: WhatIf, origin_from_name: bool, allow_include: bool
    ) -> "FleetJob":
        runnable = host.runnable_ids(options.all_algorithms)
        return cls(options, what_if, origin_from_name, allow_include, runnable)

    def judge(self, file: str) -> FleetZone:
        try:
            try:
                return self._judge(file, None)
            except OriginNeeded as error:
                named = _ZONE_IN_FILE_NAME.fullmatch(Path(file).name.lower())
                if not (self.origin_from_name and named):
                    raise InputError(error.cause, ORIGIN_REMEDY, line=error.line) from None
                return self._judge(file, named[1])
        except PqzoneError as error:
            return refused_zone(file, error)

    def _judge(self, file: str, origin: str | None) -> FleetZone:
        with open_file(file, origin, allow_include=self.allow_include, once=True) as zone:
            data = size_zone(zone, self.options.for_zone(zone.summary), self.runnable)
        return fleet_zone(file, Decisions(data, self.what_if))


def judge_all(job: FleetJob, files: Sequence[str]) -> Iterator[FleetZone]:
    """The rows in the order of the files."""
    # The first zone is judged here, so that every process inherits the caches that it fills.
    yield job.judge(files[0])
    processes = min(len(os.sched_getaffinity(0)), MOST_PROCESSES, len(files) - 1)
    if processes < 2:
        yield from map(job.judge, files[1:])
        return
    pool = ProcessPoolExecutor(
        processes,
        multiprocessing.get_context("fork"),
        initializer=signal.signal,  # Ctrl-C is for the parent to handle.
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield from pool.map(job.judge, files[1:], chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)
