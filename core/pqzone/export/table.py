"""A report as CSV: one row for each cell, with its verdict, fit, traffic and daily work."""

from collections.abc import Iterator

from pqzone.analysis.timing.rounds import Place
from pqzone.base import CLASSES, FITS, Figure, Model
from pqzone.model.report import Report
from pqzone.model.timing import Cell
from pqzone.spreadsheet import csv_text

Column = tuple[str, object]

_CELL_FIGURES = """sign_seconds sign_ratio verify_seconds verify_ratio text_bytes text_growth
    wire_bytes wire_growth sign_cpu_seconds verify_cpu_seconds peak_rss_bytes"""
_TRAFFIC_FIGURES = "tcp_share bytes_per_query amplification"
_DAILY_FIGURES = """signatures_per_day cpu_seconds_per_day ixfr_bytes_per_day cores_needed
    projected_seconds"""
_MACHINE_FIELDS = "cpu_model threads capped liboqs openssl"


def to_csv(report: Report) -> str:
    rows = [dict(_row(report, cell)) for cell in report.cells]
    return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])


def _row(report: Report, cell: Cell) -> Iterator[Column]:
    place = Place.of(cell)
    verdict = next((each for each in report.verdicts if Place.of(each) == place), None)
    fit, traffic = (
        next((each for each in section if (each.algorithm, each.denial) == place[:2]), None)
        for section in (report.fit, report.traffic)
    )
    daily = next((each for each in report.operations if Place.of(each) == place), None)
    yield "zone", report.zone.origin
    yield from _fields(cell, "algorithm denial cpu_level state reason warning signatures rounds")
    yield "baseline", report.what_if.baseline
    yield "verdict", verdict and verdict.outcome
    yield "verdict_reasons", verdict and " ".join(verdict.reasons)
    yield from _figures(cell, _CELL_FIGURES)
    for metric, timing in (("sign", cell.sign), ("verify", cell.verify)):
        yield from _fields(timing, "comparison standard_error_seconds dunn_p", f"{metric}_")
    yield from _fields(report.what_if, "udp_size cookies")
    classes = getattr(fit, "classes", {})
    for name in CLASSES:
        fields = f"count {' '.join(FITS)} min_bytes max_bytes basis"
        yield from _fields(classes.get(name), fields, f"{name.replace('-', '_')}_")
    yield from _figures(traffic, _TRAFFIC_FIGURES)
    yield from _figures(daily, _DAILY_FIGURES)
    yield from _fields(
        None if cell.machine is None else report.machines[cell.machine], _MACHINE_FIELDS
    )


def _fields(model: Model | None, names: str, prefix: str = "") -> Iterator[Column]:
    for name in names.split():
        yield prefix + name, model and getattr(model, name)


def _figures(model: Model | None, names: str) -> Iterator[Column]:
    for name, figure in _fields(model, names):
        known = figure if isinstance(figure, Figure) else None
        yield name, known and known.value
        yield from _fields(known, "low high basis", f"{name}_")
