import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from pqzone import catalogue, wording
from pqzone.analysis.sizes.fit import POINTER_REACH_BYTES, query_fits, zone_fit
from pqzone.errors import InputError
from pqzone.model.fit import QueryFit, ZoneFit
from pqzone_worker import study
from pqzone_worker.cache import Cache
from pqzone_worker.commands.common import options as flags
from pqzone_worker.commands.common.reading import display_name, read_zone, say_standing
from pqzone_worker.commands.study.report_text import FIT_LEGEND, print_classes
from pqzone_worker.engine import Watch, file_called
from pqzone_worker.terminal import (
    Status,
    print_heading,
    print_json,
    print_paragraph,
    print_table,
    printable,
    styled,
    zone_name,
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
    asked = _read_queries(queries, file) if queries else b""
    with Status() as status, read_zone(file, origin, allow_include, status) as zone:
        say_standing(algorithm, status)
        status.step("Sizing responses")
        sizing = _Sizing(zone, signing, entry.id, udp_size, cookies, status.watch)
        result = sizing.of_queries(asked, display_name(queries)) if queries else sizing.of_zone()
    if isinstance(result, list):
        _print_queries(result, as_json)
    elif as_json:
        print_json({**result.model_dump(mode="json"), "warning": entry.warning})
    else:
        _print_zone(zone.summary.origin, result)


@dataclass(frozen=True)
class _Sizing:
    zone: Zone
    signing: Signing
    algorithm: str
    udp_size: int
    cookies: bool
    watch: Watch

    def of_zone(self) -> ZoneFit:
        shapes = study.prepare(self.zone, self.signing, self.watch).shapes
        fit = zone_fit(shapes, self.algorithm, **self._conditions())
        if all((each.max_bytes or 0) <= POINTER_REACH_BYTES for each in fit.classes.values()):
            return fit
        shapes = study.tailored_shapes(self.zone, self.signing, self.algorithm, self.watch)
        return zone_fit(shapes, self.algorithm, tailored=True, **self._conditions())

    def of_queries(self, asked: bytes, name: str) -> list[QueryFit]:
        # Through a copy, since the engine must not wait on a pipe while it holds the host's lock.
        with Cache().scratch() as folder:
            path = folder / "queries"
            path.write_bytes(asked)
            with file_called(name, str(path)):
                found = study.query_shapes(
                    self.zone, self.signing, self.algorithm, path, self.watch
                )
        questions = [(shape.examples[0].name, shape.examples[0].type) for shape in found.shapes]
        return query_fits(
            found,
            questions,
            self.algorithm,
            keys=self.signing.keys,
            tailored=True,
            **self._conditions(),
        )

    def _conditions(self) -> dict[str, Any]:
        signatures = study.tally(self.zone, self.signing, self.watch).signatures
        return {"udp_size": self.udp_size, "cookies": self.cookies, "zone_signatures": signatures}


def _read_queries(queries: str, file: str) -> bytes:
    if queries == file == STANDARD_INPUT:
        raise InputError("The zone and the queries cannot share standard input.", "Name a file.")
    try:
        return sys.stdin.buffer.read() if queries == STANDARD_INPUT else Path(queries).read_bytes()
    except OSError as error:
        remedy = "Give a file of `name type` lines."
        raise InputError(f"{error.strerror}.", remedy, file=queries) from None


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
    print(styled(f"Responses of {zone_name(origin)} with {label} and {denial}", "bold"))
    print_classes(fit)
    print()
    print_paragraph(f"Sizes are in bytes, and the UDP limit is {fit.udp_size:,}. {FIT_LEGEND}")
    print_heading("The largest of each class, and how to see it while `pqzone lab serve` runs")
    for name, sized in fit.classes.items():
        for largest in sized.largest[:1]:
            print(f"  {name}: {largest.bytes:,} bytes, {largest.fit}")
            print(f"    {printable(largest.dig)}")
