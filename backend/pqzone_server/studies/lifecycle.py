"""A study's steps: its zone is read, then prepared; a worker hosts it, then measures."""

import logging

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from pqzone.analysis.timing.plan import denials_to_prepare
from pqzone.base import CpuLevel, Denial
from pqzone.model.engine import Tally, ZoneSummary
from pqzone.model.study import Plan, StudyOptions
from pqzone.protocol import (
    PREPARE_QUEUE,
    Fault,
    Hosted,
    HostJob,
    LabJob,
    MeasureJob,
    PrepareJob,
    level_queue,
    worker_queue,
)
from pqzone_server.kit.context import Change
from pqzone_server.kit.tables import ACTIVE, StudyRow, StudyState, TaskRow, WorkerRow, ZoneRow, now
from pqzone_server.queue import queueing

log = logging.getLogger(__name__)

# Only for choosing a lane and telling the time left.
LAB_SECONDS = 10


def preparation_keys(zone: ZoneRow, options: StudyOptions) -> dict[Denial, str]:
    """What must be prepared. A key is equal for all studies that get the same counts and shapes."""
    if zone.summary is None:
        return {}
    hashing = f"/{options.nsec3_iterations}/{options.nsec3_salt}"
    return {
        denial: f"{denial}/{options.keys}{'' if denial == 'nsec' else hashing}"
        for denial in denials_to_prepare(options, ZoneSummary.model_validate(zone.summary))
    }


def preparations(db: Session, zone: ZoneRow, options: StudyOptions) -> dict[Denial, TaskRow]:
    """Those that exist, in any state."""
    keys = preparation_keys(zone, options)
    query = select(TaskRow).where(TaskRow.zone_id == zone.id, TaskRow.key.in_(keys.values()))
    found = {row.key: row for row in db.scalars(query)}
    return {denial: found[key] for denial, key in keys.items() if key in found}


def tallies(db: Session, tasks: dict[Denial, TaskRow]) -> dict[Denial, Tally]:
    """Of those that are done, without loading their shapes."""
    tally = select(TaskRow.result["tally"])
    return {
        denial: Tally.model_validate(db.scalar(tally.where(TaskRow.id == task.id)))
        for denial, task in tasks.items()
        if task.state == "done"
    }


def highest_level(options: StudyOptions) -> CpuLevel:
    """Every worker has `native`, and one that has an x86 level has those below it."""
    return max(options.cpu_levels, key=lambda level: (level != "native", level))


def _unhosted(db: Session, zone: ZoneRow) -> list[StudyRow]:
    query = select(StudyRow).where(StudyRow.zone_id == zone.id, StudyRow.state == "queued")
    return list(db.scalars(query.order_by(StudyRow.seq)))


def begin(change: Change, study: StudyRow) -> None:
    """A new study gives a preparation that once failed another chance."""
    for task in preparations(change.db, study.zone, StudyOptions(**study.options)).values():
        if task.state in ("failed", "cancelled"):
            task.failures, task.fault = 0, None
            queueing.enqueue(change, task)
    advance(change, study)


def advance_zone(change: Change, zone: ZoneRow) -> None:
    for study in _unhosted(change.db, zone):
        advance(change, study)


def advance(change: Change, study: StudyRow) -> None:
    """Queue whatever a study that has no host yet needs next."""
    zone, options = study.zone, StudyOptions(**study.options)
    if zone.problem:
        return end(change, study, "failed", f"The zone was refused. {zone.problem['detail']}")
    hosting = select(TaskRow.id).where(TaskRow.study_id == study.id, TaskRow.kind == "host")
    if zone.state != "ready" or change.db.scalar(hosting):
        return None
    tasks = preparations(change.db, zone, options)
    for denial, key in preparation_keys(zone, options).items():
        if denial not in tasks:
            job = PrepareJob(denial=denial, options=options)
            tasks[denial] = queueing.new_task(job, PREPARE_QUEUE, zone.id, key=key)
            queueing.enqueue(change, tasks[denial])
        elif tasks[denial].state == "failed":
            reason = f"The zone could not be prepared. {Fault.model_validate(tasks[denial].fault)}"
            return end(change, study, "failed", reason)
    if all(task.state == "done" for task in tasks.values()):
        _seek_host(change, study, options, tasks)
    return None


def _seek_host(
    change: Change, study: StudyRow, options: StudyOptions, prepared: dict[Denial, TaskRow]
) -> None:
    spent_seconds = sum(
        (task.touched_at - task.started_at).total_seconds()
        for task in prepared.values()
        if task.started_at and task.touched_at > study.created_at
    )
    job = HostJob(
        options=options, tallies=tallies(change.db, prepared), spent_seconds=spent_seconds
    )
    wanted = study.wanted_worker_id
    queue = worker_queue(wanted) if wanted else level_queue(highest_level(options))
    queueing.enqueue(change, queueing.new_task(job, queue, study.zone_id, study_id=study.id))


def settle_hosting(change: Change, study: StudyRow, task: TaskRow) -> None:
    if task.state == "failed":
        return end(change, study, "failed", str(Fault.model_validate(task.fault)))
    hosted, host = Hosted.model_validate(task.result), change.db.get_one(WorkerRow, task.worker_id)
    host.speeds = host.speeds | {
        f"{item.algorithm}/{item.cpu_level}": item.model_dump(mode="json") for item in hosted.speeds
    }
    tasks = _planned_tasks(study, hosted.plan, worker_queue(host.id))
    change.db.add_all(tasks)
    study.state, study.started_at = "running", task.started_at
    study.host_id, study.total = host.id, len(tasks)
    study.plan = hosted.plan.model_dump(mode="json", exclude={"measurements"})
    study.remaining_seconds = sum(task.expected_seconds for task in tasks)
    return _go_on(change, study)


def _planned_tasks(study: StudyRow, plan: Plan, queue: str) -> list[TaskRow]:
    def task(job: MeasureJob | LabJob, cell: str, seconds: float) -> TaskRow:
        return queueing.new_task(
            job, queue, study.zone_id, study_id=study.id, cell=cell, expected_seconds=seconds
        )

    measurements = [
        task(MeasureJob(planned=p), f"{p.algorithm}/{p.denial}/{p.cpu_level}", p.expected_seconds)
        for p in plan.measurements
    ]
    lab_runs = [
        task(LabJob(algorithm=algorithm, options=plan.lab), f"{algorithm}/lab", LAB_SECONDS)
        for algorithm in plan.algorithms
        if plan.lab and algorithm not in plan.size_only
    ]
    return measurements + lab_runs


def settle_measurement(change: Change, study: StudyRow, task: TaskRow) -> None:
    seconds = [task.expected_seconds]
    if task.state == "failed":
        # The cell's other rounds would fail the same way, and take as long to.
        seconds += change.db.scalars(
            update(TaskRow)
            .where(TaskRow.study_id == study.id, TaskRow.cell == task.cell)
            .where(TaskRow.state == "waiting")
            .values(state="failed")
            .returning(TaskRow.expected_seconds)
        )
        study.failed += len(seconds)
    study.done += len(seconds)
    study.remaining_seconds = max(0.0, study.remaining_seconds - sum(seconds))
    if study.failed == study.total:
        reason = f"Every measurement failed. {Fault.model_validate(task.fault)}"
        return end(change, study, "failed", reason)
    return _go_on(change, study)


def _go_on(change: Change, study: StudyRow) -> None:
    study.revision += 1
    if study.done == study.total:
        end(change, study, "done")
    elif study.host_id:
        queueing.dispatch(change, study.host_id)


def end(change: Change, study: StudyRow, state: StudyState, reason: str | None = None) -> None:
    if study.state not in ACTIVE:
        return
    study.state, study.finished_at, study.remaining_seconds = state, now(), 0.0
    study.reason = reason and reason.replace("\0", "")
    study.revision += 1
    fields = {"study_id": study.id, "state": state, "done": study.done, "failed": study.failed}
    change.afterwards.append(lambda: log.info("A study ended", extra={"fields": fields}))
    queueing.cancel(change, TaskRow.study_id == study.id, TaskRow.kind != "export")
    if study.host_id:
        queueing.dispatch(change, study.host_id)
    else:
        _cancel_unwanted_preparations(change, study.zone)


def _cancel_unwanted_preparations(change: Change, zone: ZoneRow) -> None:
    others = [StudyOptions(**study.options) for study in _unhosted(change.db, zone)]
    wanted = {key for options in others for key in preparation_keys(zone, options).values()}
    queueing.cancel(
        change, TaskRow.zone_id == zone.id, TaskRow.kind == "prepare", TaskRow.key.not_in(wanted)
    )


def start_again(change: Change, study: StudyRow) -> None:
    """Throw away what the last host measured, because a ratio never mixes machines."""
    change.db.execute(delete(TaskRow).where(TaskRow.study_id == study.id, TaskRow.kind != "export"))
    study.state, study.host_id, study.plan, study.started_at = "queued", None, None, None
    study.done = study.failed = 0
    study.restarts += 1
    study.revision += 1
    advance(change, study)
