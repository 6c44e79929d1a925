"""`pqzone migrate`."""

from pqzone_server.commands.common import DataDir, load_settings, open_database
from pqzone_server.kit import database


def migrate(data: DataDir = None) -> None:
    """Bring the database up to date. `pqzone up` does this by itself."""
    with open_database(load_settings(data)) as engine, engine.begin() as connection:
        database.migrate(connection)
        print(f"The database is at revision {database.current_revision(connection)}.")
