"""A signature algorithm, as the catalogue describes it."""

import datetime
from typing import Literal

from pqzone.base import CpuLevel, Denial, Model

Status = Literal[
    "classical",
    "standardised",
    "selected",
    "candidate",
    "experimental",
    "superseded",
    "unconfirmed",
    "below-category",
    "withdrawn",
]
Family = Literal[
    "rsa",
    "ecdsa",
    "eddsa",
    "ml-dsa",
    "falcon",
    "mayo",
    "uov",
    "sphincs",
    "slh-dsa",
    "mtl",
    "snova",
    "hawk",
    "sqisign",
    "antrag",
    "custom",
    "combined",
]


class LengthRange(Model):
    """How the length of an unpadded signature varies."""

    low_bytes: int
    """The shortest seen in a few thousand signatures."""
    mean_bytes: float
    high_bytes: int
    """The longest seen."""
    max_bytes: int
    """The longest that the library allows."""


class Algorithm(Model):
    """A catalogue entry, a `custom:KEYBYTES:SIGBYTES` scheme, or `A+B`, which signs with both."""

    id: str
    label: str
    """The name to show."""
    family: Family
    number: int | None
    """DNSSEC algorithm number; null for `custom:` and `A+B`."""
    iana_number: bool = False
    """Whether IANA assigned the number. Any other number means nothing outside a testbed."""
    public_key_bytes: int
    """The Public Key field of a DNSKEY record. For `A+B`, the sum."""
    signature_bytes: int
    """The Signature field of an RRSIG record; for `A+B`, the sum. For unpadded Falcon, the padded
    length. For MTL, the ladder's signature, which only SOA and DNSKEY carry: the other RRsets get
    41 + 16 × tree depth bytes."""
    variable_length: LengthRange | None = None
    """Set when signatures differ in length, which makes sizes estimates."""
    mtl: bool = False
    """Whether it signs in Merkle Tree Ladder mode."""
    post_quantum: bool = True
    category: int | None = None
    """The NIST security category that it claims."""
    version: str
    """The specification or parameter version behind these sizes."""
    status: Status
    """Security standing in a word."""
    standing: str
    """Security standing in a sentence or two."""
    standing_date: datetime.date | None
    """When the standing was last checked."""
    source: str
    """Where the standing comes from."""
    warning: str | None = None
    """A few words that must be shown wherever the algorithm is."""
    parts: list[str] = []
    """For `A+B`, the ids that it combines."""


class AlgorithmListing(Algorithm):
    """An algorithm, and whether it can be timed."""

    runnable: bool
    """False means size-only: sizes and UDP fit are computed, and times are null."""
    reason: str | None = None
    """Why it is size-only, and how to enable it."""


class StudyPreset(Model):
    """A ready-made choice of algorithms."""

    id: str
    label: str
    description: str
    algorithms: list[str]
    denials: list[Denial] = ["nsec"]
    cpu_levels: list[CpuLevel] = ["native"]
