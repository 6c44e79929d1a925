"""What running the zone would be like: rollovers, traffic, delivery and daily work."""

from typing import Literal

from pydantic import Field

from pqzone.base import Basis, Denial, Figure, Fit, Keys, Model, ResponseClass
from pqzone.model.fit import ClassFit, FitCounts
from pqzone.model.study import CellKey

DeliveryMethod = Literal["udp-tcp", "tcp-open", "arrf-sequential", "arrf-parallel"]
RolloverKind = Literal["zsk", "ksk", "csk", "algorithm"]
ApexType = Literal["DNSKEY", "SOA", "NS", "CDS", "CDNSKEY"]
MtlProposalId = Literal["ladder-held", "condensed-soa", "no-soa"]


class Today(Model):
    """The point of comparison: the zone as it is signed now."""

    source: Literal["upload", "chosen", "assumed"]
    """`assumed`: the upload was unsigned, so the study's baseline stands in."""
    algorithm: str
    label: str
    keys: Keys
    dnskeys: int
    denial: Denial
    description: str
    text_bytes: Figure
    wire_bytes: Figure
    classes: dict[ResponseClass, ClassFit]
    tcp_share: Figure


class ApexResponse(Model):
    type: ApexType
    bytes: int
    required_bytes: int
    fit: Fit


class RolloverStage(Model):
    """One stage, named as in RFC 6781."""

    name: str
    description: str
    dnskeys: int
    """Keys in the DNSKEY RRset."""
    apex: list[ApexResponse]
    responses: FitCounts
    """All the zone's responses."""
    tcp_share: float
    """Of queries, under the traffic mix; estimated."""
    text_bytes: int
    wire_bytes: int
    basis: Basis
    """Of the responses' sizes and counts."""
    size_basis: Basis
    """Of `text_bytes` and `wire_bytes`."""


class Rollover(Model):
    """A `zsk` (pre-publish), `ksk` or `csk` (double signature) or `algorithm` rollover."""

    algorithm: str
    denial: Denial
    kind: RolloverKind
    keys: Keys
    from_algorithm: str | None
    """Today's, in an algorithm rollover."""
    stages: list[RolloverStage]
    worst_stage: int
    """Index into `stages`: the most unsendable, then the most TCP, then the largest."""


class Exchange(Model):
    """What fetching one response costs."""

    round_trips: int
    bytes: int
    """IPv4 bytes in both directions."""
    milliseconds: float


class ResponseDelivery(Model):
    """One response, by every method."""

    response_class: ResponseClass = Field(alias="class")
    which: Literal["median", "largest"]
    """Within its class. `largest` is left out where it is the same size as the median."""
    bytes: int
    fit: Fit
    methods: dict[DeliveryMethod, Exchange]
    """`udp-tcp` is UDP with TCP fallback; `tcp-open` a connection kept open. Empty when the
    response is unsendable."""


class Delivery(Model):
    """Calculated delivery at the what-if's round-trip time and bandwidth."""

    algorithm: str
    denial: Denial
    responses: list[ResponseDelivery]
    basis: Basis


class MtlProposal(Delivery):
    """An MTL algorithm under one of Peters's proposals, which no server implements."""

    proposal: MtlProposalId
    description: str
    classes: dict[ResponseClass, ClassFit]
    tcp_share: Figure


class Operations(CellKey):
    """The daily work of keeping the zone signed. Where a figure is null, `reason` says why."""

    signatures_per_day: Figure
    ixfr_bytes_per_day: Figure
    """To each secondary."""
    cpu_seconds_per_day: Figure | None
    cores_needed: Figure | None
    """To sign the whole zone within the publication window. Round up."""
    projected_seconds: Figure | None
    """A whole signing on your own signer; needs `own_signer_seconds`."""
    reason: str | None
