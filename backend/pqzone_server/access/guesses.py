"""The limit on failed sign-ins, kept for each client address."""

import threading
import time
from dataclasses import dataclass, field

from cachetools import LRUCache

from pqzone_server.access.tokens import TOKEN_PREFIX, digest, new_secret
from pqzone_server.kit.problems import Refusal

WINDOW_SECONDS = 60
MAX_ADDRESSES = 10_000
GENERATED_LENGTH = len(new_secret())


@dataclass
class _Client:
    window_ends: float = 0.0
    failures: int = 0
    wrong: set[str] = field(default_factory=set)
    right: set[str] = field(default_factory=set)


class Guesses:
    """Past the limit, right and wrong guesses get the same refusal until the minute is over.

    So that a guesser cannot lock out others at the same address, a valid token still works if
    it has worked from there before, or is one that we generated, which nobody can guess.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._clients: LRUCache[str, _Client] = LRUCache(MAX_ADDRESSES)
        self._lock = threading.Lock()

    def note(self, address: str, secret: str, *, valid: bool, signing_in: bool) -> None:
        hashed = digest(secret)
        generated = secret.startswith(TOKEN_PREFIX) and len(secret) == GENERATED_LENGTH
        with self._lock:
            client = self._client(address)
            if valid and (generated or hashed in client.right):
                return
            if client.failures >= self._limit:
                raise self._refusal(client)
            if valid:
                client.right.add(hashed)
            # A script that keeps sending one stale token is not guessing, so that counts only once.
            elif signing_in or hashed not in client.wrong:
                client.wrong.add(hashed)
                client.failures += 1

    def _client(self, address: str) -> _Client:
        client = self._clients.setdefault(address, _Client())
        if time.monotonic() >= client.window_ends:
            client.failures = 0
            client.wrong.clear()
        if client.failures == 0:
            client.window_ends = time.monotonic() + WINDOW_SECONDS
        return client

    def _refusal(self, client: _Client) -> Refusal:
        seconds = int(client.window_ends - time.monotonic()) + 1
        return Refusal(
            429,
            "too-many-sign-ins",
            f"This address has reached the limit of {self._limit} failed sign-ins a minute.",
            f"Try again in {seconds} s.",
            {"Retry-After": str(seconds)},
        )
