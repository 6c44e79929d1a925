"""The routes that workers call. They are versioned by PROTOCOL, and are not part of the API."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from pydantic import ValidationError

from pqzone.protocol import (
    RESULTS,
    WORK_PATH,
    Assignment,
    Claim,
    Fault,
    Heartbeat,
    Hello,
    Orders,
    Welcome,
)
from pqzone_server.access.gate import Caller
from pqzone_server.coordinator import attempts
from pqzone_server.kit.context import Ctx
from pqzone_server.kit.problems import Refusal, not_found
from pqzone_server.kit.receiving import receive
from pqzone_server.kit.tables import TaskRow
from pqzone_server.queue import workers

router = APIRouter(prefix=WORK_PATH, include_in_schema=False)


@router.post("/workers")
def register_worker(hello: Hello, context: Ctx, caller: Caller) -> Welcome:
    with context.change() as change:
        worker = workers.register(change.db, hello, caller)
    return Welcome(
        worker_id=worker.id,
        queues=workers.queues_of(worker),
        heartbeat_seconds=context.settings.heartbeat_seconds,
        lease_seconds=context.settings.lease_seconds,
        stall_seconds=context.settings.stall_seconds,
    )


@router.post("/workers/{worker_id}/heartbeat")
def take_heartbeat(worker_id: UUID, beat: Heartbeat, context: Ctx, caller: Caller) -> Orders:
    with context.change() as change:
        return attempts.heartbeat(change, attempts.own_worker(change.db, worker_id, caller), beat)


@router.post("/tasks/{task_id}/claim")
def claim_task(task_id: UUID, body: Claim, context: Ctx, caller: Caller) -> Assignment:
    with context.change() as change:
        return attempts.claim(change, task_id, body, caller)


def _held(context: Ctx, task_id: UUID, claim: UUID) -> TaskRow:
    with context.session() as db:
        return attempts.held(db, task_id, claim)


@router.get("/tasks/{task_id}/zones/{sha256}")
def fetch_zone(task_id: UUID, sha256: str, claim: UUID, context: Ctx) -> FileResponse:
    """A worker can read only the zone of a task that it holds."""
    with context.session() as db:
        if attempts.held(db, task_id, claim).zone.sha256 != sha256:
            raise not_found("zone in this task")
    path = context.files.zone(sha256)
    if not path.exists():
        cause = "The zone's file is missing from the server's data folder."
        raise Refusal(404, "file-missing", cause, "Upload the zone again.")
    # Saying so stops the server from compressing gigabytes.
    return FileResponse(path, headers={"Content-Encoding": "identity"})


@router.put("/tasks/{task_id}/file", status_code=204)
async def take_file(task_id: UUID, claim: UUID, request: Request, context: Ctx) -> None:
    if (await run_in_threadpool(_held, context, task_id, claim)).kind != "export":
        raise not_found("export")
    with context.files.draft(limit_bytes=None) as draft:

        def keep() -> None:
            draft.finish()
            with context.change() as change:
                attempts.held(change.db, task_id, claim)
                draft.keep_as(context.files.export(task_id))

        draft.expect(int(request.headers.get("content-length", 0)))
        await receive(request, draft.write, context.settings.upload_idle_seconds)
        await run_in_threadpool(keep)


@router.post("/tasks/{task_id}/results/{kind}", status_code=204)
def take_result(
    task_id: UUID, kind: str, claim: UUID, body: Annotated[dict[str, Any], Body()], context: Ctx
) -> None:
    if kind not in RESULTS:
        raise not_found("kind of task")
    try:
        result = RESULTS[kind].model_validate(body)  # before the lock, since shapes can be large
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error
    with context.change() as change:
        task = attempts.held(change.db, task_id, claim)
        if task.kind != kind:
            raise not_found(f"{kind} task")
        attempts.finish(change, task, result)


@router.post("/tasks/{task_id}/fault", status_code=204)
def take_fault(task_id: UUID, claim: UUID, fault: Fault, context: Ctx) -> None:
    with context.change() as change:
        attempts.fail(change, attempts.held(change.db, task_id, claim), fault)
