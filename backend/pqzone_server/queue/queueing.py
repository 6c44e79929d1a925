"""Putting tasks on queues, and choosing which measurement a worker gets next."""

from bisect import bisect
from functools import partial
from uuid import UUID

from sqlalchemy import ColumnElement, bindparam, select, update
from sqlalchemy.orm import aliased

from pqzone.protocol import Job, worker_queue
from pqzone_server.kit.context import Change
from pqzone_server.kit.tables import ACTIVE, UNFINISHED, StudyRow, TaskRow, now

# A worker has one measurement in hand for each of these lengths: under 5 s, under 5 minutes, and
# longer. The host's lock lets them take turns, so a short study never waits out a long one.
LANE_SECONDS = (5, 300)

# Built once, since they run between every two measurements.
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
    """Workers that are running any of these hear of it at their next heartbeat."""
    unfinished = update(TaskRow).where(TaskRow.state.in_(UNFINISHED), *which)
    change.db.execute(unfinished.values(state="cancelled", touched_at=now()))


def dispatch(change: Change, worker_id: UUID) -> None:
    """Fill the worker's free lanes. The study with the least time left goes first."""
    in_hand = change.db.execute(_IN_HAND, {"queue": worker_queue(worker_id)}).all()
    busy_studies = {study_id for study_id, _ in in_hand}
    busy_lanes = {bisect(LANE_SECONDS, seconds) for _, seconds in in_hand}
    for task in change.db.scalars(_NEXT_OF_EACH_STUDY, {"host": worker_id}).all():
        lane = bisect(LANE_SECONDS, task.expected_seconds)
        if task.study_id not in busy_studies and lane not in busy_lanes:
            busy_lanes.add(lane)
            enqueue(change, task)
