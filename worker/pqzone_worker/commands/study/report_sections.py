"""The sections of a report that `--show` adds in the terminal."""

import math
from collections.abc import Callable, Sequence

from pqzone import wording
from pqzone.model.fit import BudgetLimits
from pqzone.model.lab import LabDelivery
from pqzone.model.outlook import Delivery, DeliveryMethod, Exchange
from pqzone.model.report import Report
from pqzone.model.timing import Timing
from pqzone_worker.commands.study.report_text import (
    FIT_LEGEND,
    about,
    print_classes,
    print_notes,
    shown,
)
from pqzone_worker.terminal import print_heading, print_paragraph, print_table

METHODS: tuple[DeliveryMethod, ...] = ("udp-tcp", "tcp-open", "arrf-sequential", "arrf-parallel")
CELL = ["algorithm", "denial", "CPU level"]


def _section(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str] = ()
) -> None:
    if not rows:
        return
    print_heading(title)
    print_table(header, rows)
    if notes:
        print()
        print_notes(notes)


def _limits(report: Report) -> None:
    for verdict in report.verdicts:
        print_heading(f"Limits for {verdict.algorithm}")
        for check in verdict.checks:
            basis = f" ({check.basis})" if check.basis else ""
            print_paragraph(f"{check.label}{basis}: {check.text}", f"  {check.result:<11}")
    print()
    print_notes(report.assumptions.verdicts)


def _fit(report: Report) -> None:
    for fit in report.fit:
        print_heading(f"Responses with {fit.algorithm} under {wording.DENIAL_LABELS[fit.denial]}")
        print_classes(fit)
    print()
    print_notes([FIT_LEGEND, *report.assumptions.fit])


def _budget(report: Report) -> None:
    def limits(of: BudgetLimits) -> list[str]:
        sizes = (of.all_bytes, of.p99_bytes, of.p95_bytes)
        return ["-" if size is None else f"{size:,}" for size in sizes]

    rows = [
        [budget.denial, name, *limits(each), budget.basis]
        for budget in report.budgets
        for name, each in [("all", budget), *budget.classes.items()]
    ]
    title = f"The largest signature, in bytes, at which responses fit {report.what_if.udp_size:,}"
    header = ["denial", "class", "all fit", "99% fit", "95% fit", "basis"]
    _section(title, header, rows, report.assumptions.budget)


def _rollovers(report: Report) -> None:
    rows = [
        [
            rollover.algorithm,
            rollover.denial,
            rollover.kind,
            stage.name + (" (worst)" if index == rollover.worst_stage else ""),
            str(stage.dnskeys),
            f"{about(stage.basis)}{dnskey.bytes:,}",
            dnskey.fit,
            f"~{wording.percent(stage.tcp_share)}",
            about(stage.basis) + wording.size(stage.text_bytes),
        ]
        for rollover in report.rollovers
        for index, stage in enumerate(rollover.stages)
        for dnskey in stage.apex
        if dnskey.type == "DNSKEY"
    ]
    header = ["algorithm", "denial", "rollover", "stage", "keys", "DNSKEY", "fit", "TCP", "zone"]
    _section("Rollovers", header, rows, report.assumptions.rollovers)


def _traffic(report: Report) -> None:
    rows = [
        [
            each.algorithm,
            each.denial,
            shown(each.tcp_share, wording.percent),
            shown(each.bytes_per_query, wording.size),
            shown(each.amplification, wording.times),
            shown(each.max_amplification, wording.times),
            shown(each.server_cpu, wording.times),
        ]
        for each in report.traffic
    ]
    header = ["algorithm", "denial", "TCP", "a query", "amplification", "at worst", "server CPU"]
    percents = report.traffic_mix.percent.items() if report.traffic_mix else []
    mix = ", ".join(f"{name} {percent:.3g}%" for name, percent in percents if percent)
    _section("Traffic", header, rows, [f"The mix: {mix}.", *report.assumptions.traffic])


def _exchange(exchange: Exchange | LabDelivery | None) -> str:
    return f"{exchange.milliseconds:,.1f} ms ({exchange.round_trips})" if exchange else "-"


def _delivery(report: Report) -> None:
    def rows(name: str, delivery: Delivery) -> list[list[str]]:
        largest = {each.response_class: each for each in delivery.responses}  # after the median
        return [
            [name, delivery.denial, each.response_class, f"{each.bytes:,}", each.fit]
            + [_exchange(each.methods.get(method)) for method in METHODS]
            for each in largest.values()
        ]

    named = [(each.algorithm, each) for each in report.delivery]
    named += [(f"{each.algorithm} {each.proposal}", each) for each in report.mtl_proposals]
    proposals = dict.fromkeys(f"{p.proposal}: {p.description}" for p in report.mtl_proposals)
    _section(
        "Delivering the largest response of each class: estimated time (and round trips)",
        ["algorithm", "denial", "class", "bytes", "fit", *METHODS],
        [row for name, delivery in named for row in rows(name, delivery)],
        [*report.assumptions.delivery, *proposals],
    )


def _operations(report: Report) -> None:
    rows = [
        [
            each.algorithm,
            each.denial,
            each.cpu_level,
            shown(each.signatures_per_day, wording.number),
            shown(each.ixfr_bytes_per_day, wording.size),
            shown(each.cpu_seconds_per_day, wording.duration),
            shown(each.cores_needed, lambda cores: f"{math.ceil(cores):,}"),
            shown(each.projected_seconds, wording.duration),
        ]
        for each in report.operations
    ]
    header = [*CELL, "signatures", "IXFR", "CPU time", "cores", "on your signer"]
    _section("A day of operation", header, rows, report.assumptions.operations)


def _statistics(report: Report) -> None:
    def mean(timing: Timing | None) -> list[str]:
        if timing is None:
            return ["-", "-"]
        error = timing.standard_error_seconds
        return [
            about(timing.basis)
            + wording.duration(timing.mean_seconds)
            + ("" if error is None else f" ± {wording.duration(error)}"),
            "-" if timing.dunn_p is None else f"{timing.dunn_p:.2g}",
        ]

    _section(
        "Mean ± standard error, and Dunn's test against the baseline",
        [*CELL, "signing", "p", "validation", "p", "peak memory"],
        [
            [c.algorithm, c.denial, c.cpu_level, *mean(c.sign), *mean(c.verify), memory]
            for c in report.cells
            for memory in [shown(c.peak_rss_bytes, wording.size)]
        ],
        [*report.assumptions.timing, *report.assumptions.sizes],
    )
    _section(
        "Kruskal–Wallis: do the algorithms differ at all?",
        ["time", "denial", "CPU level", "H", "p"],
        [[t.metric, t.denial, t.cpu_level, f"{t.h:.1f}", f"{t.p:.2g}"] for t in report.rank_tests],
    )


def _levels(report: Report) -> None:
    rows = [
        [
            each.algorithm,
            each.denial,
            f"{each.cpu_level} ÷ {each.reference_level}",
            wording.ratio_with_interval(each.sign_ratio),
            each.sign_comparison,
            wording.ratio_with_interval(each.verify_ratio),
            each.verify_comparison,
        ]
        for each in report.level_ratios
    ]
    _section("One CPU level against another", [*CELL, "signing", "", "validation", ""], rows)


def _lab(report: Report) -> None:
    measured = [(each, each.measured) for each in report.lab if each.measured]
    link = report.plan.lab
    _section(
        f"The lab, at {link.rtt_ms if link else 0:g} ms a round trip: time (and round trips)",
        ["algorithm", "response", "method", "measured", "calculated", "bytes", "validated"],
        [
            [
                each.algorithm,
                f"{result.response_bytes:,}",
                method,
                _exchange(delivery),
                _exchange(each.calculated.get(method)),
                f"{delivery.bytes:,}",
                "yes" if delivery.validated else "NO",
            ]
            for each, result in measured
            for method, delivery in result.deliveries.items()
        ],
    )
    _section(
        "Online signing, for each query: measured",
        ["algorithm", "signing", "median", "p99", "CPU", "bytes", "queries/s", "peak memory"],
        [
            [
                each.algorithm,
                *(
                    "-" if ms is None else wording.duration(ms / 1000)
                    for ms in (
                        online.sign_milliseconds,
                        online.median_milliseconds,
                        online.p99_milliseconds,
                        online.cpu_milliseconds,
                    )
                ),
                f"{online.response_bytes:,.0f}",
                wording.number(online.queries_per_second),
                wording.size(online.peak_rss_bytes),
            ]
            for each, result in measured
            if (online := result.online)
        ],
    )
    for each in report.lab:
        if reason := each.measured.online_reason if each.measured else each.reason:
            print_notes([f"{each.algorithm}, in the lab: {reason}"])


SECTIONS: dict[str, Callable[[Report], None]] = {
    "levels": _levels,
    "limits": _limits,
    "fit": _fit,
    "budget": _budget,
    "rollovers": _rollovers,
    "traffic": _traffic,
    "delivery": _delivery,
    "operations": _operations,
    "statistics": _statistics,
    "lab": _lab,
}
