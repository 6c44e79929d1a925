import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from pqzone import catalogue, wording
from pqzone.analysis.fit import query_fits, zone_fit
from pqzone.errors import InputError, PqzoneError
from pqzone.model.fit import QueryFit, ZoneFit
from pqzone.model.shapes import QueryShapes
from pqzone_worker import study
from pqzone_worker.cache import Cache
from pqzone_worker.commands import options as flags
from pqzone_worker.commands.reading import display_name, read_zone, say_standing
from pqzone_worker.commands.report_text import FIT_LEGEND, print_classes
from pqzone_worker.terminal import (
    Status,
    print_heading,
    print_json,
    print_paragraph,
    print_table,
    printable,
    styled,
)
from pqzone_worker.zones import STANDARD_INPUT, Signing, Zone


def responses(
    file: flags.ZoneFile,
    algorithm: flags.AlgorithmFlag,
    queries: Annotated[
        str | None,
        Option(metavar="FILE", help="Size only these `name type` lines; - is standard input."),
    ] = None,
    udp_size: flags.UdpSize = 1232,
    cookies: Annotated[bool, Option("--cookies", help="Add a DNS cookie, 28 bytes.")] = False,
    origin: flags.Origin = None,
    allow_include: flags.AllowInclude = False,
    denial: flags.DenialFlag = "nsec",
    nsec3_salt: flags.Salt = "",
    nsec3_iterations: flags.Iterations = 0,
    keys: flags.KeysFlag = "ksk-zsk",
    as_json: flags.AsJson = False,
) -> None:
    """Size every response that a zone can give, and count those that still fit UDP.

    Nothing is signed, so this works for size-only and custom: algorithms too.
    """
    entry = catalogue.find(algorithm)
    signing = flags.signing_from(denial, keys, nsec3_salt, nsec3_iterations)
    asked = None if queries is None else _read_queries(queries, file)
    with Status() as status, read_zone(file, origin, allow_include, status) as zone:
        say_standing(algorithm, status)
        status.step("Sizing responses")
        signatures = study.tally(zone, signing, status.watch).signatures
        if queries is not None and asked is not None:
            shapes = _query_shapes(zone, signing, asked, queries, status)
            questions = [(s.examples[0].name, s.examples[0].type) for s in shapes.shapes]
            fits = query_fits(
                shapes,
                questions,
                entry.id,
                keys=keys,
                udp_size=udp_size,
                cookies=cookies,
                zone_signatures=signatures,
            )
            status.clear()
            _print_queries(fits, as_json)
            return
        prepared = study.prepare(zone, signing, status.watch)
    fit = zone_fit(
        prepared.shapes, entry.id, udp_size=udp_size, cookies=cookies, zone_signatures=signatures
    )
    if as_json:
        print_json({**fit.model_dump(mode="json"), "warning": entry.warning})
    else:
        _print_zone(zone.summary.origin, fit)


def _read_queries(queries: str, file: str) -> bytes:
    if queries == file == STANDARD_INPUT:
        raise InputError("The zone and the queries cannot share standard input.", "Name a file.")
    try:
        return sys.stdin.buffer.read() if queries == STANDARD_INPUT else Path(queries).read_bytes()
    except OSError as error:
        remedy = "Give a file of `name type` lines."
        raise InputError(f"{error.strerror}.", remedy, file=queries) from None


def _query_shapes(
    zone: Zone, signing: Signing, asked: bytes, name: str, status: Status
) -> QueryShapes:
    """Through a copy, since the engine must not wait on a pipe while it holds the host's lock."""
    with Cache().scratch() as folder:
        path = folder / "queries"
        path.write_bytes(asked)
        try:
            return study.query_shapes(zone, signing, path, status.watch)
        except PqzoneError as error:
            if error.file == str(path):
                error.file = display_name(name)
            raise


def _print_queries(fits: list[QueryFit], as_json: bool) -> None:
    if as_json:
        print_json([fit.model_dump(mode="json") for fit in fits])
        return
    print_table(
        ["name", "type", "class", "bytes", "required", "fit", "basis"],
        [
            [
                each.name,
                each.type,
                each.response_class,
                f"{each.bytes:,}",
                f"{each.required_bytes:,}",
                each.fit,
                each.basis,
            ]
            for each in fits
        ],
    )


def _print_zone(origin: str, fit: ZoneFit) -> None:
    label, denial = catalogue.find(fit.algorithm).label, wording.DENIAL_LABELS[fit.denial]
    title = (
        f"Responses of {origin} with {label} and {denial}, against {fit.udp_size:,} bytes of UDP"
    )
    print(styled(title, "bold"))
    print_classes(fit)
    print()
    print_paragraph(FIT_LEGEND)
    print_heading("The largest of each class, and how to see it while `pqzone lab serve` runs")
    for name, sized in fit.classes.items():
        for largest in sized.largest[:1]:
            print(f"  {name}: {largest.bytes:,} bytes, {largest.fit}")
            print(f"    {printable(largest.dig)}")
