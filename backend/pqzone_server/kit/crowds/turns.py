"""Shares slow computations fairly between callers, so that one cannot hold up the others."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import anyio
from fastapi import Request

V = TypeVar("V")

BACKLOG_JOBS = 4  # A person who moves a control leaves fewer than this waiting.


class Dropped(Exception):
    """The work was never started: its caller asked for too much at once, or had left."""


@dataclass
class _Job(Generic[V]):
    work: Callable[[], V]
    result: asyncio.Future[V] = field(default_factory=asyncio.Future)
    requests: list[Request] = field(default_factory=list)


class Turns(Generic[V]):
    """Runs one job of each caller at a time, and lets the callers take turns at the threads.

    A caller's newest job goes first, since that is the one that a person is looking at. When too
    many are waiting, the oldest is dropped. Requests for the same key share one job.
    """

    def __init__(self, threads: int) -> None:
        self._threads = anyio.CapacityLimiter(threads)
        self._waiting: dict[Hashable, dict[Hashable, _Job[V]]] = {}
        # The event loop keeps only weak references to its tasks.
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(
        self,
        request: Request,
        work: Callable[[], V],
        *,
        caller: Hashable,
        key: Hashable,
        max_waiting: int,
    ) -> V:
        if caller not in self._waiting:
            self._waiting[caller] = {}
            task = asyncio.create_task(self._serve(caller))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        jobs = self._waiting[caller]
        job = jobs.setdefault(key, _Job(work))
        job.requests.append(request)
        if len(jobs) > max_waiting:
            jobs.pop(next(iter(jobs))).result.set_exception(Dropped())
        return await asyncio.shield(job.result)

    async def _serve(self, caller: Hashable) -> None:
        jobs = self._waiting[caller]
        while jobs:
            started = time.monotonic()
            _, job = jobs.popitem()
            try:
                if all([await request.is_disconnected() for request in job.requests]):
                    raise Dropped
                result = await anyio.to_thread.run_sync(job.work, limiter=self._threads)
                job.result.set_result(result)
            except Exception as error:
                job.result.set_exception(error)
            if len(jobs) > BACKLOG_JOBS:
                # A running job slows every other request, so a flood gets only half of the time.
                await asyncio.sleep(time.monotonic() - started)
        del self._waiting[caller]
