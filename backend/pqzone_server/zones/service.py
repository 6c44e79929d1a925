"""A zone's life: its file arrives, a worker reads it, and one day it is deleted."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqzone.protocol import PREPARE_QUEUE, Fault, ReadJob
from pqzone_server.exports import service as exports
from pqzone_server.kit.context import Change, Context
from pqzone_server.kit.files import Draft
from pqzone_server.kit.problems import Problem, Refusal, problem
from pqzone_server.kit.settings import Settings
from pqzone_server.kit.tables import ACTIVE, StudyRow, TaskRow, ZoneRow
from pqzone_server.queue import queueing
from pqzone_server.queue.workers import NONE_ONLINE, online_workers
from pqzone_server.studies import lifecycle
from pqzone_server.zones.schemas import Naming, Zone

FAULT_PROBLEMS = {
    "input": (422, "bad-zone"),
    "origin": (422, "origin-needed"),
    "failed": (500, "reading-failed"),
}


def add_upload(context: Context, draft: Draft, naming: Naming) -> Zone:
    sha256 = draft.finish()
    with context.change() as change:
        zone = ZoneRow(source="upload", name=naming.name, origin=naming.origin)
        change.db.add(zone)
        draft.keep_as(context.files.zone(sha256))
        attach_file(change, zone, sha256, draft.size_bytes)
        return show(change.db, context.settings, zone)


def attach_file(change: Change, zone: ZoneRow, sha256: str, size_bytes: int) -> None:
    zone.sha256, zone.size_bytes = sha256, size_bytes
    change.db.flush()
    queueing.enqueue(change, queueing.new_task(ReadJob(), PREPARE_QUEUE, zone.id))


def read_again(change: Change, zone: ZoneRow, origin: str | None) -> None:
    if zone.state != "refused" or zone.sha256 is None:
        cause = "Only a zone whose file was refused can be read again."
        raise Refusal(409, "not-refused", cause, "Add the zone anew instead.")
    zone.state, zone.origin, zone.problem = "reading", origin, None
    queueing.enqueue(change, queueing.new_task(ReadJob(), PREPARE_QUEUE, zone.id))


def settle_reading(change: Change, task: TaskRow) -> None:
    if task.fault:
        fault = Fault(**task.fault)
        status, code = FAULT_PROBLEMS[fault.kind]
        refuse(change, task.zone, problem(status, code, fault.cause, fault.remedy, fault.line))
    else:
        task.zone.state, task.zone.summary = "ready", task.result
        lifecycle.advance_zone(change, task.zone)


def refuse(change: Change, zone: ZoneRow, why: Problem) -> None:
    zone.state, zone.problem = "refused", why.model_dump()
    lifecycle.advance_zone(change, zone)


def delete(change: Change, zone: ZoneRow) -> None:
    db = change.db
    active = select(StudyRow).where(StudyRow.zone_id == zone.id, StudyRow.state.in_(ACTIVE))
    for study in db.scalars(active).all():
        lifecycle.end(change, study, "cancelled")
    exports.drop(change, TaskRow.zone_id == zone.id)
    db.delete(zone)
    db.flush()
    # Before the commit: a crash then leaves a zone to delete again, not a file that nobody lists.
    if zone.sha256 and not db.scalar(select(ZoneRow.id).where(ZoneRow.sha256 == zone.sha256)):
        change.context.files.zone(zone.sha256).unlink(missing_ok=True)


def show(db: Session, settings: Settings, zone: ZoneRow) -> Zone:
    activity = waiting = None
    if zone.state == "reading":
        running = (TaskRow.zone_id == zone.id) & (TaskRow.state == "running")
        activity = db.scalar(select(TaskRow.progress).where(running))
        waiting = None if online_workers(db, settings) else NONE_ONLINE
    stored = {name: getattr(zone, name, None) for name in Zone.model_fields}
    derived = {"name": zone.label, "origin": zone.apex, "activity": activity, "waiting": waiting}
    return Zone.model_validate(stored | derived)
