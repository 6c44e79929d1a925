"""Looking algorithms up by id."""

import difflib
import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, get_args

from pqzone.catalogue.algorithm import Algorithm, LengthRange, Status
from pqzone.errors import InputError

MAX_PARTS = 4
# RDATA holds at most 65,535 bytes, of which an RRSIG's fixed fields and signer name take 19.
MAX_CUSTOM_BYTES = 65_516


@cache
def raw_entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("algorithms.toml").read_text("utf-8"))


def algorithms() -> list[Algorithm]:
    """The whole catalogue."""
    return [find(algorithm_id) for algorithm_id in raw_entries()]


@lru_cache(maxsize=1024)
def find(algorithm_id: str) -> Algorithm:
    """A catalogue id, `custom:KEYBYTES:SIGBYTES`, or several of those joined by `+`."""
    # A "+" that was not escaped in a URL arrives as a space.
    ids = re.split(r"\s*\+\s*|\s+", algorithm_id.strip().lower())
    if len(ids) > MAX_PARTS:
        raise InputError(f"At most {MAX_PARTS} algorithms can sign together.", "Name fewer.")
    found = [_single(part) for part in ids]
    return found[0] if len(found) == 1 else _combined(found)


def parts(algorithm_id: str) -> list[Algorithm]:
    """The algorithms that sign: two for `A+B`, otherwise one."""
    algorithm = find(algorithm_id)
    return [find(part) for part in algorithm.parts] or [algorithm]


def _single(algorithm_id: str) -> Algorithm:
    if algorithm_id in raw_entries():
        return Algorithm.model_validate({"id": algorithm_id, **raw_entries()[algorithm_id]})
    if algorithm_id.startswith("custom"):
        return _custom(algorithm_id)
    close = [known for known in raw_entries() if algorithm_id and known.startswith(algorithm_id)]
    close = close or difflib.get_close_matches(algorithm_id, raw_entries(), n=1)
    guess = f"Did you mean {' or '.join(close[:4])}? " if close else ""
    raise InputError(
        f"There is no algorithm {algorithm_id[:60]!r}.", f"{guess}`pqzone algorithms` lists them."
    )


def _custom(algorithm_id: str) -> Algorithm:
    match = re.fullmatch(r"custom:([0-9]{1,9}):([0-9]{1,9})", algorithm_id)
    sizes = [int(size) for size in match.groups()] if match else []
    if not sizes or not all(1 <= size <= MAX_CUSTOM_BYTES for size in sizes):
        raise InputError(
            f"{algorithm_id[:60]!r} is not a custom algorithm.",
            "Write custom:KEYBYTES:SIGBYTES, as in custom:2928:239, "
            f"with each size from 1 to {MAX_CUSTOM_BYTES:,}.",
        )
    key_bytes, signature_bytes = sizes
    return Algorithm(
        id=f"custom:{key_bytes}:{signature_bytes}",
        label=f"Custom {key_bytes}/{signature_bytes}",
        family="custom",
        number=None,
        public_key_bytes=key_bytes,
        signature_bytes=signature_bytes,
        version="known only by its sizes",
        status="unconfirmed",
        standing="Nothing is known about its security.",
        standing_date=None,
        source="given by the user",
    )


def _combined(found: list[Algorithm]) -> Algorithm:
    ids = [part.id for part in found]
    if len(set(ids)) < len(ids):
        raise InputError(f"{'+'.join(ids)} names an algorithm twice.", "Name each once.")
    # A validator accepts any one signature (RFC 6840 §5.11), so the weakest part sets the standing.
    weakest = max(found, key=lambda part: get_args(Status).index(part.status))
    warnings = [f"{part.label}: {part.warning}" for part in found if part.warning]
    dates = [part.standing_date for part in found if part.standing_date]
    return Algorithm(
        id="+".join(ids),
        label=" + ".join(part.label for part in found),
        family="combined",
        number=None,
        iana_number=all(part.iana_number for part in found),
        public_key_bytes=sum(part.public_key_bytes for part in found),
        signature_bytes=sum(part.signature_bytes for part in found),
        variable_length=_combined_range(found),
        mtl=any(part.mtl for part in found),
        post_quantum=all(part.post_quantum for part in found),
        version="; ".join(part.version for part in found),
        status=weakest.status,
        standing=" ".join(f"{part.label}: {part.standing}" for part in found),
        standing_date=min(dates, default=None),
        source="; ".join(part.source for part in found),
        warning="; ".join(warnings) or None,
        parts=ids,
    )


def _combined_range(found: list[Algorithm]) -> LengthRange | None:
    ranges = [part.variable_length for part in found if part.variable_length]
    if not ranges:
        return None
    fixed = sum(part.signature_bytes for part in found if not part.variable_length)
    return LengthRange(
        low_bytes=fixed + sum(each.low_bytes for each in ranges),
        mean_bytes=fixed + sum(each.mean_bytes for each in ranges),
        high_bytes=fixed + sum(each.high_bytes for each in ranges),
        max_bytes=fixed + sum(each.max_bytes for each in ranges),
    )
