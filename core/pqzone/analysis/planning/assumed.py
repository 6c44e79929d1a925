"""The queries that a zone is assumed to get when there is no capture."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pqzone.analysis.planning.workload import Rows, Workload
from pqzone.analysis.sizes.shape_table import Floats, Ints, ShapeTable
from pqzone.base import MAX_MESSAGE_BYTES, MIN_UDP_SIZE
from pqzone.model.shapes import Part, QueryShapes, Shape
from pqzone.model.traffic import TrafficMix
from pqzone.model.what_if import WhatIf

_NOTHING = Part(bytes=0, rrsigs=0, rrsig_bytes=0, depth=0)


class _Kind(NamedTuple):
    share: float
    dnssec_ok: bool
    udp_size: int


def query_shares(table: ShapeTable, mix: TrafficMix) -> Floats:
    """Each shape's share of all queries. Within a class, every question is equally likely."""
    shares = np.zeros(len(table.count))
    for name, rows in table.rows_of.items():
        per_question = mix.percent[name] / 100 / max(table.class_counts[name], 1)
        shares[rows] = table.count[rows] * per_question
    return shares


def assumed_workload(table: ShapeTable, shares: Floats, what_if: WhatIf) -> Workload:
    """Small UDP sizes go first to the queries without DO, as a query without EDNS has both."""
    no_dnssec, small = what_if.no_dnssec_percent / 100, what_if.small_udp_percent / 100
    both = min(no_dnssec, small)
    kinds = [
        _Kind(1 - max(no_dnssec, small), True, MAX_MESSAGE_BYTES),
        _Kind(small - both, True, MIN_UDP_SIZE),
        _Kind(no_dnssec - both, False, MAX_MESSAGE_BYTES),
        _Kind(both, False, MIN_UDP_SIZE),
    ]
    return _workload(table, shares, [kind for kind in kinds if kind.share])


def every_question(table: ShapeTable) -> Workload:
    """All that an attacker can choose from: each of the zone's responses, with DO and without."""
    kinds = [_Kind(1, dnssec_ok, MAX_MESSAGE_BYTES) for dnssec_ok in (True, False)]
    return _workload(table, np.ones(len(table.count)), kinds)


def _workload(table: ShapeTable, shares: Floats, kinds: list[_Kind]) -> Workload:
    """A row for each kind of query and each of the zone's shapes."""
    grouped = _Grouped.of(table)
    fractions, signed, udp_sizes = (
        np.repeat(column, len(shares)) for column in zip(*kinds, strict=True)
    )
    row = np.tile(np.arange(len(shares)), len(kinds))
    pattern = grouped.pattern_of_row[row]
    rows = Rows(
        pattern=np.where(signed, pattern, pattern + len(grouped.proof_bytes)),
        required_bytes=table.required.bytes[row] - ~signed * grouped.proof_bytes[pattern],
        optional_bytes=table.optional.bytes[row],
        weight=shares[row] * fractions,
        echo_bytes=table.mean_query_bytes[row],
        udp_size=udp_sizes,
        cookie=np.ones_like(signed),
        by_tcp=np.zeros_like(signed),
    )
    return Workload(grouped.patterns, rows)


@dataclass(frozen=True)
class _Grouped:
    """A zone's shapes, sorted into patterns."""

    patterns: ShapeTable
    """Every pattern as it is sent with DO, and then every pattern as it is sent without."""
    pattern_of_row: Ints
    proof_bytes: Ints
    """For each pattern, about how long the records are that only a query with DO gets."""

    @classmethod
    def of(cls, table: ShapeTable) -> "_Grouped":
        """Built once for each table, and kept on it."""
        kept = vars(table).get("_grouped")
        if not isinstance(kept, cls):
            kept = vars(table)["_grouped"] = cls._built(table)
        return kept

    @classmethod
    def _built(cls, table: ShapeTable) -> "_Grouped":
        # Two rows get the same key if their class, flags and signatures are the same.
        key = np.zeros_like(table.count)
        for code, rows in enumerate(table.rows_of.values()):
            key[rows] = 2 * code
        key[table.soa] += 1
        key[table.dnskey] = -1 - table.dnskey
        for part in (table.required, table.optional):
            for column in (part.rrsigs, part.rrsig_bytes, part.depth, table.fresh_rrsigs):
                key = np.unique(key * (column.max() + 1) + column, return_inverse=True)[1]
        first_rows = np.unique(key, return_index=True)[1]
        shapes = [table.shapes[row] for row in first_rows.tolist()]
        both = [*map(_signatures_only, shapes), *map(_without_signatures, shapes)]
        patterns = QueryShapes(apex_bytes=table.apex_bytes, shapes=both)
        return cls(
            ShapeTable(patterns, table.layout, table.zone_signatures),
            key,
            np.array([_proof_bytes(shape) for shape in shapes]),
        )


def _signatures_only(shape: Shape) -> Shape:
    required, optional = (
        Part(0, part.rrsigs, part.rrsig_bytes, part.depth)
        for part in (shape.required, shape.optional)
    )
    return shape.model_copy(update={"required": required, "optional": optional})


def _without_signatures(shape: Shape) -> Shape:
    flags = {"soa": False, "dnskey": False, "keys_omitted": False, "fresh_rrsigs": 0}
    flags["keys_unsigned"] = shape.dnskey and not shape.keys_omitted
    return shape.model_copy(update={"required": _NOTHING, "optional": _NOTHING, **flags})


def _proof_bytes(shape: Shape) -> int:
    """In a denial or a referral, each signed record but the SOA is an NSEC, an NSEC3 or a DS."""
    if shape.response_class in ("answer", "dnskey"):
        return 0
    pairs = zip(shape.records, shape.records[1:], strict=False)
    return sum(
        one.bytes for one, after in pairs if after.signed and after.required and not after.soa
    )
