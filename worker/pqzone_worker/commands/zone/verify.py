from typing import Annotated, Any

from typer import Exit, Option

from pqzone import catalogue, wording
from pqzone_worker import host
from pqzone_worker.commands.common import options as flags
from pqzone_worker.commands.common.reading import read_zone
from pqzone_worker.terminal import Status, print_facts, print_json, printable, styled, zone_name

SHOWN_ERRORS = 20


def verify(
    file: flags.ZoneFile,
    at: Annotated[
        str | None, Option(metavar="TIME", help=f"Validate as of then. {flags.TIME_HELP}")
    ] = None,
    origin: flags.Origin = None,
    allow_include: flags.AllowInclude = False,
    number: flags.Numbers = None,
    cpu_level: flags.Level = "native",
    threads: flags.Threads = None,
    as_json: flags.AsJson = False,
) -> None:
    """Validate a signed zone from any signer: every signature, and the denial chain.

    The zone's own DNSKEY records are taken on trust. Exits with 1 if the zone is bogus.
    """
    numbers = catalogue.parse_numbers(number or [])
    timing = host.timing_flags(cpu_level, threads)
    arguments = timing if at is None else [*timing, "--at", flags.unix_time("--at", at)]
    with (
        Status() as status,
        read_zone(
            file, origin, allow_include, status, keep_dnssec=True, engine_flags=timing
        ) as zone,
    ):
        summary = zone.summary
        used = {key.number for key in summary.signed.keys} if summary.signed else set()
        schemes = host.validation_schemes(used, numbers)
        for unknown in sorted(used - set(map(host.scheme_number, schemes))):
            status.say(
                f"warning: nothing here validates algorithm {unknown}. If it is one that "
                f"`pqzone algorithms` lists under another number, add --number {unknown}=ID."
            )
        status.step("Validating")
        result = zone.run("verify", *arguments, schemes=schemes, watch=status.watch)
    result["origin"] = summary.origin
    result["read_seconds"] = summary.read_seconds
    result["peak_rss_bytes"] = max(result["peak_rss_bytes"], summary.peak_rss_bytes)
    if as_json:
        print_json(result)
    else:
        _print_result(result)
    if not result["valid"]:
        raise Exit(1)


def _print_result(result: dict[str, Any]) -> None:
    shown = result["errors"][:SHOWN_ERRORS]
    for error in shown:
        print(printable(f"{error['owner']} {error['type']}: {error['reason']}"))
    if rest := result["error_count"] - len(shown):
        print(f"... and {rest:,} more; --json lists up to 1,000.")
    outcome = styled("Valid", "green") if result["valid"] else styled("Bogus", "red")
    print(f"{outcome}: {zone_name(result['origin'])}")
    print_facts(
        [
            ("errors", f"{result['error_count']:,}"),
            ("signatures", f"{result['signatures']:,}"),
            ("denial", wording.DENIAL_LABELS.get(result["denial"], "none")),
            ("validation", f"{wording.duration(result['seconds'])}, measured once"),
            ("reading", wording.duration(result["read_seconds"])),
            ("machine", host.describe(result["machine"])),
        ]
    )
