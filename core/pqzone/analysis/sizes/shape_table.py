"""Response shapes as arrays, so that sizing a whole zone is a few vector operations."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pqzone.analysis.sizes.keyset import MTL_HASH_BYTES, Key, KeySet, deepest
from pqzone.base import CLASSES, Keys, ResponseClass
from pqzone.model.shapes import Part, QueryShapes, Shape
from pqzone.model.study import Prepared

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

COOKIE_BYTES = 28
RECORD_HEADER_BYTES = 10
DNSKEY_HEADER_BYTES = 4
RRSIG_HEADER_BYTES = 18


class Sizes(NamedTuple):
    """Bytes of each shape's response."""

    required: Ints
    whole: Ints


@dataclass(frozen=True)
class Columns:
    """A `Part` of every shape, less the DNSKEY RRset's signature."""

    bytes: Ints
    rrsigs: Ints
    rrsig_bytes: Ints
    depth: Ints

    def signed_by(self, keys: tuple[Key, ...]) -> Ints:
        field_bytes = sum(key.field_bytes() for key in keys)
        hash_bytes = MTL_HASH_BYTES * sum(key.mtl for key in keys)
        sizes = self.bytes + self.rrsig_bytes * len(keys) + self.rrsigs * field_bytes
        return sizes + self.depth * hash_bytes if hash_bytes else sizes


class ShapeTable:
    def __init__(self, shapes: QueryShapes, layout: Keys, zone_signatures: int) -> None:
        self.shapes = rows = shapes.shapes
        self.layout = layout
        self.zone_signatures = zone_signatures
        self.apex_bytes = shapes.apex_bytes
        # The root's name is shorter than a pointer to it.
        self.apex_record_bytes = min(shapes.apex_bytes, 2) + RECORD_HEADER_BYTES
        self.apex_rrsig_bytes = self.apex_record_bytes + RRSIG_HEADER_BYTES + shapes.apex_bytes
        self.count = _ints([shape.count for shape in rows])
        self.mean_query_bytes = _ints([shape.query_bytes for shape in rows]) / self.count
        self.soa = np.flatnonzero([shape.soa for shape in rows])
        self.dnskey = np.flatnonzero([shape.dnskey for shape in rows])
        self._keys_omitted = np.flatnonzero([shape.keys_omitted for shape in rows])
        self.optional = _columns([shape.optional for shape in rows])
        self.required = _columns([shape.required for shape in rows])
        self._dnskey_depth = self._split_off_dnskey_signature()
        codes = _ints([CLASSES.index(shape.response_class) for shape in rows])
        self.rows_of: dict[ResponseClass, Ints] = {
            name: np.flatnonzero(codes == code) for code, name in enumerate(CLASSES)
        }
        self.class_counts = {name: int(self.count[r].sum()) for name, r in self.rows_of.items()}
        self.apex_soa = self._apex_answer("SOA")
        self.apex_ns = self._apex_answer("NS")

    @classmethod
    def of(cls, prepared: Prepared) -> "ShapeTable":
        """Built once for each `Shapes`, and kept on it as functools.cached_property would."""
        shapes = prepared.shapes
        table = vars(shapes).get("_table")
        if not isinstance(table, cls) or table.shapes is not shapes.shapes:
            table = vars(shapes)["_table"] = cls(shapes, shapes.keys, prepared.tally.signatures)
        return table

    def sizes(self, keyset: KeySet, cookies: bool) -> Sizes:
        required = self.required.signed_by(keyset.zone_signers) + (COOKIE_BYTES if cookies else 0)
        required[self.soa] += self.soa_ladder_bytes(keyset)
        dnskey_records = self.dnskey_records(keyset)
        required[self.dnskey] += sum(dnskey_records)
        required[self._keys_omitted] -= sum(dnskey_records[: len(keyset.published)])
        return Sizes(required, required + self.optional.signed_by(keyset.zone_signers))

    def soa_ladder_bytes(self, keyset: KeySet) -> int:
        leaves = keyset.zone_leaves(self.zone_signatures)
        return sum(key.ladder_bytes(leaves) for key in keyset.zone_signers)

    def dnskey_depth(self, keyset: KeySet) -> int:
        if keyset.layout == self.layout:
            return self._dnskey_depth
        return deepest(keyset.dnskey_leaves(self.zone_signatures))

    def dnskey_records(self, keyset: KeySet, ladders: bool = True) -> list[int]:
        """The sizes of the DNSKEY records, then of their RRSIGs."""
        leaves = keyset.dnskey_leaves(self.zone_signatures)
        depth = self.dnskey_depth(keyset)
        key_bytes = self.apex_record_bytes + DNSKEY_HEADER_BYTES
        return [key_bytes + key.key_bytes for key in keyset.published] + [
            self.apex_rrsig_bytes + key.field_bytes(depth) + ladders * key.ladder_bytes(leaves)
            for key in keyset.dnskey_signers
        ]

    def records(self, shape: Shape, keyset: KeySet, ladders: bool = True) -> list[tuple[int, bool]]:
        """One response's records in message order: the size, and whether it is required."""
        if shape.response_class == "dnskey":
            return [(size, True) for size in self.dnskey_records(keyset, ladders)]
        leaves = keyset.zone_leaves(self.zone_signatures)
        records = []
        for record in shape.records:
            signatures = [
                key.field_bytes(record.depth) + (ladders and record.soa) * key.ladder_bytes(leaves)
                for key in keyset.zone_signers
            ]
            for extra in signatures if record.signed else [0]:
                records.append((record.bytes + extra, record.required))
        return records

    def _split_off_dnskey_signature(self) -> int:
        """Other keys make it, so it leaves the columns. Returns its MTL depth."""
        part, rows = self.required, self.dnskey
        part.rrsigs[rows] -= 1
        part.rrsig_bytes[rows] -= self.apex_rrsig_bytes
        depth = deepest(self.zone_signatures) if self.layout == "csk" else 0
        depth = next((int(part.depth[row]) for row in rows if not part.rrsigs[row]), depth)
        part.depth[rows] -= depth
        return depth

    def _apex_answer(self, record_type: str) -> int | None:
        """Only the apex answers for NS or SOA: below it, NS is a referral."""
        for row in self.rows_of["answer"].tolist():
            if any(example.type == record_type for example in self.shapes[row].examples):
                return int(row)
        return None


def _ints(values: list[int]) -> Ints:
    return np.array(values, dtype=np.int64)


def _columns(parts: list[Part]) -> Columns:
    return Columns(
        bytes=_ints([part.bytes for part in parts]),
        rrsigs=_ints([part.rrsigs for part in parts]),
        rrsig_bytes=_ints([part.rrsig_bytes for part in parts]),
        depth=_ints([part.depth for part in parts]),
    )
