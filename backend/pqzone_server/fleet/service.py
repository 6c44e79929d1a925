"""Builds the fleet's rows.

A report takes too long to build for thousands of zones in one request. So each study stores an
outline of its report, which is made when the fleet is first asked for after the study changed.
"""

import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any
from uuid import UUID

from sqlalchemy import ARRAY, Row, Uuid, any_, literal, select, update
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from pqzone.model.what_if import WhatIf
from pqzone.reporting.fleet import FleetProblem, FleetZone, fleet_totals, fleet_zone
from pqzone_server.fleet.schemas import FleetRow
from pqzone_server.kit.context import Context
from pqzone_server.kit.describing import Search
from pqzone_server.kit.problems import explain
from pqzone_server.kit.tables import ACTIVE, Json, StudyRow, ZoneRow
from pqzone_server.studies import facts

RELEASE = version("pqzone")
SORTS: dict[str, Callable[[FleetRow], Any]] = {
    "name": lambda row: row.name.casefold(),
    "origin": lambda row: row.origin,
    "records": lambda row: row.records,
}
SORT_PATTERN = rf"^-?({'|'.join(SORTS)}|tcp:.{{1,200}})$"

_HAS_REPORT = StudyRow.plan.is_not(None) | StudyRow.draft_plan.is_not(None)
_LATEST = (
    select(
        StudyRow.zone_id,
        StudyRow.id.label("study_id"),
        StudyRow.state.label("study_state"),
        StudyRow.reason,
        StudyRow.revision,
        StudyRow.outline_stamp,
        _HAS_REPORT.label("has_report"),
    )
    .ext(distinct_on(StudyRow.zone_id))
    .order_by(StudyRow.zone_id, StudyRow.state != "done", ~_HAS_REPORT, StudyRow.seq.desc())
    .subquery()
)


def _stamp(revision: int) -> str:
    """A new release may advise differently from the same facts."""
    return f"{RELEASE}/{revision}"


def _matching(db: Session, search: Search) -> Sequence[Row[*tuple[Any, ...]]]:
    query = select(ZoneRow, _LATEST).outerjoin(_LATEST, _LATEST.c.zone_id == ZoneRow.id)
    return db.execute(query.where(*search.conditions(ZoneRow)).order_by(ZoneRow.seq.desc())).all()


def _is_stale(match: Row[*tuple[Any, ...]]) -> bool:
    return bool(match.has_report and match.outline_stamp != _stamp(match.revision))


def _brief(zone: FleetZone) -> FleetZone:
    """Without its sentences, which totals and sorting do not need."""
    wordy: dict[str, Any] = {"reasons": [], "checks": [], "remedies": [], "tipping_points": []}
    verdicts = [each.model_copy(update=wordy | {"because": {}}) for each in zone.verdicts]
    return zone.model_copy(update={"verdicts": verdicts, "advice": None})


def _store_outline(context: Context, study_id: UUID, revision: int) -> None:
    from pqzone.reporting.decisions import Decisions  # slow to import: see `reports.warm_up`

    try:
        with context.catalogue():
            data, revision = facts.snapshot(context, study_id)
            zone = fleet_zone("", Decisions(data, WhatIf()))
    except Exception as error:  # one study's fault must not cost the whole table
        why = explain(error)
        if why.code == "unavailable":
            raise
        zone = FleetZone(file="", problem=FleetProblem(cause=why.cause, remedy=why.remedy))
    outline = {"whole": zone.model_dump(mode="json"), "brief": _brief(zone).model_dump(mode="json")}
    stored = update(StudyRow).where(StudyRow.id == study_id)
    with context.change() as change:
        change.db.execute(stored.values(outline=outline, outline_stamp=_stamp(revision)))


def refresh(context: Context, search: Search, seconds: float) -> bool:
    """Makes missing outlines for about that long. Says whether it made them all."""
    with context.session() as db:
        stale = list(filter(_is_stale, _matching(db, search)))
    deadline = time.monotonic() + seconds
    for match in stale:
        if time.monotonic() > deadline:
            return False
        _store_outline(context, match.study_id, match.revision)
    return True


def _outlines(db: Session, study_ids: Sequence[UUID | None], part: str) -> dict[UUID | None, Json]:
    query = select(StudyRow.id, StudyRow.outline[part]).where(
        StudyRow.id == any_(literal(list(study_ids), ARRAY(Uuid))), StudyRow.outline.is_not(None)
    )
    return {row[0]: row[1] for row in db.execute(query)}


def _problem(match: Row[*tuple[Any, ...]]) -> FleetProblem | None:
    if match.ZoneRow.problem:
        return FleetProblem.model_validate(match.ZoneRow.problem)
    return FleetProblem(cause=match.reason) if match.reason and not match.has_report else None


def brief_rows(db: Session, search: Search, sort: str | None) -> list[FleetRow]:
    """Every matching zone, without sentences. Rows with nothing to sort by come last."""
    matches = _matching(db, search)
    outlines = _outlines(db, [match.study_id for match in matches], "brief")
    rows = []
    for match in matches:
        zone, problem = match.ZoneRow, _problem(match)
        outline = {} if problem else outlines.get(match.study_id, {})
        coming = zone.state == "reading" or match.study_state in ACTIVE
        own = {
            "file": zone.label,
            "name": zone.label,
            "zone_id": zone.id,
            "origin": zone.apex,
            "records": zone.summary and zone.summary["records"],
            "labels": zone.labels,
            "state": zone.state,
            "study_id": match.study_id,
            "study_state": match.study_state,
            "pending": _is_stale(match) or (coming and not outline),
        }
        rows.append(FleetRow.model_validate({"problem": problem} | outline | own))
    return _sorted(rows, sort) if sort else rows


def _sorted(rows: list[FleetRow], sort: str) -> list[FleetRow]:
    name = sort.removeprefix("-")

    def tcp_share(row: FleetRow) -> float | None:
        shares = (each.tcp_share.value for each in row.sizes if f"tcp:{each.algorithm}" == name)
        return next(shares, None)

    key: Callable[[FleetRow], Any] = SORTS.get(name, tcp_share)
    known = sorted((row for row in rows if key(row) is not None), key=key, reverse=name != sort)
    return known + [row for row in rows if key(row) is None]


def in_the_way(rows: list[FleetRow], algorithm: str | None) -> list[FleetRow]:
    """Those that stand in the algorithm's way, or all of them if none is named."""

    def blocks(row: FleetRow) -> bool:
        totals = fleet_totals([row]).algorithms
        return any(each.algorithm == algorithm and each.in_the_way for each in totals)

    return list(filter(blocks, rows)) if algorithm else rows


def with_sentences(db: Session, rows: Sequence[FleetRow]) -> list[FleetRow]:
    outlines = _outlines(db, [row.study_id for row in rows if row.verdicts], "whole")
    wholes = {study_id: FleetZone.model_validate(each) for study_id, each in outlines.items()}
    return [
        row.model_copy(update={"verdicts": whole.verdicts, "advice": whole.advice})
        if (whole := wholes.get(row.study_id))
        else row
        for row in rows
    ]
