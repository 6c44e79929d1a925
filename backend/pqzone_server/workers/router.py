"""What can be picked for a study, and where it can run."""

from datetime import datetime
from uuid import UUID

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import select

from pqzone import catalogue
from pqzone.base import CpuLevel
from pqzone.catalogue.algorithm import AlgorithmListing, StudyPreset
from pqzone.model.engine import Machine
from pqzone_server.kit.context import Ctx, find
from pqzone_server.kit.paging import Page, Paging
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.schema import Output
from pqzone_server.kit.tables import TaskRow, WorkerRow
from pqzone_server.queue import workers
from pqzone_server.studies import recovery

router = APIRouter(tags=["workers"])


class Worker(Output):
    id: UUID
    name: str = Field(examples=["signer-lab-1"])
    online: bool
    busy: bool = Field(description="Whether it is running a task.")
    cpu_levels: list[CpuLevel] = Field(description="The levels that it can run.")
    machine: Machine
    runnable: list[str] = Field(description="The algorithms that it can time.")
    last_seen_at: datetime


@router.get("/workers")
def list_workers(context: Ctx, paging: Paging) -> Page[Worker]:
    """Every worker that has connected, newest first."""
    with context.session() as db:
        busy = set(db.scalars(select(TaskRow.worker_id).where(TaskRow.state == "running")))

        def show(row: WorkerRow) -> Worker:
            return Worker(
                id=row.id,
                name=row.name,
                online=workers.is_online(row, context.settings),
                busy=row.id in busy,
                cpu_levels=row.machine["levels"],
                machine=Machine.model_validate(row.machine),
                runnable=row.runnable,
                last_seen_at=row.last_seen_at,
            )

        return paging.of_rows(db, WorkerRow, select(WorkerRow), show)


@router.delete("/workers/{worker_id}", status_code=204)
def forget_worker(worker_id: UUID, context: Ctx) -> None:
    """Forget an offline worker. Its unfinished studies start again on another."""
    with context.change() as change:
        worker = find(change.db, WorkerRow, worker_id)
        if workers.is_online(worker, context.settings):
            raise Refusal(409, "worker-online", "This worker is online.", "Stop it first.")
        recovery.abandon_host(change, worker)
        change.db.delete(worker)


@router.get("/algorithms")
def list_algorithms(context: Ctx, paging: Paging) -> Page[AlgorithmListing]:
    """The catalogue. `runnable` says whether a worker can time the algorithm."""
    with context.session() as db:
        runnable = workers.runnable_ids(db, context.settings)
    listings = [catalogue.listing(entry.id, runnable) for entry in catalogue.algorithms()]
    if not runnable:
        listings = [entry.model_copy(update={"reason": workers.NONE_ONLINE}) for entry in listings]
    return paging.of_list(listings)


@router.get("/presets")
def list_presets(paging: Paging) -> Page[StudyPreset]:
    """Ready-made choices of algorithms."""
    return paging.of_list(catalogue.presets())
