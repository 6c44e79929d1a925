"""The algorithms that pqzone knows. The facts are in algorithms.toml."""

from pqzone.catalogue.entries import algorithms, find, parts
from pqzone.catalogue.presets import presets
from pqzone.catalogue.schemes import (
    all_scheme_candidates,
    listing,
    parse_numbers,
    runnable_ids,
    scheme_candidates,
    signing_schemes,
    validation_schemes,
)

__all__ = [
    "algorithms",
    "all_scheme_candidates",
    "find",
    "listing",
    "parse_numbers",
    "parts",
    "presets",
    "runnable_ids",
    "scheme_candidates",
    "signing_schemes",
    "validation_schemes",
]
