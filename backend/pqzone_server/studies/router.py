"""Studies and their reports."""

from collections.abc import AsyncIterator
from typing import Annotated
from uuid import UUID

import anyio
from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse
from sqlalchemy import select

from pqzone.model.report import Report
from pqzone.model.study import PlanSummary
from pqzone_server.access.gate import Caller
from pqzone_server.kit.context import Ctx, find
from pqzone_server.kit.paging import Page, Paging
from pqzone_server.kit.schema import PREFIX, PRINTABLE
from pqzone_server.kit.tables import ACTIVE, StudyRow, StudyState
from pqzone_server.studies import estimates, lifecycle, service
from pqzone_server.studies.reports import CSV, MARKDOWN, Current, View, WhatIfs, report_response
from pqzone_server.studies.schemas import NewStudy, Study

router = APIRouter(prefix="/studies", tags=["studies"])

EVENT_SECONDS = 0.25
IdempotencyKey = Annotated[
    str | None,
    Header(
        min_length=1,
        max_length=255,
        pattern=PRINTABLE,
        description="Sending the same key and body again gives the first study, not a second.",
    ),
]


@router.post("", status_code=202)
def create_study(
    body: NewStudy,
    response: Response,
    context: Ctx,
    caller: Caller,
    idempotency_key: IdempotencyKey = None,
) -> Study:
    """Queue a study. One that asks for a CPU level that no worker has is refused at once."""
    with context.change() as change:
        study = service.create(change, body, caller.id, idempotency_key)
        response.headers["Location"] = f"{PREFIX}/studies/{study.id}"
        return service.show(change.db, context.settings, study)


@router.post("/estimate")
def estimate_study(body: NewStudy, context: Ctx) -> PlanSummary:
    """How a study would be run and how long it would take. Nothing is started."""
    with context.session() as db:
        zone = service.usable_zone(db, body.zone_id)
        hosts = service.possible_hosts(db, context.settings, body)
        return estimates.estimate(db, zone, body.options(), hosts)


@router.get("")
def list_studies(
    context: Ctx,
    paging: Paging,
    zone_id: UUID | None = None,
    state: Annotated[StudyState | None, Query()] = None,
) -> Page[Study]:
    """Newest first."""
    query = select(StudyRow)
    if zone_id:
        query = query.where(StudyRow.zone_id == zone_id)
    if state:
        query = query.where(StudyRow.state == state)
    with context.session() as db:
        return paging.of_rows(db, StudyRow, query, lambda s: service.show(db, context.settings, s))


@router.get("/{study_id}")
def get_study(study_id: UUID, context: Ctx) -> Study:
    """A study's state and progress."""
    with context.session() as db:
        return service.show(db, context.settings, find(db, StudyRow, study_id))


@router.delete("/{study_id}", status_code=204)
def delete_study(study_id: UUID, context: Ctx) -> None:
    """Stop a study if it is running, and delete it with its results, links and exports."""
    with context.change() as change:
        service.delete(change, find(change.db, StudyRow, study_id))


@router.get("/{study_id}/events", response_class=EventSourceResponse)
async def follow_study(
    study: Annotated[Study, Depends(get_study)], request: Request, context: Ctx
) -> AsyncIterator[Study]:
    """Server-sent events: the whole study now, and after each change, until it has ended."""
    yield study
    while study.state in ACTIVE and not request.app.state.stopping.is_set():
        await anyio.sleep(EVENT_SECONDS)
        try:
            latest = await run_in_threadpool(get_study, study.id, context)
        except Exception:  # the client reconnects, and is then told what is wrong
            return
        if latest != study:
            study = latest
            yield study


@router.post("/{study_id}/cancel")
def cancel_study(study_id: UUID, context: Ctx) -> Study:
    """Stop a study and keep its results so far. One that has ended is left as it is."""
    with context.change() as change:
        study = find(change.db, StudyRow, study_id)
        lifecycle.end(change, study, "cancelled")
        return service.show(change.db, context.settings, study)


@router.post("/{study_id}/rerun", status_code=202)
def rerun_study(study_id: UUID, context: Ctx, caller: Caller) -> Study:
    """Queue a new study with the same zone and options."""
    with context.change() as change:
        body = service.same_again(find(change.db, StudyRow, study_id))
        return service.show(change.db, context.settings, service.create(change, body, caller.id))


@router.get("/{study_id}/report", response_model=Report)
async def get_report(
    version: Current, what_if: WhatIfs, request: Request, context: Ctx
) -> Response:
    """All that the study has found, under the what-ifs given. It is partial while it runs."""
    return await report_response(request, context, version, View(what_if, "json"))


@router.get("/{study_id}/report.csv", response_class=Response, responses=CSV)
async def get_report_csv(
    version: Current, what_if: WhatIfs, request: Request, context: Ctx
) -> Response:
    """The report's figures for a spreadsheet."""
    return await report_response(request, context, version, View(what_if, "csv"))


@router.get("/{study_id}/report.md", response_class=Response, responses=MARKDOWN)
async def get_report_markdown(
    version: Current, what_if: WhatIfs, request: Request, context: Ctx
) -> Response:
    """A summary of the report, to paste into a ticket."""
    return await report_response(request, context, version, View(what_if, "md"))
