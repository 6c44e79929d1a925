"""Creating, showing and deleting studies."""

import hashlib
from uuid import UUID

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from pqzone import catalogue
from pqzone.model.study import PlanSummary, StudyOptions
from pqzone.protocol import Progress
from pqzone_server.exports import service as exports
from pqzone_server.kit.context import Change, find
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.settings import Settings
from pqzone_server.kit.tables import ACTIVE, StudyRow, TaskRow, WorkerRow, ZoneRow
from pqzone_server.queue import workers
from pqzone_server.studies import estimates, lifecycle
from pqzone_server.studies.schemas import NewStudy, Phase, Study, StudyProgress

PHASES: dict[str, Phase] = {
    "read": "reading",
    "prepare": "preparing",
    "host": "planning",
    "measure": "measuring",
    "lab": "lab",
}


def usable_zone(db: Session, zone_id: UUID) -> ZoneRow:
    zone = find(db, ZoneRow, zone_id)
    if zone.problem:
        raise Refusal(409, "zone-refused", "This zone was refused.", zone.problem["detail"])
    return zone


def possible_hosts(db: Session, settings: Settings, body: NewStudy) -> list[WorkerRow]:
    """Online ones first. Refuses a study that no worker, online or not, could run."""
    known = sorted(workers.all_workers(db), key=lambda w: w.last_seen_at, reverse=True)
    known.sort(key=lambda worker: not workers.is_online(worker, settings))
    if body.worker is not None:
        known = [worker for worker in known if body.worker in (str(worker.id), worker.name)]
        if not known:
            remedy = "GET /api/v1/workers lists them."
            raise Refusal(422, "no-worker", f'There is no worker "{body.worker}".', remedy)
    able = [worker for worker in known if workers.can_run(worker, body.cpu_levels)]
    level = lifecycle.highest_level(body)
    if not able and level != "native":
        offered = sorted({level for worker in known for level in worker.machine["levels"]})
        who = "No worker can" if body.worker is None else f'The worker "{body.worker}" cannot'
        raise Refusal(
            422,
            "no-worker",
            f"{who} run the CPU level {level}.",
            f"Choose from {', '.join(offered or ['native'])}, or start a worker that has it.",
        )
    return able


def create(change: Change, body: NewStudy, token_id: UUID, key: str | None = None) -> StudyRow:
    db, request_digest = change.db, hashlib.sha256(body.model_dump_json().encode()).hexdigest()
    if key is not None and (earlier := _earlier(db, token_id, key, request_digest)):
        return earlier
    zone = usable_zone(db, body.zone_id)
    hosts = possible_hosts(db, change.context.settings, body)
    study = StudyRow(
        zone_id=zone.id,
        token_id=token_id,
        idempotency_key=key,
        request_digest=request_digest,
        options=body.options().model_dump(mode="json"),
        wanted_worker_id=None if body.worker is None else hosts[0].id,
        total=_provisional_total(body, hosts),
    )
    if zone.summary:
        study.remaining_seconds = estimates.estimate(
            db, zone, body.options(), hosts
        ).expected_seconds.value
    db.add(study)
    db.flush()
    lifecycle.begin(change, study)
    return study


def _earlier(db: Session, token_id: UUID, key: str, request_digest: str) -> StudyRow | None:
    query = select(StudyRow).where(StudyRow.token_id == token_id, StudyRow.idempotency_key == key)
    study = db.scalar(query)
    if study and study.request_digest != request_digest:
        cause = "This Idempotency-Key was already used for a different study."
        raise Refusal(422, "key-reused", cause, "Use a new key for each study.")
    return study


def _provisional_total(options: StudyOptions, hosts: list[WorkerRow]) -> int:
    timed = sum(
        not hosts or catalogue.listing(algorithm, hosts[0].runnable).runnable
        for algorithm in options.all_algorithms
    )
    each = len(options.denials) * len(options.cpu_levels) * options.rounds
    return timed * (each + bool(options.lab))


def same_again(study: StudyRow) -> NewStudy:
    worker = study.wanted_worker_id and str(study.wanted_worker_id)
    return NewStudy(**study.options, zone_id=study.zone_id, worker=worker)


def delete(change: Change, study: StudyRow) -> None:
    lifecycle.end(change, study, "cancelled")
    exports.drop(change, TaskRow.study_id == study.id)
    change.db.delete(study)


def _current_task(db: Session, study: StudyRow, options: StudyOptions) -> TaskRow | None:
    """What the study is waiting for, which may be work on its zone that others share."""
    keys = [] if study.plan else lifecycle.preparation_keys(study.zone, options).values()
    own = (TaskRow.study_id == study.id) & (TaskRow.kind != "export")
    query = select(TaskRow).where(
        TaskRow.zone_id == study.zone_id,
        TaskRow.state.in_(ACTIVE),
        or_(own, TaskRow.kind == "read", TaskRow.key.in_(keys)),
    )
    return db.scalar(query.order_by(TaskRow.state.desc(), TaskRow.seq).limit(1))


def _waiting(db: Session, settings: Settings, study: StudyRow, options: StudyOptions) -> str | None:
    if worker_id := study.host_id or study.wanted_worker_id:
        worker = db.get(WorkerRow, worker_id)
        offline = worker and not workers.is_online(worker, settings)
        return f"Its worker, {worker.name}, is offline." if worker and offline else None
    online = workers.online_workers(db, settings)
    if not online:
        return workers.NONE_ONLINE
    if not any(workers.can_run(worker, options.cpu_levels) for worker in online):
        return f"No worker that can run {lifecycle.highest_level(options)} is online."
    return None


def show(db: Session, settings: Settings, study: StudyRow) -> Study:
    options, active = StudyOptions(**study.options), study.state in ACTIVE
    task = _current_task(db, study, options) if active else None
    between_tasks: Phase = "measuring" if study.plan else "reading"
    return Study(
        id=study.id,
        state=study.state,
        progress=StudyProgress.model_validate(study),
        phase=PHASES[task.kind] if task else between_tasks if active else "finished",
        activity=Progress(**task.progress) if task and task.progress else None,
        waiting=_waiting(db, settings, study, options) if active else None,
        reason=study.reason,
        zone_id=study.zone_id,
        zone_name=study.zone.label,
        origin=study.zone.apex,
        options=options,
        plan=PlanSummary.model_validate(study.plan) if study.plan else None,
        remaining_seconds=study.remaining_seconds or None,
        worker_id=study.host_id,
        restarts=study.restarts,
        revision=study.revision,
        created_at=study.created_at,
        started_at=study.started_at,
        finished_at=study.finished_at,
    )
