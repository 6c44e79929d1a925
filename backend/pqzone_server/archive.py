"""Backups: a tar of a manifest, each table in PostgreSQL's COPY text form, and the zones' files.

It needs no pg_dump, and any later release can read it, by migrating from the manifest's revision.
"""

import gzip
import json
import tarfile
import tempfile
import zlib
from io import BytesIO
from typing import IO, Any

import psycopg
from psycopg.sql import SQL, Identifier
from sqlalchemy import Connection, Engine, MetaData, Table, func, select

from pqzone.errors import InputError, PqzoneError
from pqzone_server.kit import database
from pqzone_server.kit.files import FileStore
from pqzone_server.kit.tables import Base, ZoneRow, now

FORMAT = 1
MANIFEST = "manifest.json"
CHUNK_BYTES = 1 << 20
# Exports are not saved, since they can be made again; nor are browsers' sessions.
LEFT_OUT = {"tasks": "WHERE kind NOT IN ('export', 'names')", "sessions": "WHERE false"}
DAMAGE = (
    *(EOFError, gzip.BadGzipFile, zlib.error, tarfile.TarError),
    *(KeyError, json.JSONDecodeError, UnicodeError, psycopg.DataError, psycopg.IntegrityError),
)


def _tables(connection: Connection) -> list[Table]:
    """Ours, as they are in the database, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: name in Base.metadata.tables)
    return metadata.sorted_tables


def _cursor(connection: Connection) -> psycopg.Cursor[Any]:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver.cursor()


def _columns(names: list[str]) -> psycopg.sql.Composed:
    return SQL(", ").join(map(Identifier, names))


def _add(tar: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode = content.seek(0, 2), 0o600
    content.seek(0)
    tar.addfile(entry, content)


def write(engine: Engine, files: FileStore, out: IO[bytes]) -> int:
    """One consistent moment of a server that may be running. Gives the number of zone files."""
    snapshot = engine.execution_options(isolation_level="REPEATABLE READ")
    with (
        snapshot.begin() as connection,
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=out) as deflated,
        tarfile.open(fileobj=deflated, mode="w|") as tar,
    ):
        database.require_current(connection)
        columns = {table.name: table.columns.keys() for table in _tables(connection)}
        stored = select(ZoneRow.sha256).where(ZoneRow.sha256.is_not(None)).distinct()
        hashes = sorted(map(str, connection.scalars(stored)))
        manifest = {
            "format": FORMAT,
            "revision": database.current_revision(connection),
            "created_at": now().isoformat(),
            "tables": columns,
            "zones": hashes,
        }
        _add(tar, MANIFEST, BytesIO(json.dumps(manifest, indent=1).encode()))
        for name, names in columns.items():
            query = SQL("COPY (SELECT {} FROM {} {}) TO STDOUT").format(
                _columns(names), Identifier(name), SQL(LEFT_OUT.get(name, ""))
            )
            with tempfile.TemporaryFile(dir=files.drafts) as spool:
                with _cursor(connection).copy(query) as rows:
                    spool.writelines(rows)
                _add(tar, f"tables/{name}", spool)
        for sha256 in hashes:
            try:
                with files.zone(sha256).open("rb") as file:
                    _add(tar, f"zones/{sha256}", file)
            except FileNotFoundError:
                raise PqzoneError(
                    f"The zone file {files.zone(sha256)} is missing.",
                    "Check --data. If the zone was deleted just now, run the backup again.",
                ) from None
    return len(hashes)


def _damaged(why: str) -> InputError:
    return InputError(f"This is not a whole pqzone backup: {why}.", "Nothing was restored.")


def _member(tar: tarfile.TarFile, name: str) -> IO[bytes]:
    """Members are read in order and never unpacked by their own names."""
    entry = tar.next()
    content = tar.extractfile(entry) if entry and entry.name == name and entry.isfile() else None
    if content is None:
        raise _damaged(f"{name} is missing")
    return content


def _read_manifest(tar: tarfile.TarFile) -> dict[str, Any]:
    manifest: dict[str, Any] = json.load(_member(tar, MANIFEST))
    if manifest["format"] > FORMAT or manifest["revision"] not in database.known_revisions():
        raise InputError("A newer release of pqzone made this backup.", "Install that release.")
    return manifest


def _make_empty(connection: Connection, revision: str) -> None:
    """`pqzone migrate`, or a first start, may have made the tables already."""
    tables = _tables(connection)
    if database.current_revision(connection):
        if connection.scalar(select(func.count()).select_from(ZoneRow)):
            remedy = "Restore into a new data folder, or an empty database."
            raise InputError("This database already holds zones.", remedy)
        for table in reversed(tables):
            table.drop(connection)
        connection.exec_driver_sql("DROP TABLE alembic_version")
    database.migrate(connection, revision)


def _load_table(connection: Connection, name: str, columns: list[str], content: IO[bytes]) -> None:
    cursor, table = _cursor(connection), Identifier(name)
    with cursor.copy(SQL("COPY {} ({}) FROM STDIN").format(table, _columns(columns))) as rows:
        while chunk := content.read(CHUNK_BYTES):
            rows.write(chunk)
    if "seq" in columns:
        restart = SQL("SELECT setval(pg_get_serial_sequence(%s, 'seq'), max(seq)) FROM {}")
        cursor.execute(restart.format(table), [name])


def _load_zone(files: FileStore, sha256: str, content: IO[bytes]) -> None:
    with files.draft(limit_bytes=None) as draft:
        while chunk := content.read(CHUNK_BYTES):
            draft.write(chunk)
        if draft.finish() != sha256:
            raise _damaged("a zone's file does not match its hash")
        draft.keep_as(files.zone(sha256))


def read(engine: Engine, files: FileStore, source: IO[bytes]) -> int:
    """All of it or none of it. Gives the number of zone files."""
    try:
        with (
            engine.begin() as connection,
            gzip.open(source) as inflated,
            tarfile.open(fileobj=inflated, mode="r|") as tar,
        ):
            manifest = _read_manifest(tar)
            _make_empty(connection, manifest["revision"])
            for name, columns in manifest["tables"].items():
                _load_table(connection, name, columns, _member(tar, f"tables/{name}"))
            for sha256 in manifest["zones"]:
                _load_zone(files, sha256, _member(tar, f"zones/{sha256}"))
            inflated.read()  # gzip's checksum is at the end
            database.migrate(connection)
            return len(manifest["zones"])
    except DAMAGE as error:
        raise _damaged(str(error).partition("\n")[0]) from None
