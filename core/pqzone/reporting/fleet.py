"""Many zones at once: a row for each, the totals, and the zones in each algorithm's way."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from pqzone.base import Denial, Figure, Model
from pqzone.errors import PqzoneError
from pqzone.model.advice import Advice
from pqzone.model.engine import ZoneSummary
from pqzone.model.outlook import Today
from pqzone.model.timing import Cell
from pqzone.model.traffic import Traffic
from pqzone.model.verdict import Outcome, Verdict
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


def fleet_totals(zones: Iterable[FleetZone]) -> FleetTotals:
    """It keeps little of each zone, so that they need not all be in memory."""
    shares: dict[str, list[_Share]] = defaultdict(list)
    count = refused = records = 0
    for zone in zones:
        count += 1
        refused += zone.problem is not None
        records += zone.records or 0
        for verdict, size in zip(zone.verdicts, zone.sizes, strict=False):
            shares[verdict.algorithm].append(_Share.of(zone.file, verdict, size))
    algorithms = [_algorithm_total(algorithm, own) for algorithm, own in shares.items()]
    return FleetTotals(zones=count, refused=refused, records=records, algorithms=algorithms)


def fleet_csv(zones: Sequence[FleetZone]) -> str:
    """One row for each zone, with the same few columns for each algorithm."""
    return csv_of_rows([csv_row(zone) for zone in zones])


def csv_row(zone: FleetZone) -> dict[str, object]:
    return {sys.intern(name): value for name, value in _columns(zone)}


def csv_of_rows(rows: Sequence[Mapping[str, object]]) -> str:
    named = rows or [csv_row(FleetZone(file=""))]
    header = list(dict.fromkeys(name for row in named for name in row))
    return csv_text([header, *([row.get(name) for name in header] for row in rows)])


class _Share(NamedTuple):
    """One zone's share in one algorithm's totals."""

    file: str
    outcome: Outcome
    in_the_way: bool
    tcp_share: float
    signatures: int
    text_bytes: float
    estimated: bool

    @classmethod
    def of(cls, file: str, verdict: Verdict, size: FleetSize) -> "_Share":
        return cls(
            file=file,
            outcome=verdict.outcome,
            in_the_way="no" in (verdict.questions.fits, verdict.questions.fast_enough),
            tcp_share=size.tcp_share.value,
            signatures=size.signatures,
            text_bytes=size.text_bytes.value,
            estimated=size.text_bytes.basis == "estimated",
        )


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


def _algorithm_total(algorithm: str, shares: list[_Share]) -> FleetAlgorithm:
    outcomes = Counter(each.outcome for each in shares)
    figure = Figure.estimate if any(each.estimated for each in shares) else Figure.exact
    most_tcp_first = sorted(shares, key=lambda each: -each.tcp_share)
    return FleetAlgorithm(
        algorithm=algorithm,
        zones=len(shares),
        works=outcomes["works"],
        works_with_costs=outcomes["works-with-costs"],
        fails=outcomes["fails"],
        signatures=sum(each.signatures for each in shares),
        text_bytes=figure(sum(each.text_bytes for each in shares)),
        in_the_way=[each.file for each in most_tcp_first if each.in_the_way],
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
