"""The fleet's table, as JSON and as CSV."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from pqzone.reporting.fleet import fleet_csv, fleet_totals
from pqzone_server.fleet import service
from pqzone_server.fleet.schemas import FleetPage
from pqzone_server.kit.context import Ctx
from pqzone_server.kit.describing import Searching
from pqzone_server.kit.paging import Paging
from pqzone_server.studies import reports

router = APIRouter(tags=["fleet"])

# Outlines are made in short turns, so that other people's reports are built in between.
TURN_SECONDS = 0.5
MAX_TURNS_FOR_PAGE = 10
Sort = Annotated[
    str | None,
    Query(
        pattern=service.SORT_PATTERN,
        description="`name`, `origin`, `records` or `tcp:ALGORITHM`. A leading `-` reverses it. "
        "By default the newest zone comes first.",
    ),
]
InTheWayOf = Annotated[
    str | None,
    Query(
        max_length=200,
        description="Only the zones that stand in this algorithm's way. The totals stay the same.",
    ),
]


async def _refresh_some(request: Request, context: Ctx, search: Searching) -> bool:
    work = partial(service.refresh, context, search, TURN_SECONDS)
    return await reports.in_turn(request, work, caller="fleet", key=str(search))


async def _refresh_for_page(request: Request, context: Ctx, search: Searching) -> None:
    for _ in range(MAX_TURNS_FOR_PAGE):
        if await _refresh_some(request, context, search):
            return


async def _refresh_all(request: Request, context: Ctx, search: Searching) -> None:
    while not await _refresh_some(request, context, search):
        pass


@router.get("/fleet", dependencies=[Depends(_refresh_for_page)])
def get_fleet(
    context: Ctx,
    paging: Paging,
    search: Searching,
    sort: Sort = None,
    in_the_way_of: InTheWayOf = None,
) -> FleetPage:
    """Each zone's latest verdicts and advice, with the totals over all that match."""
    with context.session() as db:
        rows = service.brief_rows(db, search, sort)
        page = paging.of_list(service.in_the_way(rows, in_the_way_of))
        return FleetPage(
            items=service.with_sentences(db, page.items),
            next=page.next,
            next_cursor=page.next_cursor,
            totals=fleet_totals(rows),
            pending=sum(row.pending for row in rows),
        )


@router.get(
    "/fleet.csv",
    response_class=Response,
    responses=reports.CSV,
    dependencies=[Depends(_refresh_all)],
)
def get_fleet_csv(
    context: Ctx, search: Searching, sort: Sort = None, in_the_way_of: InTheWayOf = None
) -> Response:
    """The whole table for a spreadsheet."""
    with context.session() as db:
        rows = service.in_the_way(service.brief_rows(db, search, sort), in_the_way_of)
        rows = service.with_sentences(db, rows)
    headers = {"Content-Disposition": 'attachment; filename="pqzone-fleet.csv"'}
    return Response(fleet_csv(rows), media_type="text/csv", headers=headers)
