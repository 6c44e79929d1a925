"""A report's summary as Markdown, to paste into a ticket or a mail."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from pqzone import wording
from pqzone.analysis.advice.checks import ROLLOVER_NAMES
from pqzone.base import Figure
from pqzone.model.fit import ClassFit
from pqzone.model.report import Report
from pqzone.model.timing import Timing
from pqzone.wording import DENIAL_LABELS

NONE = "–"


def to_markdown(report: Report) -> str:
    sections = (_opening, _verdicts, _times, _sizes, _fit, _rollovers, _traffic, _lab, _method)
    return "\n\n".join(block for section in sections for block in section(report)) + "\n"


def _escaped(text: str) -> str:
    """Names and errors stay text: no markup, link, HTML or table cell can start in them."""
    return re.sub(r"([\\`*_\[\]<>|&~#!])", r"\\\1", " ".join(text.split()))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([_escaped(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {_escaped(sentence)}" for sentence in sentences)


def _labels(report: Report) -> dict[str, str]:
    """With a warning's first words, since a table may be pasted on its own."""
    notes = {"below-category": " (below its category)", "withdrawn": " (withdrawn)"}
    return {each.id: each.label + notes.get(each.status, "") for each in report.algorithms}


def _shown(figure: Figure | None, form: Callable[[float], str]) -> str:
    return form(figure.value) if figure else NONE


def _opening(report: Report) -> Iterator[str]:
    zone, progress = report.zone, report.progress
    name = "the root zone" if zone.origin == "." else _escaped(zone.origin)
    yield f"# Post-quantum signatures for {name}"
    facts = (
        f"{'A synthetic zone of ' if report.synthetic else ''}{zone.records:,} records, with "
        f"{wording.counted(zone.delegations, 'delegation')}; {wording.size(zone.text_bytes)} of "
        "text unsigned."
    )
    if report.started_at:
        facts += f" Studied on {report.started_at:%Y-%m-%d}."
    if not progress.finished:
        facts += f" **Still running: {progress.done:,} of {progress.total:,} measurements.**"
    yield facts
    for notice in report.notices:
        yield f"> {_escaped(notice.message)} {_escaped(notice.remedy)}"


def _verdicts(report: Report) -> Iterator[str]:
    labels = _labels(report)
    yield "## Verdicts"
    yield "\n".join(
        f"- **{_escaped(labels[each.algorithm])}: {each.outcome.replace('-', ' ')}.** "
        + (f"{wording.costs(each.costs)} " if each.outcome == "works-with-costs" else "")
        + _escaped(" ".join(each.reasons))
        for each in report.verdicts
    )
    yield _escaped(" ".join(report.assumptions.verdicts))


def _times(report: Report) -> Iterator[str]:
    def time(seconds: Figure | None, ratio: Figure | None, timing: Timing | None) -> list[str]:
        doubt = ", inconclusive" if timing and timing.comparison == "inconclusive" else ""
        return [
            wording.ratio_with_interval(ratio) + doubt if ratio else NONE,
            wording.seconds_with_interval(seconds) if seconds else NONE,
        ]

    labels = _labels(report)
    baseline = labels[report.what_if.baseline or report.plan.baseline]
    yield "## Time"
    yield f"Ratios are to {_escaped(baseline)}; above 1 is slower. 95% intervals are in brackets."
    yield _table(
        ["Algorithm", "Denial", "CPU level", "Signing", "", "Validation", "", "Rounds", "Basis"],
        (
            [
                labels[cell.algorithm],
                DENIAL_LABELS[cell.denial],
                cell.cpu_level + (" (capped)" if cell.capped else ""),
                *time(cell.sign_seconds, cell.sign_ratio, cell.sign),
                *time(cell.verify_seconds, cell.verify_ratio, cell.verify),
                str(cell.rounds),
                cell.sign.basis if cell.sign else cell.state,
            ]
            for cell in report.cells
        ),
    )
    reasons = [f"{labels[cell.algorithm]}: {cell.reason}" for cell in report.cells if cell.reason]
    if reasons:
        yield _bullets(dict.fromkeys(reasons))


def _sizes(report: Report) -> Iterator[str]:
    labels = _labels(report)
    cells = [cell for cell in report.cells if cell.cpu_level == report.what_if.verdict_cpu_level]
    yield "## Zone size"
    yield _table(
        ["Algorithm", "Denial", "Signatures", "Text", "× unsigned", "Wire", "× unsigned", "Basis"],
        (
            [
                labels[cell.algorithm],
                DENIAL_LABELS[cell.denial],
                f"{cell.signatures:,}" if cell.signatures else NONE,
                _shown(cell.text_bytes, wording.size),
                _shown(cell.text_growth, wording.times),
                _shown(cell.wire_bytes, wording.size),
                _shown(cell.wire_growth, wording.times),
                cell.text_bytes.basis if cell.text_bytes else NONE,
            ]
            for cell in cells
        ),
    )


def _fit(report: Report) -> Iterator[str]:
    def over(fit: ClassFit) -> str:
        unsendable = f", {fit.unsendable:,} unsendable" if fit.unsendable else ""
        return f"{fit.tcp:,} of {fit.count:,}{unsendable}" if fit.count else NONE

    if not report.fit:
        return
    labels = _labels(report)
    yield f"## Responses that need TCP at {report.what_if.udp_size:,} bytes"
    yield _table(
        ["Algorithm", "Denial", *report.fit[0].classes, "Basis"],
        (
            [labels[f.algorithm], DENIAL_LABELS[f.denial], *map(over, f.classes.values()), f.basis]
            for f in report.fit
        ),
    )
    yield "The largest signature, in bytes, at which responses other than DNSKEY fit:"
    yield _table(
        ["Denial", "All", "99%", "95%", "Basis"],
        (
            [
                DENIAL_LABELS[b.denial],
                *(f"{n:,}" if n else "none" for n in (b.all_bytes, b.p99_bytes, b.p95_bytes)),
                b.basis,
            ]
            for b in report.budgets
        ),
    )


def _rollovers(report: Report) -> Iterator[str]:
    labels, rows = _labels(report), []
    for rollover in report.rollovers:
        if rollover.denial == report.what_if.verdict_denial:
            stage = rollover.stages[rollover.worst_stage]
            counts, dnskey = stage.responses, stage.apex[0]
            rows.append(
                [
                    labels[rollover.algorithm],
                    ROLLOVER_NAMES[rollover.kind].split()[1],
                    stage.name,
                    f"{dnskey.bytes:,} bytes, {dnskey.fit}",
                    f"{counts.tcp + counts.unsendable:,} of {counts.count:,}",
                    stage.basis,
                    f"{wording.size(stage.text_bytes)}, {stage.size_basis}",
                ]
            )
    if rows:
        yield "## The worst stage of each rollover"
        header = ["Algorithm", "Rollover", "Stage", "DNSKEY", "Over the limit", "Basis", "Zone"]
        yield _table(header, rows)


def _traffic(report: Report) -> Iterator[str]:
    if not report.traffic:
        return
    labels = _labels(report)
    yield "## Traffic (estimated)"
    yield _table(
        ["Algorithm", "Denial", "Queries over TCP", "Bytes a query", "Amplification"],
        (
            [
                labels[each.algorithm],
                DENIAL_LABELS[each.denial],
                wording.percent(each.tcp_share.value),
                f"{each.bytes_per_query.value:,.0f}",
                wording.times(each.amplification.value),
            ]
            for each in report.traffic
        ),
    )


def _lab(report: Report) -> Iterator[str]:
    if not report.lab:
        return
    labels, rows = _labels(report), []
    for entry in report.lab:
        if entry.measured is None:
            rows.append([labels[entry.algorithm], NONE, entry.reason or NONE, NONE])
            continue
        for method, seen in entry.measured.deliveries.items():
            costs = [
                f"{each.milliseconds:,.1f} ms, {wording.counted(each.round_trips, 'round trip')}"
                for each in (seen, entry.calculated[method])
            ]
            rows.append([labels[entry.algorithm], method, *costs])
    yield "## Lab"
    yield _table(["Algorithm", "Delivery", "Measured", "Calculated"], rows)


def _method(report: Report) -> Iterator[str]:
    notes = report.assumptions
    machines = dict.fromkeys(
        f"{each.cpu_model}, {wording.counted(each.threads, 'thread')}, {each.os}; pqzone "
        f"{each.engine} built with {each.compiler}; liboqs {each.liboqs}; OpenSSL {each.openssl}."
        for each in report.machines
    )
    yield "## Machine and assumptions"
    yield _bullets([*machines, *notes.timing, *notes.sizes, *notes.fit, *notes.traffic])
