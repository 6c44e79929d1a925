"""What the service's commands share: flags, settings and opening the database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from pydantic_settings import SettingsError
from sqlalchemy import Engine, exc

from pqzone.broker_url import celery_settings
from pqzone.errors import InputError, PqzoneError
from pqzone_server.kit import database
from pqzone_server.kit.settings import Settings
from pqzone_server.stack import postgres
from pqzone_server.stack.folder import Folder
from pqzone_server.stack.processes import check_port

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8053

DataDir = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="DIR", help="Default: PQZONE_DATA_DIR, or ~/.local/share/pqzone."
    ),
]
Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]


def load_settings(data: Path | None) -> Settings:
    remedy = "docs/service.md lists the settings."
    try:
        settings = Settings(data_dir=data) if data else Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = f"PQZONE_{str(first['loc'][0]).upper()}"
        raise InputError(f"{name} is not usable: {first['msg']}.", remedy) from None
    except SettingsError:
        raise InputError("PQZONE_PUBLIC_ZONES is not JSON.", remedy) from None
    if settings.broker_url:
        celery_settings(settings.broker_url.get_secret_value(), {})  # refuses a bad address
    return settings


def usable_port(host: str, port: int) -> int:
    try:
        return check_port(host, port)
    except OSError as error:
        cause = f"Cannot listen on {host} port {port}: {error.strerror}."
        raise PqzoneError(cause, "Choose another with --host or --port.") from None


@contextmanager
def connected(url: str) -> Iterator[Engine]:
    try:
        engine = database.connect(url)
    except (exc.ArgumentError, ValueError):
        remedy = "Write it as postgresql://USER:PASSWORD@HOST/DATABASE."
        raise InputError("PQZONE_DATABASE_URL is not a URL.", remedy) from None
    try:
        yield engine
    except exc.OperationalError as error:
        cause = f"The database cannot be used: {str(error.orig).splitlines()[0]}."
        raise PqzoneError(cause, "Check that it runs, and PQZONE_DATABASE_URL.") from None
    finally:
        engine.dispose()


@contextmanager
def open_database(settings: Settings, *, create: bool = False) -> Iterator[Engine]:
    """The configured database, or the data folder's own, which is started if it is not running."""
    folder = Folder(settings.data_dir)
    with ExitStack() as stack:
        if settings.database_url:
            url = settings.database_url.get_secret_value()
        elif not (create or folder.has_database):
            remedy = "Name the folder of `pqzone up` with --data, or set PQZONE_DATABASE_URL."
            raise InputError(f"There is no database in {folder.path}.", remedy)
        elif folder.acquire():
            private = folder.choose_ports()
            server = postgres.server(folder, private)
            stack.callback(server.stop)
            server.start()
            folder.record([server])
            postgres.wait_until_ready(server, private)
            url = private.database_url
        else:
            url = folder.private().database_url
        yield stack.enter_context(connected(url))
