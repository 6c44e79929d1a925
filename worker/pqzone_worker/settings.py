"""The worker's environment variables. Plain functions, since every command pays for the import."""

import os
from pathlib import Path

from pqzone.errors import InputError

DEFAULT_CACHE_BYTES = 8 * 2**30
DEFAULT_LOCK = "/tmp/pqzone.lock"  # not TMPDIR: every user of a host must find the same file


def engine_path() -> Path:
    return Path(os.environ.get("PQZONE_ENGINE") or Path(__file__).parent / "bin/pqzone-engine")


def lock_path() -> Path:
    return Path(os.environ.get("PQZONE_LOCK") or DEFAULT_LOCK)


def cache_dir() -> Path:
    if folder := os.environ.get("PQZONE_CACHE_DIR"):
        return Path(folder).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pqzone"


def cache_bytes() -> int:
    text = os.environ.get("PQZONE_CACHE_BYTES") or str(DEFAULT_CACHE_BYTES)
    if not text.isdecimal():
        raise InputError(
            f'PQZONE_CACHE_BYTES is "{text}", which is not a number of bytes.',
            f"Write it in digits, such as {DEFAULT_CACHE_BYTES} for 8 GiB.",
        )
    return int(text)
