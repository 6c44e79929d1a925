"""The loop that makes every fault pass: it finds work that was dropped, and picks it up again."""

import logging
import threading
import time
from datetime import timedelta

from sqlalchemy import delete, exc, select

from pqzone.protocol import Fault
from pqzone_server.coordinator import attempts
from pqzone_server.exports import service as exports
from pqzone_server.kit.context import Change, Context
from pqzone_server.kit.tables import SessionRow, TaskRow, now
from pqzone_server.queue import queueing
from pqzone_server.queue.workers import served_queues
from pqzone_server.studies import recovery
from pqzone_server.zones.sources import Sources

log = logging.getLogger(__name__)

TIDY_EVERY_SWEEPS = 15
SILENT_WORKER = Fault(
    kind="failed",
    cause="The worker stopped answering.",
    remedy="Look in its log, and check that it has enough memory.",
)


def run(context: Context, sources: Sources, stop: threading.Event) -> None:
    listening_since, sweeps = time.monotonic(), 0
    while not stop.wait(context.settings.sweep_seconds):
        try:
            # A worker cannot be blamed for its silence while we could not hear it.
            if time.monotonic() - listening_since > context.settings.lease_seconds:
                with context.change() as change:
                    _requeue_silent(change)
                    recovery.replace_lost_hosts(change)
                    _give_up_unserved(change)
            _resend_lost(context)
            sources.resume()
            if sweeps % TIDY_EVERY_SWEEPS == 0:
                _tidy(context)
            sweeps += 1
        except (exc.OperationalError, exc.InterfaceError) as error:
            log.warning("The sweep cannot use the database: %s", error.orig)
            listening_since = time.monotonic()
        except Exception:
            log.exception("The sweep failed")


def _untouched(change: Change, state: str, seconds: float) -> list[TaskRow]:
    before = now() - timedelta(seconds=seconds)
    query = select(TaskRow).where(TaskRow.state == state, TaskRow.touched_at < before)
    return list(change.db.scalars(query.order_by(TaskRow.seq)))


def _requeue_silent(change: Change) -> None:
    for task in _untouched(change, "running", change.context.settings.lease_seconds):
        if task.state == "running":  # giving up on an earlier one may have cancelled it
            attempts.fail(change, task, SILENT_WORKER)


def _give_up_unserved(change: Change) -> None:
    """A study's host has longer: see `recovery`."""
    seconds = change.context.settings.give_up_seconds
    served = served_queues(change.db, change.context.settings)
    fault = Fault(
        kind="failed",
        cause=f"No worker that could do this came online within {seconds:g} s.",
        remedy="Start one with `pqzone worker`, and try again.",
    )
    for task in _untouched(change, "queued", seconds):
        if task.state == "queued" and task.queue not in served and task.cell is None:
            attempts.give_up(change, task, fault)


def _resend_lost(context: Context) -> None:
    """A queued task whose queue is empty was lost. If it was not, its second copy does no harm."""
    seconds = context.settings.resend_seconds
    with context.change() as change:
        late = {task.queue for task in _untouched(change, "queued", seconds)}
        late &= served_queues(change.db, context.settings) if late else set()
    # Outside the lock, since a broker that is down takes seconds to say so.
    empty = {queue for queue in late if context.broker.length(queue) == 0}
    if empty:
        with context.change() as change:
            for task in _untouched(change, "queued", seconds):
                if task.queue in empty:
                    queueing.enqueue(change, task)


def _tidy(context: Context) -> None:
    context.files.drop_abandoned_drafts()
    with context.change() as change:
        change.db.execute(delete(SessionRow).where(SessionRow.expires_at < now()))
        exports.drop_expired(change)
