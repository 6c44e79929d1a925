"""Hashes a stream that can be read only once, on its way to the engine."""

import hashlib
import os
from contextlib import suppress
from threading import Thread
from typing import Self

BLOCK_BYTES = 1 << 20


class HashedPipe:
    """Copies a stream into a pipe, whose reading end is `descriptor`."""

    def __init__(self, source: int) -> None:
        self.descriptor, sink = os.pipe()
        self._hash = hashlib.sha256()
        self._error: OSError | None = None
        # A daemon, since the stream's writer may never finish once the engine has refused it.
        Thread(target=self._copy, args=(os.dup(source), sink), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)

    def sha256(self) -> str:
        """Call it when the engine has read to the end. Raises if that end was a failed read."""
        while os.read(self.descriptor, BLOCK_BYTES):  # such as padding after a gzip stream
            pass
        if self._error:
            raise self._error
        return self._hash.hexdigest()

    def _copy(self, source: int, sink: int) -> None:
        with suppress(BrokenPipeError), open(sink, "wb") as out:
            try:
                while block := os.read(source, BLOCK_BYTES):
                    self._hash.update(block)
                    out.write(block)
                    out.flush()
            except OSError as error:
                self._error = error
            finally:
                os.close(source)
