"""Lets a crowd that asks the same question share one look at the database."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

import anyio

V = TypeVar("V")


class Batcher(Generic[V]):
    """Runs one piece of work for all the callers that ask with the same key.

    A caller joins only work that has not started yet, so it never gets a stale answer.
    """

    def __init__(self, threads: int) -> None:
        self._turns = asyncio.Semaphore(threads)
        self._waiting: dict[str, asyncio.Task[V]] = {}

    async def get(self, key: str, work: Callable[[], V]) -> V:
        if key not in self._waiting:
            self._waiting[key] = asyncio.create_task(self._run(key, work))
        # The shield keeps a caller that leaves from cancelling the work for the others.
        return await asyncio.shield(self._waiting[key])

    async def _run(self, key: str, work: Callable[[], V]) -> V:
        async with self._turns:
            del self._waiting[key]
            return await anyio.to_thread.run_sync(work)
