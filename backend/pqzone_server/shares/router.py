"""Making and revoking links, and what a link's reader can call."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, NamedTuple
from uuid import UUID

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field
from sqlalchemy import Row, bindparam, select

from pqzone.model.report import Report
from pqzone_server.access.tokens import digest, new_secret
from pqzone_server.kit.batching import Batcher
from pqzone_server.kit.context import Ctx, find
from pqzone_server.kit.paging import Page, Paging
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.schema import Input, Output
from pqzone_server.kit.tables import ShareRow, StudyRow, StudyState, now
from pqzone_server.studies.reports import CSV, MARKDOWN, Version, View, WhatIfs, report_response
from pqzone_server.studies.schemas import StudyProgress

router = APIRouter(tags=["shares"])

DAY_SECONDS = 86_400
QUERY_STRING = r"^[A-Za-z0-9._~%&=+,:*!()'/@;$\[\]-]*$"
ShareState = Literal["active", "expired", "revoked"]


class NewShare(Input):
    view: str = Field(
        "",
        max_length=4000,
        pattern=QUERY_STRING,
        description="The page's query string, which the link opens with.",
        examples=["udp_size=1400"],
    )
    expires_in_seconds: int | None = Field(
        30 * DAY_SECONDS, ge=1, le=3650 * DAY_SECONDS, description="Null for a link that lasts."
    )


class Share(Output):
    id: UUID
    study_id: UUID
    zone_name: str
    state: ShareState
    view: str
    created_at: datetime
    expires_at: datetime | None


class CreatedShare(Share):
    token: str = Field(description="Shown only this once, like `url`.")
    url: str = Field(examples=["https://pqzone.example/s/TOKEN?udp_size=1400"])


class SharedLink(Output):
    """What a reader may know besides the report."""

    view: str
    expires_at: datetime | None
    state: StudyState
    progress: StudyProgress


class OpenShare(NamedTuple):
    share: ShareRow
    version: Version


def _state(share: ShareRow) -> ShareState:
    if share.revoked_at:
        return "revoked"
    return "expired" if share.expires_at and share.expires_at <= now() else "active"


def _show(share: ShareRow) -> Share:
    return Share(
        id=share.id,
        study_id=share.study_id,
        zone_name=share.study.zone.label,
        state=_state(share),
        view=share.view,
        created_at=share.created_at,
        expires_at=share.expires_at,
    )


@router.post("/studies/{study_id}/shares", status_code=201)
def create_share(
    study_id: UUID, request: Request, context: Ctx, body: NewShare | None = None
) -> CreatedShare:
    """Make a link that opens the report, without the zone's names, and without signing in."""
    body, token = body or NewShare(), new_secret("pqzs_")
    expires_at = None
    if body.expires_in_seconds:
        expires_at = now() + timedelta(seconds=body.expires_in_seconds)
    with context.change() as change:
        study = find(change.db, StudyRow, study_id)
        share = ShareRow(study=study, digest=digest(token), view=body.view, expires_at=expires_at)
        change.db.add(share)
        change.db.flush()
        shown = _show(share)
    base = str(context.settings.public_url or request.base_url).rstrip("/")
    url = f"{base}/s/{token}?{body.view}".removesuffix("?")
    return CreatedShare(**shown.model_dump(), token=token, url=url)


@router.get("/shares")
def list_shares(context: Ctx, paging: Paging, study_id: UUID | None = None) -> Page[Share]:
    """Newest first. Their tokens are not kept, so they cannot be shown."""
    query = select(ShareRow).where(ShareRow.study_id == study_id) if study_id else select(ShareRow)
    with context.session() as db:
        return paging.of_rows(db, ShareRow, query, _show)


@router.delete("/shares/{share_id}", status_code=204)
def revoke_share(share_id: UUID, context: Ctx) -> None:
    """Close a link for good."""
    with context.change() as change:
        share = find(change.db, ShareRow, share_id)
        share.revoked_at = share.revoked_at or now()


_BY_DIGEST = (
    select(ShareRow, StudyRow.revision).join(StudyRow).where(ShareRow.digest == bindparam("digest"))
)
# Anyone can call these routes. More threads would only fight over the interpreter.
_lookups: Batcher[Row[ShareRow, int] | None] = Batcher(threads=2)


async def _open_share(token: str, context: Ctx) -> OpenShare:
    def look_up() -> Row[ShareRow, int] | None:
        with context.session() as db:
            return db.execute(_BY_DIGEST, {"digest": digest(token)}).first()

    share, revision = await _lookups.get(token, look_up) or (None, 0)
    if share is None:
        remedy = "Check that all of it was copied; or its study may have been deleted."
        raise Refusal(404, "not-found", "There is no such link.", remedy)
    if (state := _state(share)) != "active":
        cause = "This link has expired." if state == "expired" else "This link was revoked."
        raise Refusal(410, state, cause, "Ask its sender for a new one.")
    return OpenShare(share, Version(share.study_id, revision))


Opened = Annotated[OpenShare, Depends(_open_share)]


@router.get("/shared/{token}", response_model=Report)
async def get_shared_report(
    link: Opened, what_if: WhatIfs, request: Request, context: Ctx
) -> Response:
    """The report behind a link. It holds no name below the zone's apex."""
    return await report_response(request, context, link.version, View(what_if, "json", shared=True))


@router.get("/shared/{token}/report.csv", response_class=Response, responses=CSV)
async def get_shared_csv(
    link: Opened, what_if: WhatIfs, request: Request, context: Ctx
) -> Response:
    """The shared report's figures for a spreadsheet."""
    return await report_response(request, context, link.version, View(what_if, "csv", shared=True))


@router.get("/shared/{token}/report.md", response_class=Response, responses=MARKDOWN)
async def get_shared_markdown(
    link: Opened, what_if: WhatIfs, request: Request, context: Ctx
) -> Response:
    """A summary of the shared report."""
    return await report_response(request, context, link.version, View(what_if, "md", shared=True))


@router.get("/shared/{token}/link")
def get_shared_link(link: Opened, context: Ctx) -> SharedLink:
    """The sender's view, the link's expiry, and how far the study has got."""
    share = link.share
    with context.session() as db:
        study = find(db, StudyRow, share.study_id)
    progress = StudyProgress.model_validate(study)
    return SharedLink(
        view=share.view, expires_at=share.expires_at, state=study.state, progress=progress
    )
