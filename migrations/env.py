"""Alembic's entry point. `pqzone migrate` hands it a connection; `alembic` uses the settings."""

from alembic import context
from sqlalchemy import Connection

from pqzone_server.commands.common import load_settings, open_database
from pqzone_server.kit.tables import Base


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=Base.metadata)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with open_database(load_settings(None)) as engine, engine.begin() as opened:
        run(opened)
