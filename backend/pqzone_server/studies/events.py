"""Follows studies on behalf of their listeners.

One loop looks at each followed study and writes its JSON once, however many are listening.
"""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from uuid import UUID

from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select

from pqzone_server.kit.context import Context
from pqzone_server.kit.tables import ACTIVE, StudyRow
from pqzone_server.studies import status
from pqzone_server.studies.schemas import Study

log = logging.getLogger(__name__)

EVENT_SECONDS = 0.25
# The looks slow down so that listeners take only a small share of the server's time.
SECONDS_PER_LISTENER = 0.003
PAUSE_PER_BUSY_SECOND = 10


@dataclass(frozen=True)
class Snapshot:
    revision: int
    active: bool
    json: str

    @classmethod
    def of(cls, study: Study) -> "Snapshot":
        return cls(study.revision, study.state in ACTIVE, study.model_dump_json())


@dataclass
class _Feed:
    latest: Snapshot | None
    """None once the study is gone, or the server is stopping or cannot look."""
    listeners: int = 0
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def publish(self, snapshot: Snapshot | None) -> None:
        if snapshot != self.latest:
            self.latest, changed, self.changed = snapshot, self.changed, asyncio.Event()
            changed.set()


class Audience:
    def __init__(self, context: Context, stopping: threading.Event) -> None:
        self._context = context
        self._stopping = stopping
        self._feeds: dict[UUID, _Feed] = {}
        self._loop: asyncio.Task[None] | None = None

    async def follow(self, study: Study) -> AsyncIterator[str]:
        """The study as JSON now, and after each change until it has ended."""
        sent = Snapshot.of(study)
        yield sent.json
        feed = self._feeds.setdefault(study.id, _Feed(sent))
        feed.listeners += 1
        if self._loop is None or self._loop.done():
            self._loop = asyncio.create_task(self._watch())
        try:
            while sent.active and (latest := feed.latest):
                # A listener that has only just come may know more than the last look found.
                if latest != sent and latest.revision >= sent.revision:
                    sent = latest
                    yield sent.json
                else:
                    await feed.changed.wait()
        finally:
            feed.listeners -= 1
            if feed.listeners == 0:
                del self._feeds[study.id]

    async def _watch(self) -> None:
        pause = EVENT_SECONDS
        while self._feeds:
            await asyncio.sleep(pause)
            feeds = self._feeds.copy()
            found, busy_seconds = await run_in_threadpool(self._look, list(feeds))
            for study_id, feed in feeds.items():
                feed.publish(found.get(study_id))
            listeners = sum(feed.listeners for feed in feeds.values())
            pause = max(
                EVENT_SECONDS,
                listeners * SECONDS_PER_LISTENER,
                busy_seconds * PAUSE_PER_BUSY_SECOND,
            )

    def _look(self, study_ids: list[UUID]) -> tuple[dict[UUID, Snapshot], float]:
        """The studies that still exist, and the CPU seconds that looking took."""
        context, began, found = self._context, time.thread_time(), {}
        try:
            if not self._stopping.is_set():
                with context.catalogue(), context.session() as db:
                    for row in db.scalars(select(StudyRow).where(StudyRow.id.in_(study_ids))):
                        found[row.id] = Snapshot.of(status.show(db, context.settings, row))
        except Exception as error:  # the listeners reconnect, and are then told what is wrong
            log.warning("Could not look at the followed studies: %s", error)
        return found, time.thread_time() - began
