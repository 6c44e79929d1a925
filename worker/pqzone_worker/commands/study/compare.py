from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Exit, Option

from pqzone import catalogue, wording
from pqzone.errors import InputError, PqzoneError
from pqzone.model.report import Report
from pqzone.model.study import DEFAULT_ALGORITHMS, PlanSummary, StudyOptions
from pqzone.model.what_if import WhatIf
from pqzone.reporting.build import build_report
from pqzone_worker import host
from pqzone_worker.commands.common import options as flags
from pqzone_worker.commands.common.model_flags import LAB_FLAGS, WHAT_IF_FLAGS, validated_flags
from pqzone_worker.commands.common.reading import read_zone, sample_id
from pqzone_worker.commands.study.local_study import LocalStudy
from pqzone_worker.commands.study.report import (
    OUTPUT,
    CsvFlag,
    JsonFlag,
    MarkdownFlag,
    Output,
    ShowFlag,
)
from pqzone_worker.terminal import Status, print_json, print_paragraph

ASK_ABOVE_SECONDS = 3600
SERVER = "On a server"


def _list_option(*names: str, metavar: str, help: str) -> Any:
    return Option(*names, metavar=f"{metavar},{metavar}", help=help)


@LAB_FLAGS.add_to
@WHAT_IF_FLAGS.add_to
def compare(
    file: flags.ZoneFile,
    algorithms: Annotated[
        list[str] | None,
        _list_option(
            "-a",
            "--algorithm",
            metavar="ID",
            help=f"From `pqzone algorithms`. Default: {', '.join(DEFAULT_ALGORITHMS)}.",
        ),
    ] = None,
    preset: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=f"A set of algorithms: {', '.join(each.id for each in catalogue.presets())}.",
        ),
    ] = None,
    denials: Annotated[
        list[str] | None,
        _list_option("--denial", metavar="D", help="nsec (the default), nsec3, nsec3-optout."),
    ] = None,
    cpu_levels: Annotated[
        list[str] | None,
        _list_option(
            "--cpu-level", metavar="L", help="native (the default), x86-64-v2, -v3 or -v4."
        ),
    ] = None,
    rounds: Annotated[int, Option(metavar="N", help="How often each cell is measured.")] = 16,
    mode: Annotated[
        Literal["auto", "quick", "full"],
        Option(help="full signs the whole zone each round; quick scales up a random sample."),
    ] = "auto",
    budget: Annotated[
        float, Option(metavar="SECONDS", help="The time that auto and quick aim for.")
    ] = 25,
    seed: Annotated[
        int | None, Option(metavar="N", help="Repeats an earlier study's order and samples.")
    ] = None,
    origin: flags.Origin = None,
    allow_include: flags.AllowInclude = False,
    nsec3_salt: flags.Salt = "",
    nsec3_iterations: flags.Iterations = 0,
    keys: flags.KeysFlag = "ksk-zsk",
    threads: flags.Threads = None,
    lab: Annotated[bool, Option("--lab", help="Also time real queries on loopback.")] = False,
    plan_only: Annotated[
        bool, Option("--plan", help="Say how long the study would take, and stop.")
    ] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask before a study of hours.")] = False,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
    as_markdown: MarkdownFlag = False,
    show: ShowFlag = None,
    save: Annotated[
        str | None,
        Option(metavar="FILE", help="Keep the study, for `pqzone report`.", rich_help_panel=OUTPUT),
    ] = None,
    server: Annotated[
        str | None,
        Option(metavar="URL", help="Upload the zone and study it there.", rich_help_panel=SERVER),
    ] = None,
    token: Annotated[
        str | None,
        Option(metavar="T", envvar="PQZONE_TOKEN", help="To sign in.", rich_help_panel=SERVER),
    ] = None,
    **model_flags: Any,
) -> None:
    """Sign and validate a zone with several algorithms, size its responses, and judge each.

    Needs no service. Ctrl-C stops the study and reports the rounds that are done.
    """
    output = Output(as_json, as_csv, as_markdown, show)
    what_ifs, lab_options = WHAT_IF_FLAGS.given(model_flags), LAB_FLAGS.given(model_flags)
    what_if = WHAT_IF_FLAGS.build(what_ifs)
    values: dict[str, Any] = {
        "algorithms": _algorithms(algorithms, preset),
        "denials": flags.split_commas(denials),
        "cpu_levels": flags.split_commas(cpu_levels),
        "rounds": rounds,
        "mode": mode,
        "budget": budget,
        "baseline": what_if.baseline,
        "keys": keys,
        "nsec3_salt": nsec3_salt,
        "nsec3_iterations": nsec3_iterations,
        "threads": threads,
        "seed": seed,
    }
    if lab or lab_options:
        values["lab"] = LAB_FLAGS.build({"udp_size": what_ifs.get("udp_size")} | lab_options)
    options = validated_flags(StudyOptions, values)
    _check_together(options, what_if)
    if server and (allow_include or save):
        flag = "--save" if save else "--allow-include"
        raise InputError(f"{flag} works only without --server.", "Drop one of the two.")
    if save:
        flags.check_writable(save, file)

    with Status() as status:

        def approve(plan: PlanSummary) -> None:
            _approve(plan, status, plan_only=plan_only, as_json=as_json, ask=not yes)

        if server:
            from pqzone_worker.commands.study.remote_study import (
                RemoteStudy,  # httpx is slow to load
            )

            remote = RemoteStudy(server, token, status)
            report, interrupted = remote.run(file, origin, options, what_ifs, approve)
        else:
            host.require_levels(options.cpu_levels)
            study = LocalStudy(options, status, synthetic=sample_id(file) is not None)
            with read_zone(file, origin, allow_include, status) as zone:
                data, interrupted = study.run(zone, approve)
            if save:
                Path(save).write_text(data.model_dump_json())
            report = build_report(data, what_if)
    output.print(report)
    raise Exit(130 if interrupted else _exit_status(report))


def _algorithms(given: list[str] | None, preset: str | None) -> list[str] | None:
    ids = flags.split_commas(given)
    if preset is None:
        return ids
    presets = {each.id: each.algorithms for each in catalogue.presets()}
    if preset not in presets:
        raise InputError(f'There is no preset "{preset}".', f"Choose from: {', '.join(presets)}.")
    return [*presets[preset], *(ids or [])]


def _check_together(options: StudyOptions, what_if: WhatIf) -> None:
    """Refuses now what the report would refuse after the measuring."""
    flags.require_nsec3(options.denials, options.nsec3_salt, options.nsec3_iterations)
    for flag, judged, studied in (
        ("denial", what_if.verdict_denial, options.denials),
        ("cpu-level", what_if.verdict_cpu_level, options.cpu_levels),
    ):
        if judged and judged not in studied:
            raise InputError(f"--verdict-{flag} {judged} is not studied.", f"Add it to --{flag}.")


def _approve(
    plan: PlanSummary, status: Status, *, plan_only: bool, as_json: bool, ask: bool
) -> None:
    """Says how long the study will take, and raises Exit if it is not to start."""
    if plan_only:
        status.clear()
        if as_json:
            print_json(plan.model_dump(mode="json", exclude={"measurements"}))
        else:
            print_paragraph(plan.explanation)
        raise Exit(0)
    status.say(plan.explanation)
    seconds = plan.expected_seconds.value
    if ask and seconds > ASK_ABOVE_SECONDS:
        question = f"Start a study of about {wording.duration(seconds)}?"
        if not status.confirm(question):
            raise PqzoneError("Not started.", "--mode quick, or fewer --rounds, would be shorter.")


def _exit_status(report: Report) -> int:
    """1 if any run failed. An algorithm that fails its verdict is a result, not a failure."""
    lab_failed = any(
        each.measured is None and each.algorithm not in report.plan.size_only for each in report.lab
    )
    return int(report.progress.done < report.progress.total or lab_failed)
