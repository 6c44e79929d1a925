"""From algorithm ids to the engine's `NUMBER:KIND:NAME` schemes, and back."""

import re
from collections.abc import Collection, Iterable, Mapping

from pqzone.catalogue.algorithm import Algorithm, AlgorithmListing
from pqzone.catalogue.entries import algorithms, find, parts, raw_entries
from pqzone.errors import InputError

# RSASHA1, RSASHA1-NSEC3-SHA1 and RSASHA512: old zones use them, and pqzone only validates them.
VALIDATION_ONLY = {5: "rsa:2048", 7: "rsa:2048", 10: "rsa:2048"}

Numbers = Mapping[int, str]


def parse_numbers(assignments: Iterable[str]) -> dict[int, str]:
    """Reads `--number N=ID` flags."""
    numbers: dict[int, str] = {}
    for assignment in assignments:
        match = re.fullmatch(r"([0-9]{1,3})=(.+)", assignment.strip())
        if not match or not 1 <= int(match[1]) <= 252:
            raise InputError(
                f"{assignment!r} does not give an algorithm a number.",
                "Write N=ID with N from 1 to 252, as in 17=falcon-512.",
            )
        number, algorithm = int(match[1]), find(match[2])
        if algorithm.number is None:
            raise InputError(f"{algorithm.id} cannot have a number.", "Name one catalogue entry.")
        if algorithm.family == "rsa" and number not in (8, *VALIDATION_ONLY):
            raise InputError(
                f"RSA cannot have number {number}, since its number sets the digest.",
                "Use 5, 7, 8 or 10.",
            )
        if numbers.setdefault(number, algorithm.id) != algorithm.id:
            raise InputError(f"Number {number} is given to two algorithms.", "Keep one.")
    return numbers


def scheme_candidates(algorithm_id: str, numbers: Numbers | None = None) -> list[str]:
    """The schemes that could run one entry, best first. Empty if no library has it."""
    algorithm = find(algorithm_id)
    remapped = (number for number, owner in (numbers or {}).items() if owner == algorithm.id)
    number = next(remapped, algorithm.number)
    return [f"{number}:{name}" for name in _names(algorithm.id)]


def all_scheme_candidates() -> list[str]:
    """Every scheme to ask the engine's `info` about."""
    return [scheme for entry in algorithms() for scheme in scheme_candidates(entry.id)]


def signing_schemes(
    algorithm_id: str, available: Collection[str], numbers: Numbers | None = None
) -> list[str]:
    """One scheme for each part, from those that the engine has. Refuses a size-only algorithm."""
    chosen = []
    for part in parts(algorithm_id):
        usable = _usable(scheme_candidates(part.id, numbers), available)
        if not usable:
            raise InputError(*_why_not(part))
        chosen.append(usable[0])
    return chosen


def validation_schemes(available: Collection[str], numbers: Numbers | None = None) -> list[str]:
    """One scheme for every algorithm number that can be validated here."""
    names = {entry.number: _names(entry.id) for entry in algorithms()}
    names |= {number: [name] for number, name in VALIDATION_ONLY.items()}
    names |= {number: _names(owner) for number, owner in (numbers or {}).items()}
    return [
        scheme
        for number, candidates in names.items()
        for scheme in _usable([f"{number}:{name}" for name in candidates], available)[:1]
    ]


def runnable_ids(available: Collection[str]) -> list[str]:
    """The catalogue ids that these schemes can run."""
    return [entry.id for entry in algorithms() if _usable(scheme_candidates(entry.id), available)]


def listing(algorithm_id: str, runnable: Collection[str]) -> AlgorithmListing:
    """An algorithm with whether it can be timed, given the catalogue ids that can."""
    missing = [part for part in parts(algorithm_id) if part.id not in runnable]
    reason = " ".join(sentence for part in missing for sentence in _why_not(part))
    return AlgorithmListing(**dict(find(algorithm_id)), runnable=not missing, reason=reason or None)


def _names(algorithm_id: str) -> list[str]:
    return list(raw_entries().get(algorithm_id, {}).get("schemes", []))


def _usable(candidates: list[str], available: Collection[str]) -> list[str]:
    """Whether a library has a scheme does not depend on the number that it is given."""
    names = {scheme.partition(":")[2] for scheme in available}
    return [scheme for scheme in candidates if scheme.partition(":")[2] in names]


def _why_not(algorithm: Algorithm) -> tuple[str, str]:
    """The cause and the remedy."""
    if algorithm.family == "custom":
        return (
            f"{algorithm.id} is known only by its sizes, so it cannot sign.",
            "To time it, give it a catalogue entry that names its liboqs or OpenSSL scheme.",
        )
    if not _names(algorithm.id):
        return (
            f"{algorithm.label} is size-only: neither liboqs nor OpenSSL implements it.",
            "Once one does, add its name there to the catalogue entry.",
        )
    default = "Build pqzone with a liboqs and an OpenSSL that have it."
    return (
        f"{algorithm.label} is size-only here: the installed libraries lack it.",
        raw_entries()[algorithm.id].get("enable", default),
    )
