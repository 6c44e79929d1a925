"""The load of serving and signing a zone with a set of keys, and how it compares with today's."""

from pqzone.analysis.capacity.server_memory import server_memory, zone_contents
from pqzone.analysis.planning import delivery
from pqzone.analysis.planning.operations import daily_work
from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.planning.workload import Flow
from pqzone.analysis.sizes.keyset import KeySet
from pqzone.analysis.sizes.signed_zone import ZoneSize, keyset_size, transfer_size
from pqzone.base import Figure
from pqzone.model.deployment import Capacity, Load
from pqzone.model.engine import ZoneSummary

SECONDS_A_DAY = 86_400
CONNECTION_ROUND_TRIPS = 3  # to open it, to ask and to close it
IDLE_TIMEOUT_SECONDS = 10  # Knot's default
# Beside its data segments, a server sends a SYN-ACK, an ACK, a FIN and the message's length.
CONNECTION_BYTES = delivery.SYN_BYTES + 2 * delivery.TCP_PACKET_BYTES + delivery.LENGTH_PREFIX_BYTES


def load(
    summary: ZoneSummary, scenario: Scenario, keyset: KeySet, size: ZoneSize | None = None
) -> Load:
    """`size` is the signed zone's, where it is known better than the keys alone give it."""
    prepared, what_if = scenario.prepared, scenario.what_if
    size = size or keyset_size(prepared, keyset)
    memory = server_memory(zone_contents(summary, prepared, keyset, size))
    daily = daily_work(prepared, keyset, what_if)
    signatures = keyset.signature_count(prepared.tally.signatures)
    rate = scenario.queries_per_second
    megabits = connections = open_connections = None
    if rate:
        flow = scenario.flow(keyset)
        megabits = _megabits(flow).scaled(rate.value)
        connections = Figure.estimate(flow.tcp_share * rate.value)
        open_connections = _seconds_open(what_if.rtt_ms).scaled(connections.value)
    return Load(
        queries_per_second=rate,
        megabits_per_second=megabits,
        tcp_connections_per_second=connections,
        open_tcp_connections=open_connections,
        server_memory_bytes=memory["Knot"],
        server_peak_memory_bytes=memory["Knot's peak"],
        nsd_memory_bytes=memory["NSD"],
        bind_memory_bytes=memory["BIND"],
        transfer_bytes=transfer_size(prepared, keyset, size.wire.value).scaled(what_if.secondaries),
        ixfr_bytes_per_day=Figure.estimate(round(daily.ixfr_bytes) * what_if.secondaries),
        signatures_per_second=Figure.estimate(signatures / (what_if.window_minutes * 60)),
        routine_signatures_per_second=Figure.estimate(daily.signatures / SECONDS_A_DAY),
    )


def capacity(algorithm_id: str, scenario: Scenario, needed: Load, today: Load | None) -> Capacity:
    ratios = {
        name: figure.value / before.value
        for name, figure in (needed if today else ())
        if name != "queries_per_second" and figure and (before := getattr(today, name)).value
    }
    return Capacity(
        **dict(needed), algorithm=algorithm_id, denial=scenario.denial, against_today=ratios
    )


def _megabits(flow: Flow) -> Figure:
    """Sent for the average query: the DNS messages, and as `high` the IPv4 packets."""
    message_bytes = flow.udp_bytes + flow.tcp_bytes
    segments = flow.tcp_share + flow.tcp_bytes / delivery.SEGMENT_BYTES
    header_bytes = flow.udp_share * (delivery.IP_BYTES + delivery.UDP_BYTES)
    header_bytes += flow.tcp_share * CONNECTION_BYTES + segments * delivery.TCP_PACKET_BYTES
    return _at_least(message_bytes, message_bytes + header_bytes).scaled(8 / 1e6)


def _seconds_open(rtt_ms: float) -> Figure:
    """How long a connection lasts if the resolver closes it, and as `high` if the server must."""
    busy_seconds = CONNECTION_ROUND_TRIPS * rtt_ms / 1000
    return _at_least(busy_seconds, busy_seconds + IDLE_TIMEOUT_SECONDS)


def _at_least(value: float, high: float) -> Figure:
    return Figure(value=value, low=value, high=high, basis="estimated")
