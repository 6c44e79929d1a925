"""The resident memory of a name server that has loaded one zone.

Memory is taken to be a fixed amount, plus so much for each name, RRset, record and byte of data.
`bench/memory.py` measures the servers, checks these coefficients, and with `--fit` finds new ones.
"""

from typing import Literal, NamedTuple

from pqzone.analysis.sizes.keyset import KeySet
from pqzone.analysis.sizes.shape_table import RECORD_HEADER_BYTES, ShapeTable
from pqzone.analysis.sizes.signed_zone import ZoneSize, owner_names
from pqzone.base import Figure
from pqzone.model.engine import ZoneSummary
from pqzone.model.study import Prepared

Server = Literal["Knot", "Knot's peak", "NSD", "BIND"]

TOLERANCE = 0.15


class Contents(NamedTuple):
    """What a signed zone holds. The same fields give each server's bytes for one of each."""

    zones: float
    """Always 1, so that its coefficient is the server's own fixed memory."""
    names: float
    hashed_names: float
    unsigned_rrsets: float
    """The delegations' NS RRsets, and glue."""
    records: float
    signed_rrsets: float
    rrsigs: float
    data_bytes: float
    """The RDATA, and each owner name once."""
    text_bytes: float


# Debian 12's Knot 3.2, NSD 4.6 and BIND 9.18, with their default settings, on two x86-64 cores.
BYTES_EACH: dict[Server, Contents] = {
    "Knot": Contents(9_080_000, 364, 499, 116, 1.62, 0, 19.7, 1, 0),
    "Knot's peak": Contents(9_230_000, 339, 284, 6.09, 2.43, 0, 22.5, 1.1, 0.911),
    "NSD": Contents(36_000_000, 401, 974, 80.9, 43.7, 47.5, 138, 1.02, 0),
    "BIND": Contents(37_300_000, 62.3, 0, 203, 4.56, 385, 1.27, 1.18, 0),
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
    # Servers also keep the empty names between the apex and an owner. Each has a NODATA response.
    names = max(summary.names, table.class_counts["nodata"])
    signers = len(keyset.zone_signers)
    rrsigs, records = tally.signatures * signers, summary.records + tally.chain_records
    signed_owners, hashed, mean_owner = owner_names(prepared)
    repeated_owners = signed_owners * signers + (records - hashed - summary.names) * mean_owner
    headers = (records + rrsigs) * RECORD_HEADER_BYTES
    return Contents(
        zones=1,
        names=names,
        hashed_names=hashed,
        unsigned_rrsets=max(summary.rrsets + tally.chain_records - tally.signatures, 0),
        records=records,
        signed_rrsets=tally.signatures,
        rrsigs=rrsigs,
        data_bytes=max(size.wire.value - repeated_owners - headers, 0),
        text_bytes=size.text.value,
    )
