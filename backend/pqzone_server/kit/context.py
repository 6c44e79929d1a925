"""What a running API holds. It reads through `session`, and writes through `change`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Annotated, TypeVar
from uuid import UUID

from fastapi import Depends, Request
from sqlalchemy import Engine, func, select
from sqlalchemy.orm import Session

from pqzone import catalogue
from pqzone.catalogue.algorithm import Algorithm
from pqzone_server.kit.broker import Broker
from pqzone_server.kit.database import WORK_LOCK
from pqzone_server.kit.files import FileStore
from pqzone_server.kit.problems import not_found
from pqzone_server.kit.settings import Settings
from pqzone_server.kit.tables import Row

R = TypeVar("R", bound=Row)


@dataclass
class Context:
    settings: Settings
    engine: Engine
    broker: Broker
    files: FileStore
    # The catalogue entries that workers have announced. `queue.workers.load_plugins` sets them.
    plugins: list[Algorithm] = field(default_factory=list)

    def catalogue(self) -> AbstractContextManager[None]:
        """Makes the ids of the workers' plug-ins valid in this thread or task."""
        return catalogue.extended(self.plugins)

    def session(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def change(self) -> Iterator["Change"]:
        """A transaction that has the zones, studies and tasks to itself.

        Such transactions last milliseconds, so one lock for all of them costs little, and it
        leaves no race between a result, a cancellation, a deletion and the sweep.
        """
        with self.session() as db:
            db.execute(select(func.pg_advisory_xact_lock(WORK_LOCK)))
            change = Change(self, db)
            yield change
            db.commit()
        for action in change.afterwards:
            action()


@dataclass
class Change:
    context: Context
    db: Session
    # These run after the commit, so a transaction that fails has no effects outside the database.
    afterwards: list[Callable[[], object]] = field(default_factory=list)


def find(db: Session, table: type[R], row_id: UUID) -> R:
    row = db.get(table, row_id)
    if row is None:
        raise not_found(table.__name__.removesuffix("Row").lower())
    return row


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Ctx = Annotated[Context, Depends(_context)]
