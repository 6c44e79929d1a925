"""Connecting to PostgreSQL, and bringing its schema up to date."""

from pathlib import Path

import pydantic_core
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, create_engine, func, make_url, select

from pqzone.errors import PqzoneError

# Keys of PostgreSQL advisory locks. WORK_LOCK guards every change to zones, studies and tasks.
WORK_LOCK = 0x70717A01
MIGRATION_LOCK = 0x70717A02


def connect(url: str) -> Engine:
    return create_engine(
        make_url(url).set(drivername="postgresql+psycopg"),
        pool_pre_ping=True,
        # Together these are more than the API has threads, so no thread waits for a connection.
        pool_size=30,
        max_overflow=20,
        hide_parameters=True,
        # Behind PgBouncer each transaction may get another connection, which would not know the
        # statements that an earlier one prepared.
        connect_args={"connect_timeout": 5, "client_encoding": "utf8", "prepare_threshold": None},
        json_serializer=lambda value: pydantic_core.to_json(value).decode(),
        json_deserializer=pydantic_core.from_json,
    )


def migrations_folder() -> Path:
    """The wheel has the migrations inside the package, and a checkout has them at its top."""
    packaged = Path(__file__).parents[1] / "migrations"
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "migrations"


def migrate(connection: Connection, revision: str = "head") -> None:
    """Upgrade within the caller's transaction, so that a failure changes nothing."""
    connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    if current_revision(connection) not in (None, *known_revisions()):
        raise PqzoneError("A newer release of pqzone made this database.", "Install that release.")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    command.upgrade(config, revision)


def current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def known_revisions() -> list[str]:
    """The revisions that this release can migrate from, newest first."""
    return [script.revision for script in ScriptDirectory(migrations_folder()).walk_revisions()]


def require_current(connection: Connection) -> None:
    if current_revision(connection) != known_revisions()[0]:
        raise PqzoneError("The database's schema is not this release's.", "Run `pqzone migrate`.")
