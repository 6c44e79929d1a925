"""The first screen of a report in the terminal: verdicts, times, sizes and fit."""

from collections.abc import Callable, Iterable
from itertools import groupby

from pqzone import wording
from pqzone.base import Figure
from pqzone.model.fit import FitCounts, ZoneFit
from pqzone.model.report import Report
from pqzone.model.timing import Cell, Timing
from pqzone_worker import host
from pqzone_worker.terminal import print_heading, print_paragraph, print_table, styled, zone_name

OUTCOMES = {
    "works": ("works", "green"),
    "works-with-costs": ("works with costs", "yellow"),
    "fails": ("fails", "red"),
}
FIT_LEGEND = (
    "whole: fits UDP. trimmed: fits without optional records. TCP: the resolver must ask again. "
    "unsendable: over 65,535 bytes."
)


def print_summary(report: Report) -> None:
    zone = report.zone
    print(styled(f"Study of {zone_name(zone.origin)}{' (synthetic)' * report.synthetic}", "bold"))
    print_paragraph(
        f"{zone.records:,} records, {zone.delegations:,} delegations, "
        f"{wording.size(zone.text_bytes)} unsigned.",
        "  ",
    )
    _print_verdicts(report)
    _print_times(report)
    _print_sizes(report)
    if report.notices:
        print_heading("Take care")
    for notice in report.notices:
        print_paragraph(f"{notice.message} {notice.remedy}", "  - ")


def shown(figure: Figure | None, word: Callable[[float], str]) -> str:
    """A figure's value, marked ~ if it is an estimate."""
    return "-" if figure is None else about(figure.basis) + word(figure.value)


def about(basis: str) -> str:
    return "~" if basis == "estimated" else ""


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print_paragraph(note, "  - ")


def print_classes(fit: ZoneFit) -> None:
    def counts(of: FitCounts) -> list[str]:
        return [f"{n:,}" for n in (of.count, of.whole, of.trimmed, of.tcp, of.unsendable)]

    rows = [
        [
            name,
            *counts(each),
            *(f"{size:,}" for size in (each.min_bytes, each.median_bytes, each.max_bytes)),
            each.basis,
        ]
        for name, each in fit.classes.items()
        if each.count
    ]
    header = ["class", "count", "whole", "trimmed", "TCP", "unsendable", "min", "median", "max"]
    print_table([*header, "basis"], [*rows, ["all", *counts(fit.total), "", "", "", fit.basis]])


def _print_verdicts(report: Report) -> None:
    labels = {algorithm.id: algorithm.label for algorithm in report.algorithms}
    for (denial, level), verdicts in groupby(report.verdicts, lambda v: (v.denial, v.cpu_level)):
        print_heading(f"Verdicts under {wording.DENIAL_LABELS[denial]}, CPU level {level}")
        for verdict in verdicts:
            warning = f" ({verdict.warning})" if verdict.warning else ""
            print(f"  {labels[verdict.algorithm]}{warning}: {styled(*OUTCOMES[verdict.outcome])}")
            if verdict.outcome == "works-with-costs":
                print_paragraph(wording.costs(verdict.costs), "    - ")
            for reason in verdict.reasons:
                print_paragraph(reason, "    - ")


def _print_times(report: Report) -> None:
    plan = report.plan
    basis = "measured" if plan.mode == "full" else "estimated from samples"
    ratio = f"÷ {report.what_if.baseline}"
    unsure = False
    for denial in plan.denials:
        for level in plan.cpu_levels:
            cells = [c for c in report.cells if (c.denial, c.cpu_level) == (denial, level)]
            capped = " (a cap)" if any(cell.capped for cell in cells) else ""
            name = wording.DENIAL_LABELS[denial]
            print_heading(f"Times under {name}, CPU level {level}{capped}: {basis}")
            rows = [_time_row(cell) for cell in cells]
            unsure |= any(text.endswith("?") for row in rows for text in row)
            print_table(["algorithm", "signing", ratio, "validation", ratio, "rounds"], rows)
    print()
    print_notes(
        [
            "In brackets: the 95% interval. Ratios are paired by round; above 1 is slower."
            + (" ? is inconclusive: it cannot be told from the baseline." if unsure else ""),
            *dict.fromkeys(f"{c.algorithm}: {c.reason}" for c in report.cells if c.reason),
            *dict.fromkeys(host.describe(each.model_dump()) for each in report.machines),
        ]
    )


def _time_row(cell: Cell) -> list[str]:
    def pair(seconds: Figure | None, ratio: Figure | None, timing: Timing | None) -> list[str]:
        mark = " ?" if timing and timing.comparison == "inconclusive" else ""
        return [
            wording.seconds_with_interval(seconds) if seconds else "-",
            wording.ratio_with_interval(ratio) + mark if ratio else "-",
        ]

    return [
        cell.algorithm,
        *pair(cell.sign_seconds, cell.sign_ratio, cell.sign),
        *pair(cell.verify_seconds, cell.verify_ratio, cell.verify),
        str(cell.rounds) if cell.rounds else cell.state,
    ]


def _print_sizes(report: Report) -> None:
    cells = {(cell.algorithm, cell.denial): cell for cell in report.cells}
    traffic = {(each.algorithm, each.denial): each.tcp_share for each in report.traffic}
    header = ["algorithm", "signatures", "as text", "growth", "on the wire", "growth"]
    for denial in report.plan.denials:
        rows = []
        for fit in (each for each in report.fit if each.denial == denial):
            cell = cells[fit.algorithm, denial]
            over = (fit.total.tcp + fit.total.unsendable) / fit.total.count
            rows.append(
                [
                    fit.algorithm,
                    f"{cell.signatures:,}",
                    shown(cell.text_bytes, wording.size),
                    shown(cell.text_growth, wording.times),
                    shown(cell.wire_bytes, wording.size),
                    shown(cell.wire_growth, wording.times),
                    about(fit.basis) + wording.percent(over),
                    shown(traffic.get((fit.algorithm, denial)), wording.percent),
                ]
            )
        print_heading(f"Zone size and UDP fit under {wording.DENIAL_LABELS[denial]}")
        print_table([*header, "over UDP", "TCP queries"], rows)
    print()
    mix = f' under the "{report.traffic_mix.preset}" traffic mix' if report.traffic_mix else ""
    edited = ", as edited" if report.traffic_mix and report.traffic_mix.edited else ""
    print_notes(
        [
            "~ is estimated; the rest is computed or measured. Growth is over the unsigned zone.",
            f"Over UDP: the zone's responses that cannot be cut to {report.what_if.udp_size:,} "
            f"bytes. TCP queries: the same as a share of queries{mix}{edited}.",
        ]
    )
