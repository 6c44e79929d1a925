"""What becomes of a study whose host has gone."""

from sqlalchemy import or_, select

from pqzone_server.kit.context import Change
from pqzone_server.kit.tables import ACTIVE, StudyRow, WorkerRow, now
from pqzone_server.queue.workers import all_workers, can_run, is_online
from pqzone_server.studies import lifecycle


def replace_lost_hosts(change: Change) -> None:
    settings = change.context.settings
    workers = all_workers(change.db)
    online = [worker for worker in workers if is_online(worker, settings)]
    offline = {worker.id: worker for worker in workers if worker not in online}
    stranded = select(StudyRow).where(StudyRow.state == "running", StudyRow.host_id.in_(offline))
    for study in change.db.scalars(stranded).all():
        assert study.host_id and study.started_at
        host = offline[study.host_id]
        silent_seconds = (now() - host.last_seen_at).total_seconds()
        # Hours of results are worth waiting out a reboot for; a minute's are not.
        worked_seconds = (host.last_seen_at - study.started_at).total_seconds()
        patience = max(
            settings.host_lost_seconds, min(worked_seconds / 10, settings.give_up_seconds)
        )
        levels = study.options["cpu_levels"]
        movable = not study.wanted_worker_id and any(can_run(other, levels) for other in online)
        if movable and silent_seconds > patience:
            _move(change, study, host)
        elif silent_seconds > settings.give_up_seconds:
            _fail(change, study, host)


def abandon_host(change: Change, worker: WorkerRow) -> None:
    involved = or_(StudyRow.host_id == worker.id, StudyRow.wanted_worker_id == worker.id)
    query = select(StudyRow).where(StudyRow.state.in_(ACTIVE), involved)
    for study in change.db.scalars(query).all():
        (_fail if study.wanted_worker_id else _move)(change, study, worker)


def _move(change: Change, study: StudyRow, host: WorkerRow) -> None:
    if study.restarts + 1 < change.context.settings.max_attempts:
        lifecycle.start_again(change, study)
    else:
        _fail(change, study, host)


def _fail(change: Change, study: StudyRow, host: WorkerRow) -> None:
    reason = f"Its worker, {host.name}, went offline and did not come back. Run the study again."
    lifecycle.end(change, study, "failed", reason)
