"""The algorithms that pqzone knows. The facts are in algorithms.toml."""

from pqzone.catalogue.data import reference_seconds
from pqzone.catalogue.entries import Catalogue, algorithms, extended, find, parts
from pqzone.catalogue.ids import canonical_id, join_id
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
from pqzone.catalogue.spec import SigningSpec

__all__ = [
    "Catalogue",
    "SigningSpec",
    "algorithms",
    "all_scheme_candidates",
    "canonical_id",
    "extended",
    "find",
    "join_id",
    "listing",
    "parse_numbers",
    "parts",
    "presets",
    "reference_seconds",
    "runnable_ids",
    "scheme_candidates",
    "signing_schemes",
    "validation_schemes",
]
