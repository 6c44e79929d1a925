"""Which keys a zone publishes and which of them sign, reduced to their sizes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pqzone import catalogue
from pqzone.base import Keys
from pqzone.catalogue.algorithm import Algorithm

if TYPE_CHECKING:
    from pqzone.catalogue import SigningSpec

MTL_PATH_BYTES = 41  # a condensed signature without its sibling hashes
MTL_HASH_BYTES = 16
MTL_LADDER_BYTES = 16  # the ladder's header, and the length of its signature
MTL_RUNG_BYTES = 24
UNASSIGNED_NUMBER = 252  # stands in where only the count of digits matters

AlgorithmNumber = int | str


@dataclass(frozen=True)
class Key:
    key_bytes: int
    signature_bytes: int
    """For fit: the padded length where it varies, and the ladder's signature under MTL."""
    number: int
    mtl: bool = False
    length_range: tuple[int, float, int] | None = None
    """The shortest, mean and longest signature, where they differ."""
    post_quantum: bool = field(default=False, compare=False)
    label: str = field(default="", compare=False)
    """The algorithm's name, for instructions such as "publish the ML-DSA-44 ZSK"."""

    @classmethod
    def of(cls, algorithm: Algorithm) -> "Key":
        varies = algorithm.variable_length
        lengths = (varies.low_bytes, varies.mean_bytes, varies.high_bytes) if varies else None
        return cls(
            key_bytes=algorithm.public_key_bytes,
            signature_bytes=algorithm.signature_bytes,
            number=algorithm.number or UNASSIGNED_NUMBER,
            mtl=algorithm.mtl,
            length_range=lengths,
            post_quantum=algorithm.post_quantum,
            label=algorithm.label,
        )

    @property
    def algorithm(self) -> AlgorithmNumber:
        """What tells algorithms apart: the number, or the label where there is none."""
        return self.label if self.number == UNASSIGNED_NUMBER else self.number

    def field_bytes(self, depth: int = 0) -> int:
        """The Signature field, without any ladder, of an RRset at this depth of MTL's tree."""
        return MTL_PATH_BYTES + MTL_HASH_BYTES * depth if self.mtl else self.signature_bytes

    def ladder_bytes(self, leaves: int) -> int:
        """What a full MTL signature adds to a condensed one."""
        if not self.mtl:
            return 0
        return MTL_LADDER_BYTES + MTL_RUNG_BYTES * leaves.bit_count() + self.signature_bytes


@dataclass(frozen=True)
class KeySet:
    layout: Keys
    published: tuple[Key, ...]
    zone_signers: tuple[Key, ...]
    """Sign every RRset but DNSKEY."""
    dnskey_signers: tuple[Key, ...]

    @classmethod
    def of(cls, algorithm_id: str, layout: Keys) -> "KeySet":
        """The keys of a zone that is not rolling: one of each role for each part."""
        keys = tuple(Key.of(part) for part in catalogue.parts(algorithm_id))
        return cls(layout, keys if layout == "csk" else keys * 2, keys, keys)

    @classmethod
    def for_spec(cls, spec: "SigningSpec", layout: Keys) -> "KeySet":
        """The keys of a zone between rollovers: one for each algorithm on each side of the spec.

        Under the CSK layout, an algorithm that is on both sides has one key for both.
        """
        ksks, zsks = tuple(map(Key.of, spec.ksk)), tuple(map(Key.of, spec.zsk))
        own_zsks = zsks if layout == "ksk-zsk" else tuple(key for key in zsks if key not in ksks)
        return cls("ksk-zsk" if own_zsks == zsks else "csk", ksks + own_zsks, zsks, ksks)

    @property
    def variable(self) -> bool:
        return any(key.length_range for key in self.zone_signers + self.dnskey_signers)

    @property
    def mtl(self) -> bool:
        return any(key.mtl for key in self.zone_signers + self.dnskey_signers)

    def zone_leaves(self, zone_signatures: int) -> int:
        """The length of a zone signer's MTL series."""
        return zone_signatures if self.layout == "csk" else zone_signatures - 1

    def dnskey_leaves(self, zone_signatures: int) -> int:
        return zone_signatures if self.layout == "csk" else 1


def deepest(leaves: int) -> int:
    """The height of an MTL series' first and largest tree."""
    return max(leaves.bit_length() - 1, 0)


def largest_usual_signature(keys: Sequence[Key], leaves: int) -> list[int]:
    """For each key, the longest signature on an RRset other than SOA and DNSKEY."""
    return [key.field_bytes(deepest(leaves)) for key in keys]
