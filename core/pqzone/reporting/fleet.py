"""Many zones at once: a row for each, the totals, and the zones in each algorithm's way."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Protocol

from pqzone.base import Denial, Figure, Model
from pqzone.errors import PqzoneError
from pqzone.model.advice import Advice
from pqzone.model.engine import ZoneSummary
from pqzone.model.outlook import Today
from pqzone.model.timing import Cell
from pqzone.model.traffic import Traffic
from pqzone.model.verdict import Verdict
from pqzone.spreadsheet import csv_text


class FleetProblem(Model):
    """Why a zone has no verdicts."""

    cause: str
    remedy: str = ""
    line: int | None = None


class FleetSize(Model):
    """One zone under one algorithm, with the denial that was judged."""

    algorithm: str
    tcp_share: Figure
    signatures: int
    text_bytes: Figure


class FleetZone(Model):
    """One zone's row. A zone that was refused has only `file` and `problem`."""

    file: str
    """The zone's file, or its name in the service."""
    origin: str | None = None
    problem: FleetProblem | None = None
    records: int | None = None
    warning_count: int = 0
    """What reading the file mended or left out. `pqzone inspect` lists it."""
    signed_with: str | None = None
    """The label of today's algorithm. Null when the file was not signed."""
    denial: Denial | None = None
    """The denial that was judged."""
    verdicts: list[Verdict] = []
    sizes: list[FleetSize] = []
    """In the same order as `verdicts`."""
    advice: Advice | None = None


class FleetAlgorithm(Model):
    """One algorithm over all the zones that were judged with it."""

    algorithm: str
    zones: int
    works: int
    works_with_costs: int
    fails: int
    signatures: int
    text_bytes: Figure
    """All those zones, signed."""
    in_the_way: list[str]
    """The `file` of each zone in which it does not fit or is too slow, the most TCP first."""


class FleetTotals(Model):
    zones: int
    refused: int
    records: int
    algorithms: list[FleetAlgorithm]


class Fleet(Model):
    """What `pqzone fleet --json` prints."""

    zones: list[FleetZone]
    totals: FleetTotals


class Judged(Protocol):
    """The parts of a report that a row is made of, so that the rest need not be computed."""

    @property
    def zone(self) -> ZoneSummary: ...
    @property
    def today(self) -> Today | None: ...
    @property
    def cells(self) -> list[Cell]: ...
    @property
    def traffic(self) -> list[Traffic]: ...
    @property
    def verdicts(self) -> list[Verdict]: ...
    @property
    def advice(self) -> Advice | None: ...


def fleet_zone(file: str, report: Judged) -> FleetZone:
    today = report.today
    return FleetZone(
        file=file,
        origin=report.zone.origin,
        records=report.zone.records,
        warning_count=report.zone.warning_count,
        signed_with=today.label if today and report.zone.signed else None,
        denial=report.verdicts[0].denial,
        verdicts=report.verdicts,
        sizes=list(_sizes(report)),
        advice=report.advice,
    )


def refused_zone(file: str, error: PqzoneError) -> FleetZone:
    problem = FleetProblem(cause=error.cause, remedy=error.remedy, line=error.line)
    return FleetZone(file=file, problem=problem)


def fleet_totals(zones: Sequence[FleetZone]) -> FleetTotals:
    rows: dict[str, list[tuple[str, Verdict, FleetSize]]] = defaultdict(list)
    for zone in zones:
        for verdict, size in zip(zone.verdicts, zone.sizes, strict=False):
            rows[verdict.algorithm].append((zone.file, verdict, size))
    return FleetTotals(
        zones=len(zones),
        refused=sum(zone.problem is not None for zone in zones),
        records=sum(zone.records or 0 for zone in zones),
        algorithms=[_algorithm_total(algorithm, own) for algorithm, own in rows.items()],
    )


def fleet_csv(zones: Sequence[FleetZone]) -> str:
    """One row for each zone, with the same few columns for each algorithm."""
    rows = [dict(_columns(zone)) for zone in zones]
    header = list(dict.fromkeys(name for row in rows or [dict(_columns(_NO_ZONE))] for name in row))
    return csv_text([header, *([row.get(name) for name in header] for row in rows)])


_NO_ZONE = FleetZone.model_construct(file="")


def _sizes(report: Judged) -> Iterator[FleetSize]:
    cells = {(cell.algorithm, cell.denial): cell for cell in report.cells}
    traffic = {(each.algorithm, each.denial): each for each in report.traffic}
    for verdict in report.verdicts:
        cell = cells[key := (verdict.algorithm, verdict.denial)]
        if key in traffic and cell.signatures is not None and cell.text_bytes:
            yield FleetSize(
                algorithm=verdict.algorithm,
                tcp_share=traffic[key].tcp_share,
                signatures=cell.signatures,
                text_bytes=cell.text_bytes,
            )


def _algorithm_total(algorithm: str, rows: list[tuple[str, Verdict, FleetSize]]) -> FleetAlgorithm:
    outcomes = Counter(verdict.outcome for _, verdict, _ in rows)
    text_bytes = [size.text_bytes for _, _, size in rows]
    exact = all(each.basis != "estimated" for each in text_bytes)
    most_tcp_first = sorted(rows, key=lambda row: -row[2].tcp_share.value)
    return FleetAlgorithm(
        algorithm=algorithm,
        zones=len(rows),
        works=outcomes["works"],
        works_with_costs=outcomes["works-with-costs"],
        fails=outcomes["fails"],
        signatures=sum(size.signatures for _, _, size in rows),
        text_bytes=(Figure.exact if exact else Figure.estimate)(sum(f.value for f in text_bytes)),
        in_the_way=[
            file
            for file, verdict, _ in most_tcp_first
            if "no" in (verdict.questions.fits, verdict.questions.fast_enough)
        ],
    )


def _columns(zone: FleetZone) -> Iterator[tuple[str, object]]:
    yield "file", zone.file
    yield "zone", zone.origin
    problem = zone.problem
    yield "problem", problem and f"{problem.cause} {problem.remedy}".strip()
    yield "problem_line", problem and problem.line
    yield "records", zone.records
    yield "warnings", zone.warning_count
    yield "signed_with", zone.signed_with
    yield "denial", zone.denial
    yield "advice", zone.advice and zone.advice.headline
    for pick in zone.advice.picks if zone.advice else ():
        yield pick.role, pick.algorithm
    for verdict, size in zip(zone.verdicts, zone.sizes, strict=False):
        name = verdict.algorithm
        yield f"{name} verdict", verdict.outcome
        yield f"{name} fits", verdict.questions.fits
        yield f"{name} tcp_share", size.tcp_share.value
        yield f"{name} tcp_share_basis", size.tcp_share.basis
        yield f"{name} text_bytes", size.text_bytes.value
        yield f"{name} text_bytes_basis", size.text_bytes.basis
