"""The few numbers that decide whether a signing spec fits, and a cheap way to work them out."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pqzone.analysis.advice.findings import Unsendable
from pqzone.analysis.planning.rollover import RolloverPlanner
from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.planning.today import Current
from pqzone.analysis.sizes.keyset import KeySet, largest_usual_signature
from pqzone.analysis.sizes.shape_table import COOKIE_BYTES
from pqzone.base import MAX_MESSAGE_BYTES, Basis, Denial, Figure, Keys
from pqzone.catalogue import SigningSpec
from pqzone.model.outlook import RolloverKind
from pqzone.model.what_if import WhatIf, WhatIfValues

# RFC 9715 allows 1,400 bytes. Nothing larger is ever advised, since it invites fragmentation.
ROOMIER_UDP_SIZE = 1400
IPV6_UDP_HEADER_BYTES = 48


@dataclass(frozen=True)
class Footprint:
    tcp_share: Figure
    """Between rollovers."""
    peak_tcp_share: Figure
    """At the worst stage of any rollover."""
    peak_rollover: RolloverKind | None
    unsendable: Unsendable
    unsendable_basis: Basis
    signature_bytes: int


class Option(NamedTuple):
    """A signing spec under a denial, and the what-ifs that it changes."""

    spec: SigningSpec
    denial: Denial
    udp_size: int
    drops_standby_keys: bool = False

    def changes(self, what_if: WhatIf) -> WhatIfValues:
        values: WhatIfValues = {"udp_size": self.udp_size}
        if self.drops_standby_keys:
            values |= {"standby_ksks": 0, "standby_zsks": 0}
        return {name: value for name, value in values.items() if value != getattr(what_if, name)}


@dataclass
class Sizer:
    """Sizes any option on one zone, whether or not the study timed it."""

    scenarios: dict[Denial, Scenario]
    what_if: WhatIf
    layout: Keys
    current: Current
    planner: RolloverPlanner

    @cached_property
    def udp_sizes(self) -> list[int]:
        """The UDP limits worth trying: the one in force, and the usual ones above it."""
        own, unfragmented = self.what_if.udp_size, self.what_if.path_mtu - IPV6_UDP_HEADER_BYTES
        usual = (WhatIf.model_fields["udp_size"].default, ROOMIER_UDP_SIZE)
        return [own, *(size for size in usual if own < size <= unfragmented)]

    def keyset(self, spec: SigningSpec) -> KeySet:
        return KeySet.for_spec(spec, self.layout)

    def tcp_figure(self, option: Option) -> Figure:
        return self.scenarios[option.denial].tcp_figure(self.keyset(option.spec), option.udp_size)

    def footprint(self, option: Option) -> Footprint:
        """It agrees with the report's own sections, but names no rollover."""
        scenario, keyset = self.scenarios[option.denial], self.keyset(option.spec)
        stages = (keyset, *self._planner(option).keysets(option.spec))
        shares = scenario.tcp_shares(stages, option.udp_size)
        peak = stages[shares.index(max(shares))]
        largest_bytes = int(scenario.table.required_bytes(stages).max())
        too_large = largest_bytes + COOKIE_BYTES * self.what_if.cookies > MAX_MESSAGE_BYTES
        return Footprint(
            tcp_share=scenario.tcp_figure(keyset, option.udp_size),
            peak_tcp_share=scenario.tcp_figure(peak, option.udp_size),
            peak_rollover=None,
            unsendable=Unsendable(int(too_large)),
            unsendable_basis="estimated",
            signature_bytes=signature_bytes(keyset, scenario.prepared.tally.signatures),
        )

    def _planner(self, option: Option) -> RolloverPlanner:
        if not option.drops_standby_keys:
            return self.planner
        what_if = self.what_if.model_copy(update=option.changes(self.what_if))
        return RolloverPlanner(self.current, what_if.rollover_keys or self.layout, what_if)


def signature_bytes(keyset: KeySet, signed_rrsets: int) -> int:
    """The longest signature that an ordinary RRset gets."""
    return max(largest_usual_signature(keyset.zone_signers, keyset.zone_leaves(signed_rrsets)))
