"""`pqzone serve`."""

import gc
import logging
import resource
import sys
import threading
from types import FrameType

import uvicorn
from sqlalchemy.orm import Session

from pqzone.errors import InputError
from pqzone.logs import configure_logs
from pqzone_server.access import tokens
from pqzone_server.app import create_app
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
from pqzone_server.kit.broker import Broker
from pqzone_server.kit.context import Context
from pqzone_server.kit.files import FileStore
from pqzone_server.studies import reports

log = logging.getLogger(__name__)

GRACE_SECONDS = 3
SWITCH_SECONDS = 0.001


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Tells the event streams to end, since uvicorn would otherwise wait for them."""
        self.config.app.state.stopping.set()  # type: ignore[union-attr]
        super().handle_exit(sig, frame)


def _warm_up() -> None:
    reports.warm_up()
    # Without this, each full garbage collection walks every imported module, which stalls readers.
    gc.freeze()


def _make_room_for_a_crowd() -> None:
    # Every listener holds a connection, and the usual soft limit is 1,024 open files.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    # While a report is being built, other threads wait this long each time they need to run.
    sys.setswitchinterval(SWITCH_SECONDS)


def serve(data: DataDir = None, host: Host = DEFAULT_HOST, port: Port = DEFAULT_PORT) -> None:
    """Start only the API and the page, on the database and broker named in the environment."""
    settings = load_settings(data)
    if not (settings.database_url and settings.broker_url):
        raise InputError(
            "`pqzone serve` needs PQZONE_DATABASE_URL and PQZONE_BROKER_URL.",
            "Set both, or use `pqzone up`, which starts its own.",
        )
    secrets = [settings.admin_token, settings.worker_token]
    configure_logs(settings.log_level, [each.get_secret_value() for each in secrets if each])
    port = usable_port(host, port)
    _make_room_for_a_crowd()
    with connected(settings.database_url.get_secret_value()) as engine:
        with Session(engine) as db, db.begin():
            database.require_current(db.connection())
            tokens.adopt_configured(db, settings)
        broker = Broker(settings.broker_url.get_secret_value())
        config = uvicorn.Config(
            create_app(Context(settings, engine, broker, FileStore(settings))),
            host=host,
            port=port,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
        log.info("Serving", extra={"fields": {"host": host, "port": port}})
        _Server(config).run()
