"""Responses and zone size at every stage of a rollover."""

from collections.abc import Iterator

from pqzone.analysis.planning.rollover_steps import Step, at_rest, rollovers
from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.planning.today import Current
from pqzone.analysis.sizes.fit import Responses, fit_of
from pqzone.analysis.sizes.keyset import KeySet
from pqzone.analysis.sizes.shape_table import DNSKEY_HEADER_BYTES
from pqzone.analysis.sizes.signed_zone import base64_bytes, keyset_size
from pqzone.base import Keys
from pqzone.model.engine import Tally
from pqzone.model.outlook import ApexResponse, ApexType, Rollover, RolloverStage

DIGEST_BYTES = 32  # SHA-256
CDS_DEPTH = 1  # under MTL, in a KSK's series of DNSKEY, CDS and CDNSKEY


def plan_rollovers(
    scenario: Scenario, algorithm_id: str, layout: Keys, current: Current
) -> Iterator[Rollover]:
    old = None
    if algorithm_id != current.algorithm:
        uploaded = current.source == "upload"
        old = current.keyset if uploaded else at_rest(current.algorithm, layout, scenario.what_if)
    sized: dict[KeySet, RolloverStage] = {}
    for kind, steps in rollovers(at_rest(algorithm_id, layout, scenario.what_if), old):
        stages = []
        for step in steps:
            if step.keyset not in sized:
                sized[step.keyset] = _stage(scenario, step)
            words = {"name": step.name, "description": step.description}
            stages.append(sized[step.keyset].model_copy(update=words))
        yield Rollover(
            algorithm=algorithm_id,
            denial=scenario.denial,
            kind=kind,
            keys=layout,
            from_algorithm=current.algorithm if kind == "algorithm" else None,
            stages=stages,
            worst_stage=stages.index(max(stages, key=severity)),
        )


def severity(stage: RolloverStage) -> tuple[int, ...]:
    counts = stage.responses
    return counts.unsendable, counts.tcp, stage.apex[0].bytes, stage.wire_bytes


def _stage(scenario: Scenario, step: Step) -> RolloverStage:
    responses, size = scenario.responses(step.keyset), keyset_size(scenario.prepared, step.keyset)
    cds = scenario.what_if.cds
    text, wire = _cds_size(scenario.prepared.tally, step.keyset) if cds else (0, 0)
    exact_size = size.text.basis == "computed" and not cds
    return RolloverStage(
        name=step.name,
        description=step.description,
        dnskeys=len(step.keyset.published),
        apex=[
            ApexResponse(
                type=record_type,
                bytes=whole,
                required_bytes=required,
                fit=fit_of(required, whole, responses.udp_size),
            )
            for record_type, required, whole in _apex_sizes(responses, cds)
        ],
        responses=responses.counts(),
        tcp_share=scenario.tcp_share(responses),
        text_bytes=round(size.text.value + text),
        wire_bytes=round(size.wire.value + wire),
        # CDS and CDNSKEY would lengthen the apex's type bitmap, which the shapes leave out.
        basis="estimated" if cds else responses.basis(),
        size_basis="computed" if exact_size else "estimated",
    )


def _apex_sizes(responses: Responses, cds: bool) -> Iterator[tuple[ApexType, int, int]]:
    """The type, the required bytes and the whole bytes; DNSKEY comes first."""
    table, keyset = responses.table, responses.keyset
    dnskey_row = int(table.rows_of["dnskey"][0])
    rows: dict[ApexType, int | None] = {
        "DNSKEY": dnskey_row,
        "SOA": table.apex_soa,
        "NS": table.apex_ns,
    }
    for record_type, row in rows.items():
        if row is not None:
            yield record_type, int(responses.sizes.required[row]), int(responses.sizes.whole[row])
    if not cds:
        return
    # Both list the KSKs that sign, and those KSKs sign them (RFC 7344 §4.1).
    shared = int(responses.sizes.required[dnskey_row]) - sum(table.dnskey_records(keyset))
    for key in keyset.dnskey_signers:
        shared += table.apex_record_bytes + DNSKEY_HEADER_BYTES
        shared += table.apex_rrsig_bytes + key.field_bytes(CDS_DEPTH)
    digests = shared + DIGEST_BYTES * len(keyset.dnskey_signers)
    keys = shared + sum(key.key_bytes for key in keyset.dnskey_signers)
    yield "CDS", digests, digests
    yield "CDNSKEY", keys, keys


def _cds_size(tally: Tally, keyset: KeySet) -> tuple[float, float]:
    """About what CDS and CDNSKEY, with their RRSIGs, add to the zone's text and wire bytes."""
    text = wire = 0.0
    for key in keyset.dnskey_signers:
        signature = key.field_bytes(CDS_DEPTH)
        text += 2 * (tally.dnskey.text_bytes + tally.rrsigs.text_bytes / tally.signatures)
        text += 2 * DIGEST_BYTES + base64_bytes(key.key_bytes) + 2 * base64_bytes(signature)
        wire += 2 * (tally.dnskey.wire_bytes + tally.rrsigs.wire_bytes / tally.signatures)
        wire += DIGEST_BYTES + key.key_bytes + 2 * signature
    return text, wire
