"""A cache that threads can share."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Generic, TypeVar

from cachetools import LRUCache

V = TypeVar("V")


class Memo(Generic[V]):
    """Keeps the most recently used values, up to `size` in all.

    `weigh` gives the size of one value, usually in bytes. Without it, each value counts as 1.
    """

    def __init__(self, size: int, weigh: Callable[[V], int] | None = None) -> None:
        self._values: LRUCache[Hashable, V] = LRUCache(size, getsizeof=weigh)
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> V | None:
        with self._lock:
            return self._values.get(key)

    def get(self, key: Hashable, make: Callable[[], V]) -> V:
        """The value under `key`, which `make` computes if it is not kept."""
        if (value := self.find(key)) is None:
            value = make()
            self.put(key, value)
        return value

    def put(self, key: Hashable, value: V) -> None:
        # cachetools raises ValueError for a value that is larger than the whole cache.
        with self._lock, suppress(ValueError):
            self._values[key] = value
