"""`pqzone up`."""

import signal
import sys
from types import FrameType
from typing import Annotated

import typer
from sqlalchemy.orm import Session

from pqzone.errors import PqzoneError
from pqzone.logs import configure_logs
from pqzone_server.access import tokens
from pqzone_server.commands.common import (
    DEFAULT_HOST,
    DEFAULT_PORT,
    DataDir,
    Host,
    Port,
    connected,
    load_settings,
    usable_port,
)
from pqzone_server.kit import database
from pqzone_server.stack.folder import Folder
from pqzone_server.stack.supervisor import Supervisor

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _stop(_number: int, _frame: FrameType | None) -> None:
    """Exits, and ignores further signals so that they cannot cut the database's shutdown short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    sys.exit(0)


def up(
    data: DataDir = None,
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    worker: Annotated[bool, typer.Option(help="Whether to measure on this machine.")] = True,
) -> None:
    """Start the page, the API, a worker, and a private PostgreSQL and Redis. Ctrl-C stops them.

    With PQZONE_DATABASE_URL or PQZONE_BROKER_URL set, that one is used instead.
    PQZONE_ADMIN_TOKEN sets a token of your own choosing.
    """
    settings = load_settings(data)
    if sys.stderr.isatty() and "log_level" not in settings.model_fields_set:
        settings.log_level = "warning"  # so that the sign-in link does not scroll away
    configure_logs(settings.log_level)
    for number in STOP_SIGNALS:
        # Under nohup SIGHUP is ignored, and it must stay so.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    folder = Folder(settings.data_dir)
    if not folder.acquire():
        remedy = "Stop that one, or give this one another folder with --data."
        raise PqzoneError(f"Another pqzone is using {folder.path}.", remedy)
    with Supervisor(settings, folder, host, usable_port(host, port)) as stack:
        stack.start_stores()
        engine = stack.enter_context(connected(stack.environment["PQZONE_DATABASE_URL"]))
        with Session(engine) as db, db.begin():
            database.migrate(db.connection())
            secret = tokens.rotate(db, tokens.LINK_SLOT, "admin")
        stack.start_services(engine, with_worker=worker)
        base = str(settings.public_url or stack.url).rstrip("/")
        print(f"pqzone is running, with its data in {folder.path}. Ctrl-C stops it.")
        print(f"Sign in: {base}/signin?token={secret}", flush=True)
        stack.watch()
