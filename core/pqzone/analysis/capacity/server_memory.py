"""The resident memory of a name server that has loaded one zone.

Memory is taken to be a fixed amount, plus so much for each name, RRset, record and byte of data.
`bench/memory.py` measures the servers, checks these coefficients, and with `--fit` finds new ones.
"""

from typing import Literal, NamedTuple

from pqzone.analysis.sizes.keyset import KeySet
from pqzone.analysis.sizes.shape_table import RECORD_HEADER_BYTES, RRSIG_HEADER_BYTES, ShapeTable
from pqzone.analysis.sizes.signed_zone import ZoneSize
from pqzone.base import Figure
from pqzone.denials import DENIAL_KINDS
from pqzone.model.engine import ZoneSummary
from pqzone.model.study import Prepared

Server = Literal["Knot", "Knot's peak", "NSD", "BIND"]

TOLERANCE = 0.15
HASH_LABEL_BYTES = 33  # an NSEC3 owner's first label, with its length


class Contents(NamedTuple):
    """What a signed zone holds. The same fields give each server's bytes for one of each."""

    zones: float
    """Always 1, so that its coefficient is the server's own fixed memory."""
    names: float
    hashed_names: float
    rrsets: float
    records: float
    signed_rrsets: float
    rrsigs: float
    data_bytes: float
    """The RDATA, and each owner name once."""
    text_bytes: float


# Debian 12's Knot 3.2, NSD 4.6 and BIND 9.18, with their default settings, on two x86-64 cores.
BYTES_EACH: dict[Server, Contents] = {
    "Knot": Contents(8_930_000, 365, 470, 0, 36.6, 0, 0, 0.998, 0),
    "Knot's peak": Contents(9_170_000, 350, 293, 0, 1.36, 1.82, 28.7, 1.3, 0.762),
    "NSD": Contents(36_000_000, 405, 980, 0, 73, 13.3, 138, 1.02, 0),
    "BIND": Contents(37_200_000, 63.3, 0, 217, 0, 175, 2.79, 1.18, 0),
}


def server_memory(contents: Contents) -> dict[Server, Figure]:
    totals = {
        server: sum(count * each for count, each in zip(contents, bytes_each, strict=True))
        for server, bytes_each in BYTES_EACH.items()
    }
    totals["Knot's peak"] = max(totals["Knot's peak"], totals["Knot"])
    return {
        server: Figure(
            value=round(total),
            low=round(total * (1 - TOLERANCE)),
            high=round(total * (1 + TOLERANCE)),
            basis="estimated",
        )
        for server, total in totals.items()
    }


def zone_contents(
    summary: ZoneSummary, prepared: Prepared, keyset: KeySet, size: ZoneSize
) -> Contents:
    """The tally has the owner names of the signed RRsets. The others are taken to be as long."""
    tally, table = prepared.tally, ShapeTable.of(prepared)
    hashed = tally.chain_records if DENIAL_KINDS[prepared.shapes.denial].hashed else 0
    # Servers also keep the empty names between the apex and an owner. Each has a NODATA response.
    names = max(summary.names, table.class_counts["nodata"])
    signers = len(keyset.zone_signers)
    rrsigs, records = tally.signatures * signers, summary.records + tally.chain_records
    rrsig_header = RECORD_HEADER_BYTES + RRSIG_HEADER_BYTES + table.apex_bytes
    signed_owners = tally.rrsigs.wire_bytes - tally.signatures * rrsig_header
    hashed_owners = hashed * (HASH_LABEL_BYTES + table.apex_bytes)
    mean_owner = max(signed_owners - hashed_owners, 0) / max(tally.signatures - hashed, 1)
    repeated_owners = signed_owners * signers + (records - hashed - summary.names) * mean_owner
    headers = (records + rrsigs) * RECORD_HEADER_BYTES
    return Contents(
        zones=1,
        names=names,
        hashed_names=hashed,
        rrsets=summary.rrsets + tally.chain_records,
        records=records,
        signed_rrsets=tally.signatures,
        rrsigs=rrsigs,
        data_bytes=max(size.wire.value - repeated_owners - headers, 0),
        text_bytes=size.text.value,
    )
