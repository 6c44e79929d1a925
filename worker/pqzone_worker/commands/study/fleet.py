"""`pqzone fleet`: sizes, verdicts and advice for many zones at once."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from pqzone import wording
from pqzone.base import Denial
from pqzone.errors import InputError
from pqzone.export.blocks import NONE, outcome_words, shown
from pqzone.model.study import StudyOptions
from pqzone.reporting.fleet import Fleet, FleetZone, fleet_csv, fleet_totals
from pqzone_worker.commands.common import options as flags
from pqzone_worker.commands.common.model_flags import WHAT_IF_FLAGS, validated_flags
from pqzone_worker.commands.study import choices
from pqzone_worker.commands.study.report_text import print_notes
from pqzone_worker.fleet import FleetJob, judge_all
from pqzone_worker.terminal import Status, print_heading, print_table

MAX_FILES = 100_000
SHOWN_IN_THE_WAY = 5

Order = Literal["file", "zone", "records", "tcp"]
_SORT_KEYS: dict[Order, Callable[[FleetZone], Any]] = {
    "file": lambda zone: 0,  # The files are in order already.
    "zone": lambda zone: zone.origin or "",
    "records": lambda zone: -(zone.records or 0),
    "tcp": lambda zone: -sum(each.tcp_share.value for each in zone.sizes),
}


@WHAT_IF_FLAGS.add_to
def fleet(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Zone files, or folders that hold them.")
    ],
    algorithms: choices.Algorithms = None,
    preset: choices.Preset = None,
    denial: Annotated[
        Denial | None, Option(help="Default: the one that each zone is signed with, or nsec.")
    ] = None,
    keys: flags.KeysFlag = StudyOptions.model_fields["keys"].default,
    origin_from_name: Annotated[
        bool,
        Option(
            "--origin-from-name",
            help="Where a file does not name its zone, take the name from the file's: "
            "example.com, example.com.zone or db.example.com.",
        ),
    ] = False,
    allow_include: flags.AllowInclude = False,
    sort: Annotated[Order, Option(help="The order of the rows.")] = "file",
    as_json: flags.AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print a row for each zone.")] = False,
    **model_flags: Any,
) -> None:
    """Size and judge many zones, without signing any. One bad file stops no other.

    The exit status is 2 if any file was refused.
    """
    if as_json and as_csv:
        raise InputError("--json and --csv exclude each other.", "Give one.")
    what_if = WHAT_IF_FLAGS.build(WHAT_IF_FLAGS.given(model_flags))
    denial = denial or what_if.verdict_denial
    values = {
        "algorithms": choices.algorithm_ids(algorithms, preset),
        "denials": [denial] if denial else None,
        "baseline": what_if.baseline,
        "keys": keys,
    }
    options = validated_flags(StudyOptions, values)
    job = FleetJob.here(options, what_if, origin_from_name, allow_include)
    files, zones = _files(paths), []
    with Status() as status:
        for zone in judge_all(job, files):
            zones.append(zone)
            status.step(f"{len(zones):,} of {len(files):,} zones", len(zones) / len(files))
            if zone.problem:
                problem = zone.problem
                error = InputError(problem.cause, problem.remedy, file=zone.file, line=problem.line)
                status.say(str(error))
    zones.sort(key=_SORT_KEYS[sort])
    result = Fleet(zones=zones, totals=fleet_totals(zones))
    if as_json:
        print(result.model_dump_json(indent=2))
    elif as_csv:
        print(fleet_csv(zones), end="")
    else:
        _print_text(result, options.all_algorithms)
    raise Exit(2 if result.totals.refused else 0)


def _files(paths: list[Path]) -> list[str]:
    """Each file once, however often it is named."""
    found: dict[str, str] = {}
    for file in (each for path in paths for each in _files_under(path)):
        found.setdefault(os.path.realpath(file), str(file))
        if len(found) > MAX_FILES:
            raise InputError(f"There are more than {MAX_FILES:,} files.", "Take them in parts.")
    if not found:
        raise InputError("There is no file in these folders.", "Name zone files, or their folder.")
    return list(found.values())


def _files_under(path: Path) -> Iterator[Path]:
    """Hidden files are passed over. So are pipes in a folder, which could be waited on forever."""
    try:
        entries = sorted(path.iterdir())
    except OSError:  # It is a file, or else reading it will say what is wrong.
        yield path
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _files_under(entry)
        elif entry.is_file() or not entry.exists():
            yield entry


def _print_text(result: Fleet, algorithms: list[str]) -> None:
    totals = result.totals
    refused = f", {totals.refused:,} refused" * bool(totals.refused)
    print(f"{wording.counted(totals.zones, 'zone')}{refused}, {totals.records:,} records")
    print_heading("Each zone: the verdict, and the share of its queries that would need TCP")
    header = ["file", "zone", "records", "warnings", "signed with", *algorithms, "run today"]
    print_table(header, (_row(zone, algorithms) for zone in result.zones))
    print_notes(['~ is estimated. Nothing was timed, so no verdict is a plain "works".'])
    if not totals.algorithms:
        return
    print_heading("Each algorithm")
    print_table(
        ["algorithm", "fails in", "signatures", "all zones as text", "zones in its way"],
        (
            [
                each.algorithm,
                f"{each.fails:,} of {each.zones:,}",
                f"{each.signatures:,}",
                shown(each.text_bytes, wording.size),
                _first_few(each.in_the_way),
            ]
            for each in totals.algorithms
        ),
    )


def _row(zone: FleetZone, algorithms: list[str]) -> list[str]:
    if zone.problem or not zone.advice:
        return [zone.file, "refused", *[NONE] * (len(algorithms) + 4)]
    return [
        zone.file,
        zone.origin or NONE,
        f"{zone.records:,}",
        f"{zone.warning_count:,}",
        zone.signed_with or NONE,
        *(
            f"{outcome_words(verdict.outcome)}, {shown(size.tcp_share, wording.percent)}"
            for verdict, size in zip(zone.verdicts[: len(algorithms)], zone.sizes, strict=False)
        ),
        zone.advice.picks[0].algorithm,
    ]


def _first_few(files: list[str]) -> str:
    rest = len(files) - SHOWN_IN_THE_WAY
    return ", ".join(files[:SHOWN_IN_THE_WAY]) + f" and {rest:,} more" * (rest > 0) or NONE
