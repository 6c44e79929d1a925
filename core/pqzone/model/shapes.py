"""Response shapes: responses with their signature and key bytes left open (docs/engine.md).

A large zone has tens of thousands, so their parts are plain slotted classes.
"""

from dataclasses import dataclass

from pydantic import Field

from pqzone.base import Denial, Keys, Model, ResponseClass


@dataclass(frozen=True, slots=True)
class Part:
    """The required or the optional records of a response."""

    bytes: int
    rrsigs: int
    rrsig_bytes: int
    depth: int


@dataclass(frozen=True, slots=True)
class Question:
    name: str
    type: str


@dataclass(frozen=True, slots=True)
class ShapeRecord:
    """One record of a response; `signed` marks an RRSIG, whose `bytes` lack the signature."""

    bytes: int
    signed: bool = False
    depth: int = 0
    soa: bool = False
    required: bool = True


class Shape(Model):
    """All the responses that have the same size under every algorithm."""

    response_class: ResponseClass = Field(alias="class")
    count: int
    query_bytes: int
    """The sum over all `count` queries."""
    required: Part
    optional: Part
    soa: bool
    dnskey: bool
    keys_omitted: bool = False
    """The DNSKEY RRset's signatures are there without its keys, as in an answer for RRSIG."""
    examples: tuple[Question, ...] = ()
    records: tuple[ShapeRecord, ...] = ()


class QueryShapes(Model):
    """One shape for each question asked, in order."""

    apex_bytes: int
    shapes: list[Shape]


class Shapes(QueryShapes):
    """Every response of a zone under one denial. Keep the instance: analysis is cached on it."""

    denial: Denial
    keys: Keys
