"""The queries that a zone gets, and what an algorithm does to them."""

from pqzone.base import Denial, Figure, Model, ResponseClass
from pqzone.model.what_if import TrafficPresetId


class TrafficPreset(Model):
    id: TrafficPresetId
    label: str
    assumption: str
    percent: dict[ResponseClass, float]
    """As it applies to this zone."""


class TrafficMix(Model):
    """The mix of responses behind every share of queries in the report."""

    preset: TrafficPresetId
    edited: bool
    """Whether any `mix_` what-if changed the preset."""
    percent: dict[ResponseClass, float]
    """Adds up to 100 over the classes that the zone has."""
    presets: list[TrafficPreset]


class Traffic(Model):
    """Queries under the traffic mix."""

    algorithm: str
    denial: Denial
    tcp_share: Figure
    """Queries that are asked again over TCP, from 0 to 1; unsendable ones included."""
    bytes_per_query: Figure
    """DNS bytes that the server sends for a query, truncated reply and TCP response included."""
    amplification: Figure
    """UDP response bytes over query bytes. Truncation lowers it."""
    max_amplification: Figure
    """The same for the question that an attacker would pick."""
    server_cpu: Figure
    """Name server CPU as a multiple of all-UDP, over the range of four published servers."""
