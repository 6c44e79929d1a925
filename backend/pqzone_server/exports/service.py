"""An export is a task whose result is a file. The file is kept for a day."""

from datetime import timedelta
from uuid import UUID

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from pqzone.base import Denial
from pqzone.model.study import StudyOptions
from pqzone.protocol import PREPARE_QUEUE, ExportJob
from pqzone_server.kit.context import Change
from pqzone_server.kit.problems import Refusal, not_found
from pqzone_server.kit.tables import ACTIVE, StudyRow, TaskRow, now
from pqzone_server.queue import queueing

# Each can take hours, so more could hold every thread of a worker, and keep studies waiting.
MAX_AT_ONCE = 3


def request(change: Change, study: StudyRow, algorithm: str, denial: Denial | None) -> TaskRow:
    """The export that is under way or ready, or else a new one."""
    options = StudyOptions(**study.options)
    job = ExportJob(algorithm=algorithm, denial=denial or options.denials[0])
    _check(study, options, job)
    earlier = select(TaskRow).where(
        TaskRow.study_id == study.id, TaskRow.kind == "export", TaskRow.state.in_([*ACTIVE, "done"])
    )
    for task in change.db.scalars(earlier):
        if task.job == job.model_dump():
            return task
    under_way = select(TaskRow.id).where(TaskRow.kind == "export", TaskRow.state.in_(ACTIVE))
    if len(change.db.scalars(under_way).all()) >= MAX_AT_ONCE:
        cause = f"{MAX_AT_ONCE} exports are under way, which is the limit."
        raise Refusal(409, "too-many-exports", cause, "Wait for one to end, or delete one.")
    task = queueing.new_task(job, PREPARE_QUEUE, study.zone_id, study_id=study.id)
    queueing.enqueue(change, task)
    return task


def _check(study: StudyRow, options: StudyOptions, job: ExportJob) -> None:
    if study.plan is None:
        raise Refusal(409, "not-ready", "This study has no plan yet.", "Ask once it is measuring.")
    runnable = [name for name in options.all_algorithms if name not in study.plan["size_only"]]
    for chosen, choices in ((job.algorithm, runnable), (job.denial, options.denials)):
        if chosen not in choices:
            cause = f"This study does not sign with {chosen}."
            raise Refusal(422, "invalid-request", cause, f"Choose from: {', '.join(choices)}.")


def find_export(db: Session, export_id: UUID) -> TaskRow:
    task = db.get(TaskRow, export_id)
    if task is None or task.kind != "export":
        raise not_found("export")
    return task


def drop(change: Change, *which: ColumnElement[bool]) -> None:
    dropped = delete(TaskRow).where(TaskRow.kind == "export", *which).returning(TaskRow.id)
    for task_id in change.db.scalars(dropped):
        change.context.files.export(task_id).unlink(missing_ok=True)


def drop_expired(change: Change) -> None:
    before = now() - timedelta(seconds=change.context.settings.export_seconds)
    drop(change, TaskRow.state.not_in(ACTIVE), TaskRow.touched_at < before)
