"""The threads that answer requests. Workers have their own, so that no crowd can starve them."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

import anyio

P = ParamSpec("P")
T = TypeVar("T")

# Python runs one thread at a time, so each busy thread slows all the others.
USER_THREADS = 12
_worker_threads = anyio.CapacityLimiter(10)


def limit_user_threads() -> None:
    """FastAPI runs every ordinary route in the default pool. Call this in the event loop."""
    anyio.to_thread.current_default_thread_limiter().total_tokens = USER_THREADS


async def for_worker(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs part of a worker's request in one of the threads that are kept for workers."""
    return await anyio.to_thread.run_sync(partial(call, *args, **kwargs), limiter=_worker_threads)
