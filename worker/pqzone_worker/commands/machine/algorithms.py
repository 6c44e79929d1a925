from typing import Annotated

from typer import Argument

from pqzone import catalogue
from pqzone.catalogue.algorithm import AlgorithmListing
from pqzone_worker import host
from pqzone_worker.commands.common.options import AsJson
from pqzone_worker.terminal import (
    print_facts,
    print_heading,
    print_json,
    print_paragraph,
    print_table,
)


def algorithms(
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]...", help="Show only these, in full.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the algorithms, with their sizes and security standing."""
    runnable = host.runnable_ids()
    chosen = ids or [algorithm.id for algorithm in catalogue.algorithms()]
    listings = [catalogue.listing(algorithm_id, runnable) for algorithm_id in chosen]
    if as_json:
        print_json([listing.model_dump(mode="json") for listing in listings])
    elif ids:
        for listing in listings:
            _print_in_full(listing)
    else:
        _print_overview(listings)


def _print_overview(listings: list[AlgorithmListing]) -> None:
    rows = [
        [
            each.id,
            f"{each.number}{' ' if each.iana_number else '*'}",
            f"{each.public_key_bytes:,}",
            f"{'~' if each.variable_length else ''}{each.signature_bytes:,}",
            str(each.category or "-"),
            "yes" if each.runnable else "size-only",
            each.warning or each.status,
        ]
        for each in listings
    ]
    print_table(["id", "number", "key", "signature", "NIST", "runs here", "standing"], rows)
    print()
    print_paragraph(
        "Sizes are in bytes; ~ marks a length that varies. NIST is the claimed security category. "
        "* marks a number that only testbeds use. Under MTL only SOA and DNSKEY carry the "
        "signature shown; the other RRsets get a few hundred bytes."
    )
    print_paragraph(
        "`pqzone algorithms ID` says more, such as how to enable one that is size-only. "
        "custom:KEYBYTES:SIGBYTES sizes any other scheme."
    )


def _print_in_full(listing: AlgorithmListing) -> None:
    signature = f"{listing.signature_bytes:,} bytes"
    if length := listing.variable_length:
        signature += f" padded; {length.low_bytes:,} to {length.high_bytes:,} seen"
    if listing.mtl:
        signature += " for the ladder, which only SOA and DNSKEY carry"
    assigned = "IANA" if listing.iana_number else "testbeds only"
    checked = f" (as of {listing.standing_date})" if listing.standing_date else ""
    print_heading(f"{listing.label} ({listing.id})")
    facts = [
        ("warning", listing.warning),
        ("number", listing.number and f"{listing.number} ({assigned})"),
        ("public key", f"{listing.public_key_bytes:,} bytes"),
        ("signature", signature),
        ("NIST category", listing.category and f"{listing.category}, claimed"),
        ("version", listing.version),
        ("standing", listing.standing + checked),
        ("source", listing.source),
        ("runs here", listing.reason or "yes"),
    ]
    print_facts((name, str(value)) for name, value in facts if value)
