"""Putting tasks on queues, and choosing which measurement a worker gets next."""

from bisect import bisect
from functools import partial
from uuid import UUID

from sqlalchemy import ColumnElement, bindparam, delete, select, update
from sqlalchemy.orm import aliased

from pqzone.protocol import Job, worker_queue
from pqzone_server.kit.context import Change
from pqzone_server.kit.tables import ACTIVE, UNFINISHED, StudyRow, TaskRow, now

# Measurements fall into three length classes: under 5 s, under 5 minutes, and longer. A worker is
# given one of each class at a time. They take turns at the host's lock, so a short study never has
# to wait for a long measurement to end.
LENGTH_CLASS_SECONDS = (5, 300)
# The result of these tasks is a file. It can be made again, so backups leave it out.
FILE_KINDS = ("export", "names")

# These queries run between every two measurements, so they are built only once.
_IN_HAND = select(TaskRow.study_id, TaskRow.expected_seconds).where(
    TaskRow.queue == bindparam("queue"), TaskRow.state.in_(ACTIVE), TaskRow.cell.is_not(None)
)
_waiting = aliased(TaskRow)
_FIRST_WAITING = (
    select(_waiting.id)
    .where(_waiting.study_id == StudyRow.id, _waiting.state == "waiting")
    .order_by(_waiting.seq)
    .limit(1)
    .scalar_subquery()
)
_NEXT_OF_EACH_STUDY = (
    select(TaskRow)
    .join_from(StudyRow, TaskRow, TaskRow.id == _FIRST_WAITING)
    .where(StudyRow.host_id == bindparam("host"), StudyRow.state == "running")
    .order_by(StudyRow.remaining_seconds, StudyRow.seq)
)


def new_task(job: Job, queue: str, zone_id: UUID, **columns: object) -> TaskRow:
    stored = job.model_dump(mode="json")
    return TaskRow(kind=job.kind, job=stored, queue=queue, zone_id=zone_id, **columns)


def enqueue(change: Change, task: TaskRow) -> None:
    task.state, task.touched_at = "queued", now()
    task.claim = task.progress = None
    change.db.add(task)
    change.db.flush()
    change.afterwards.append(partial(change.context.broker.send, task.id, task.queue))


def cancel(change: Change, *which: ColumnElement[bool]) -> None:
    """Cancels tasks. A worker that is running one hears of it at its next heartbeat."""
    unfinished = update(TaskRow).where(TaskRow.state.in_(UNFINISHED), *which)
    change.db.execute(unfinished.values(state="cancelled", touched_at=now()))


def discard_files(change: Change, *which: ColumnElement[bool]) -> None:
    """Deletes tasks whose result is a file, with their files."""
    dropped = delete(TaskRow).where(TaskRow.kind.in_(FILE_KINDS), *which).returning(TaskRow.id)
    for task_id in change.db.scalars(dropped):
        change.context.files.export(task_id).unlink(missing_ok=True)


def retry(change: Change, task: TaskRow) -> None:
    """Gives a task that failed or was cancelled a fresh set of attempts."""
    if task.state in ("failed", "cancelled"):
        task.failures, task.fault = 0, None
        enqueue(change, task)


def dispatch(change: Change, worker_id: UUID) -> None:
    """Gives the worker a measurement for each free length class, shortest study first."""
    in_hand = change.db.execute(_IN_HAND, {"queue": worker_queue(worker_id)}).all()
    busy_studies = {study_id for study_id, _ in in_hand}
    busy_classes = {bisect(LENGTH_CLASS_SECONDS, seconds) for _, seconds in in_hand}
    for task in change.db.scalars(_NEXT_OF_EACH_STUDY, {"host": worker_id}).all():
        length_class = bisect(LENGTH_CLASS_SECONDS, task.expected_seconds)
        if task.study_id not in busy_studies and length_class not in busy_classes:
            busy_classes.add(length_class)
            enqueue(change, task)
