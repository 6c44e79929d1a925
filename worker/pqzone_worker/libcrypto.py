"""Finds an OpenSSL that has ML-DSA and SLH-DSA (3.5 or later), for systems whose own is older."""

import os
import shlex
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pqzone.errors import InputError

LIBRARY = "libcrypto.so.3"
SETTING = "PQZONE_LIBCRYPTO"


def find_libcrypto() -> Path | None:
    """The library to preload, or None to leave the engine with the system's."""
    if named := os.environ.get(SETTING):
        if not _has_slh_dsa(Path(named)):
            raise InputError(
                f"{SETTING} names {named}, which is not a library with ML-DSA and SLH-DSA.",
                f"Point it at the {LIBRARY} of OpenSSL 3.5 or later, or unset it.",
            )
        return Path(named).absolute()
    return next(filter(_has_slh_dsa, _candidates()), None)


def how_to_get() -> str:
    """The ways to install such an OpenSSL where this pqzone will find it."""
    prefix = shlex.quote(str(Path(sys.prefix) / "openssl"))
    return (
        f"In a checkout, run `scripts/build-openssl {prefix}`; or run "
        f"`micromamba create -y -p {prefix} -c conda-forge openssl=3.5`; or set {SETTING} to the "
        f"{LIBRARY} of OpenSSL 3.5 or later."
    )


def preload_name(library: Path) -> str:
    """A name for the library in LD_PRELOAD, which splits at spaces and colons and has no quotes."""
    if " " in str(library) or ":" in str(library):
        return f"/proc/{os.getpid()}/fd/{_descriptor(library)}"
    return str(library)


def _candidates() -> Iterator[Path]:
    prefixes = [Path(sys.prefix) / "openssl", Path(sys.prefix)]
    if conda := os.environ.get("CONDA_PREFIX"):
        prefixes.append(Path(conda))
    prefixes += [Path("/usr/local"), Path("/usr/local/ssl"), *sorted(Path("/opt").glob("openssl*"))]
    for prefix in prefixes:
        yield prefix / "lib" / LIBRARY
        yield prefix / "lib64" / LIBRARY


@cache
def _has_slh_dsa(library: Path) -> bool:
    """Looks for the name in the file, because loading a second libcrypto here would be unsafe."""
    try:
        contents = library.read_bytes() if library.is_file() else b""
    except OSError:
        return False
    return contents.startswith(b"\x7fELF") and b"SLH-DSA-SHA2-128s" in contents


@cache
def _descriptor(library: Path) -> int:
    return os.open(library, os.O_RDONLY)
