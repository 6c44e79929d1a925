"""Which workers exist, which are online, and what each can run."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqzone.base import CpuLevel
from pqzone.protocol import PREPARE_QUEUE, PROTOCOL, Hello, level_queue, worker_queue
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.settings import Settings
from pqzone_server.kit.tables import TokenRow, WorkerRow, now

NONE_ONLINE = "No worker is online. Start one with `pqzone worker`."


def is_online(worker: WorkerRow, settings: Settings) -> bool:
    silence = now() - worker.last_seen_at
    return not worker.stopped and silence < timedelta(seconds=settings.lease_seconds)


def all_workers(db: Session) -> Sequence[WorkerRow]:
    return db.scalars(select(WorkerRow).order_by(WorkerRow.seq)).all()


def online_workers(db: Session, settings: Settings) -> list[WorkerRow]:
    return [worker for worker in all_workers(db) if is_online(worker, settings)]


def can_run(worker: WorkerRow, levels: Iterable[CpuLevel]) -> bool:
    return set(levels) <= set(worker.machine["levels"])


def queues_of(worker: WorkerRow) -> list[str]:
    return [worker_queue(worker.id), PREPARE_QUEUE, *map(level_queue, worker.machine["levels"])]


def served_queues(db: Session, settings: Settings) -> set[str]:
    return {queue for worker in online_workers(db, settings) for queue in queues_of(worker)}


def runnable_ids(db: Session, settings: Settings) -> set[str]:
    """What the online workers can time or, with none online, what the known ones could."""
    workers = online_workers(db, settings) or all_workers(db)
    return {algorithm for worker in workers for algorithm in worker.runnable}


def register(db: Session, hello: Hello, token: TokenRow) -> WorkerRow:
    if hello.protocol != PROTOCOL:
        raise Refusal(
            409,
            "other-protocol",
            f"The worker speaks protocol {hello.protocol} and the server {PROTOCOL}.",
            "Install the same release of pqzone on both.",
        )
    identity = hello.model_dump_json(include={"name", "machine"})
    fingerprint = hashlib.sha256(identity.encode()).hexdigest()
    worker = db.scalar(select(WorkerRow).where(WorkerRow.fingerprint == fingerprint))
    if worker is None:
        machine = hello.machine.model_dump(mode="json")
        worker = WorkerRow(name=hello.name, fingerprint=fingerprint, machine=machine)
        db.add(worker)
    worker.token_id, worker.runnable = token.id, hello.runnable
    worker.last_seen_at, worker.stopped = now(), False
    db.flush()
    return worker
