"""A limit on how often something may happen in a minute."""

import threading
import time
from collections import deque
from collections.abc import Hashable

from cachetools import TTLCache

WINDOW_SECONDS = 60
MAX_KEYS = 10_000


class Rate:
    """Counts events under each key over the last minute."""

    def __init__(self) -> None:
        self._times: TTLCache[Hashable, deque[float]] = TTLCache(MAX_KEYS, WINDOW_SECONDS)
        self._lock = threading.Lock()

    def count(self, key: Hashable, limit: int) -> None:
        with self._lock:
            times = self._times.get(key) or deque(maxlen=limit)
            times.append(time.monotonic())
            self._times[key] = times

    def wait_seconds(self, key: Hashable) -> float:
        """How long it is until another event is allowed; 0 if one is allowed now."""
        with self._lock:
            times = self._times.get(key)
            if times is None or len(times) != times.maxlen:
                return 0
            return max(0, times[0] + WINDOW_SECONDS - time.monotonic())
