"""Delivery of a zone's own responses, as they are and under Peters's proposals for MTL."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from pqzone.analysis.planning.delivery import Link, calculate
from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.sizes.fit import Responses, fit_of
from pqzone.analysis.sizes.shape_table import Sizes
from pqzone.base import CLASSES, MAX_MESSAGE_BYTES, Figure, ResponseClass
from pqzone.model.outlook import (
    Delivery,
    DeliveryMethod,
    Exchange,
    MtlProposal,
    MtlProposalId,
    ResponseDelivery,
)
from pqzone.model.shapes import Shape

Records = list[tuple[int, bool]]  # each one's size, and whether it is required

DENIAL_CLASSES: tuple[ResponseClass, ...] = ("nxdomain", "nodata")
EDNS_OPTION_BYTES = 4
PROPOSALS: dict[MtlProposalId, str] = {
    "ladder-held": "The resolver names the ladder that it holds, so SOA and DNSKEY get condensed "
    "signatures too. This is the case where its ladder is current; the option adds 4 bytes.",
    "condensed-soa": "Denials carry a condensed signature on the SOA.",
    "no-soa": "Denials leave out the SOA and its signature, which departs from RFC 2308.",
}


def zone_delivery(scenario: Scenario, algorithm_id: str) -> Delivery:
    responses = scenario.steady(algorithm_id)
    found = _deliveries(scenario, responses, lambda s: responses.table.records(s, responses.keyset))
    return Delivery(
        algorithm=algorithm_id, denial=scenario.denial, responses=list(found), basis="estimated"
    )


def mtl_proposals(scenario: Scenario, algorithm_id: str) -> Iterator[MtlProposal]:
    steady = scenario.steady(algorithm_id)
    if not steady.keyset.mtl:
        return
    for proposal, description in PROPOSALS.items():
        variant = _Variant(steady, proposal)
        responses = variant.responses()
        classes = responses.classes()
        yield MtlProposal(
            algorithm=algorithm_id,
            denial=scenario.denial,
            proposal=proposal,
            description=description,
            # No server answers this way, so no question would show these sizes.
            classes={name: fit.model_copy(update={"largest": []}) for name, fit in classes.items()},
            tcp_share=Figure.estimate(scenario.tcp_share(responses)),
            responses=list(_deliveries(scenario, responses, variant.records)),
            basis="estimated",
        )


class _Variant:
    def __init__(self, steady: Responses, proposal: MtlProposalId) -> None:
        self.steady = steady
        self.proposal = proposal

    def records(self, shape: Shape) -> Records:
        table, keyset = self.steady.table, self.steady.keyset
        denial = shape.response_class in DENIAL_CLASSES
        if self.proposal == "no-soa" and denial:
            soa = _soa_signature(shape)
            rest = shape.records[: soa - 1] + shape.records[soa + 1 :]
            shape = shape.model_copy(update={"records": rest})
        return table.records(shape, keyset, ladders=not (denial or self.proposal == "ladder-held"))

    def responses(self) -> Responses:
        table, keyset = self.steady.table, self.steady.keyset
        saved = np.zeros_like(table.count)
        if self.proposal == "ladder-held":
            saved -= EDNS_OPTION_BYTES
            saved[table.soa] += table.soa_ladder_bytes(keyset)
            full, condensed = (table.dnskey_records(keyset, ladders=on) for on in (True, False))
            saved[table.dnskey] += sum(full) - sum(condensed)
        else:
            rows = np.concatenate([table.rows_of[name] for name in DENIAL_CLASSES])
            saved[rows] = table.soa_ladder_bytes(keyset)
            if self.proposal == "no-soa":
                saved[rows] += [self._soa_bytes(table.shapes[row]) for row in rows.tolist()]
        required, whole = self.steady.sizes
        return replace(self.steady, sizes=Sizes(required - saved, whole - saved), approximate=True)

    def _soa_bytes(self, shape: Shape) -> int:
        """The SOA record and its condensed signatures."""
        index = _soa_signature(shape)
        soa, signature = shape.records[index - 1 : index + 1]
        signers = self.steady.keyset.zone_signers
        return soa.bytes + sum(signature.bytes + k.field_bytes(signature.depth) for k in signers)


def _soa_signature(shape: Shape) -> int:
    """Its place among the records, right after the SOA itself."""
    return next(i for i, record in enumerate(shape.records) if record.signed and record.soa)


def _deliveries(
    scenario: Scenario, responses: Responses, records_of: Callable[[Shape], Records]
) -> Iterator[ResponseDelivery]:
    link = Link.of(scenario.what_if.rtt_ms, scenario.what_if.bandwidth_mbps)
    required, whole = responses.sizes
    for name in CLASSES:
        rows = responses.by_size(name)
        if not len(rows):
            continue
        picks: dict[Literal["median", "largest"], int] = {"median": responses.row_at(rows, 50)}
        if whole[rows[-1]] > whole[picks["median"]]:
            picks["largest"] = int(rows[-1])
        for which, row in picks.items():
            size = int(whole[row])
            fit = fit_of(int(required[row]), size, responses.udp_size)
            records = records_of(responses.table.shapes[row])
            methods = (
                {} if fit == "unsendable" else _methods(size, records, link, responses.udp_size)
            )
            yield ResponseDelivery(
                response_class=name, which=which, bytes=size, fit=fit, methods=methods
            )


def _methods(
    whole_bytes: int, records: Records, link: Link, udp_size: int
) -> dict[DeliveryMethod, Exchange]:
    query_bytes = whole_bytes - sum(size for size, _ in records)
    over_tcp = _trimmed(records, MAX_MESSAGE_BYTES - query_bytes)
    over_udp = _trimmed(records, udp_size - query_bytes)
    if query_bytes + sum(over_udp) > udp_size:
        over_udp = over_tcp
    return {
        method: calculate(
            method, query_bytes, over_tcp if method == "tcp-open" else over_udp, link, udp_size
        )
        for method in get_args(DeliveryMethod)
    }


def _trimmed(records: Records, room_bytes: int) -> list[int]:
    """Leaves out optional records, last first, until the rest fit or none is left."""
    excess = sum(size for size, _ in records) - room_bytes
    kept = []
    for size, required in reversed(records):
        if required or excess <= 0:
            kept.append(size)
        else:
            excess -= size
    return kept[::-1]
