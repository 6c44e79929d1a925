"""Adding, listing and deleting zones."""

from typing import Annotated, Any, TypeVar
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from sqlalchemy import select

from pqzone.samples import SAMPLES
from pqzone_server.access.gate import limited
from pqzone_server.kit.context import Context, Ctx, find
from pqzone_server.kit.paging import Page, Paging
from pqzone_server.kit.receiving import MAX_FORM_BYTES, Form, receive
from pqzone_server.kit.schema import PREFIX
from pqzone_server.kit.tables import ZoneRow
from pqzone_server.zones import service
from pqzone_server.zones.schemas import (
    Naming,
    NewOrigin,
    Pick,
    PublicZoneListing,
    SampleZone,
    Zone,
)

router = APIRouter(tags=["zones"])

M = TypeVar("M", bound=BaseModel)

# FastAPI would spool a declared body to a temporary file, so this route reads its own.
FILE = {"type": "string", "format": "binary", "description": "A master file, plain or gzipped."}
ZONE_BODY: dict[str, Any] = {
    "required": True,
    "content": {
        "application/octet-stream": {"schema": FILE},
        "multipart/form-data": {
            "schema": {"type": "object", "required": ["file"], "properties": {"file": FILE}}
        },
        "application/json": {
            "schema": Pick.model_json_schema(),
            "example": {"sample": "small-business"},
        },
    },
}


def _parse(model: type[M], values: bytes | dict[str, str]) -> M:
    try:
        if isinstance(values, bytes):
            return model.model_validate_json(values)
        return model.model_validate(values)
    except ValidationError as error:
        errors = [{**item, "loc": ("body", *item["loc"])} for item in error.errors()]
        raise RequestValidationError(errors) from error


def _pick(request: Request, context: Context, pick: Pick, name: str | None) -> Zone:
    with context.change() as change:
        zone = request.app.state.sources.add(change, pick)
        zone.name = name or zone.name
        return service.show(change.db, context.settings, zone)


async def _upload(request: Request, context: Context, naming: Naming) -> Zone:
    settings, content_type = context.settings, request.headers.get("content-type", "")
    announced_bytes = int(request.headers.get("content-length", 0))
    with context.files.draft(settings.max_upload_bytes) as draft:
        if content_type.lower().startswith("multipart/form-data"):
            draft.expect(announced_bytes - MAX_FORM_BYTES)
            form = Form(content_type, draft)
            await receive(request, form.write, settings.upload_idle_seconds)
            filename = {"name": form.filename} if form.filename else {}
            naming = _parse(Naming, filename | form.fields() | naming.model_dump(exclude_none=True))
        else:
            draft.expect(announced_bytes)
            await receive(request, draft.write, settings.upload_idle_seconds)
        return await run_in_threadpool(service.add_upload, context, draft, naming)


@router.post("/zones", status_code=202, openapi_extra={"requestBody": ZONE_BODY})
async def create_zone(
    naming: Annotated[Naming, Query()], request: Request, response: Response, context: Ctx
) -> Zone:
    """Add a zone: a file as the body or as the part `file`, or a built-in or public one by JSON.

    A worker then reads it. Poll the zone until it is `ready` or `refused`.
    """
    if request.headers.get("content-type", "").lower().startswith("application/json"):
        pick = _parse(Pick, await Request(request.scope, limited(request.receive)).body())
        zone = await run_in_threadpool(_pick, request, context, pick, naming.name)
    else:
        zone = await _upload(request, context, naming)
    response.headers["Location"] = f"{PREFIX}/zones/{zone.id}"
    return zone


@router.get("/zones")
def list_zones(context: Ctx, paging: Paging) -> Page[Zone]:
    """Newest first."""
    with context.session() as db:
        return paging.of_rows(
            db, ZoneRow, select(ZoneRow), lambda zone: service.show(db, context.settings, zone)
        )


@router.get("/zones/{zone_id}")
def get_zone(zone_id: UUID, context: Ctx) -> Zone:
    """A zone's state, and what was read from it or why it was refused."""
    with context.session() as db:
        return service.show(db, context.settings, find(db, ZoneRow, zone_id))


@router.post("/zones/{zone_id}/origin", status_code=202)
def set_zone_origin(zone_id: UUID, body: NewOrigin, context: Ctx) -> Zone:
    """Read a refused zone again with this origin, without another upload."""
    with context.change() as change:
        zone = find(change.db, ZoneRow, zone_id)
        service.read_again(change, zone, body.origin)
        return service.show(change.db, context.settings, zone)


@router.delete("/zones/{zone_id}", status_code=204)
def delete_zone(zone_id: UUID, context: Ctx) -> None:
    """Delete a zone with its file, its studies and their links. Workers drop their copies."""
    with context.change() as change:
        service.delete(change, find(change.db, ZoneRow, zone_id))


@router.get("/samples")
async def list_samples(paging: Paging) -> Page[SampleZone]:
    """The built-in zones."""
    return paging.of_list([SampleZone.model_validate(sample) for sample in SAMPLES.values()])


@router.get("/public-zones")
async def list_public_zones(context: Ctx, paging: Paging) -> Page[PublicZoneListing]:
    """The public zones that this server is set up to fetch."""
    listings = [
        PublicZoneListing(**public.model_dump(), host=public.url.host or "")
        for public in context.settings.public_zones
    ]
    return paging.of_list(listings)
