"""Starts the stack in order, starts again whatever dies, and stops it all in reverse."""

import logging
import os
import platform
import sys
import time
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPException

from sqlalchemy import Engine, exc, select
from sqlalchemy.orm import Session

from pqzone_server.access import tokens
from pqzone_server.kit.settings import Settings
from pqzone_server.kit.tables import TokenRow, WorkerRow
from pqzone_server.stack import postgres, redis
from pqzone_server.stack.folder import Folder, write_private
from pqzone_server.stack.processes import Child

log = logging.getLogger(__name__)

# -P keeps the current folder off the import path.
PQZONE = [sys.executable, "-P", "-c", "from pqzone.cli import main; main()"]
NOT_FOR_WORKERS = ("PQZONE_DATABASE_URL", "PQZONE_ADMIN_TOKEN")
ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
RESTART_PAUSE_SECONDS = 2


class Supervisor(ExitStack):
    def __init__(self, settings: Settings, folder: Folder, host: str, port: int) -> None:
        super().__init__()
        self._settings, self._folder, self._host, self._port = settings, folder, host, port
        self._children: list[Child] = []
        self._reach = ANY_ADDRESS.get(host, host)
        self.url = f"http://{f'[{self._reach}]' if ':' in self._reach else self._reach}:{port}"
        self.environment = os.environ | {"PQZONE_LOG_LEVEL": settings.log_level}

    def start_stores(self) -> None:
        """Starts Redis and PostgreSQL unless the settings name others, and notes their URLs."""
        private = self._folder.choose_ports()
        started = []
        if not self._settings.broker_url:
            self.environment["PQZONE_BROKER_URL"] = private.broker_url
            write_private(self._folder.path / "broker-url", f"{private.broker_url}\n")
            started.append((redis, self._start(redis.server(self._folder, private))))
        if not self._settings.database_url:
            self.environment["PQZONE_DATABASE_URL"] = private.database_url
            started.append((postgres, self._start(postgres.server(self._folder, private))))
        for store, child in started:
            store.wait_until_ready(child, private)

    def start_services(self, engine: Engine, *, with_worker: bool) -> None:
        flags = ["--data", str(self._folder.path), "--host", self._host, "--port", str(self._port)]
        api = Child("api", [*PQZONE, "serve", *flags], options={"env": self.environment})
        self._start(api)
        worker = self._start(self._worker(engine)) if with_worker else None
        api.wait_until(self._api_answers)
        if worker:
            worker.wait_until(lambda: _worker_registered(engine))

    def watch(self) -> None:
        while True:
            time.sleep(0.2)
            for child in self._children:
                if (
                    not child.running
                    and time.monotonic() - child.started_at > RESTART_PAUSE_SECONDS
                ):
                    self._restart(child)

    def _start(self, child: Child) -> Child:
        self.callback(child.stop)
        self._children.append(child)
        child.start()
        self._folder.record(self._children)
        return child

    def _restart(self, child: Child) -> None:
        fields = {"process": child.name, "status": child.process and child.process.returncode}
        log.warning("A process ended; starting it again", extra={"fields": fields})
        child.started_at = time.monotonic()
        try:
            child.start()
            self._folder.record(self._children)
        except (OSError, exc.OperationalError) as error:
            log.warning("That failed, and will be tried again: %s", error)

    def _worker(self, engine: Engine) -> Child:
        environment = {
            "PQZONE_CACHE_DIR": str(self._folder.subfolder("cache")),
            "PQZONE_WORKER_NAME": f"{platform.node()} (pqzone up)",
            **{key: value for key, value in self.environment.items() if key not in NOT_FOR_WORKERS},
        }

        def give_token() -> None:
            with Session(engine) as db, db.begin():
                environment["PQZONE_WORKER_TOKEN"] = tokens.rotate(db, tokens.WORKER_SLOT, "worker")
                # The last process with that token has ended, whether or not it said so.
                for row in db.scalars(_OWN_WORKERS):
                    row.stopped = True

        command = [*PQZONE, "worker", "--server", self.url]
        return Child("worker", command, options={"env": environment}, before_start=give_token)

    def _api_answers(self) -> bool:
        connection = HTTPConnection(self._reach, self._port, timeout=10)
        try:
            connection.request("GET", "/healthz")
            connection.getresponse()
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()
        return True


_OWN_WORKERS = select(WorkerRow).join(TokenRow).where(TokenRow.slot == tokens.WORKER_SLOT)


def _worker_registered(engine: Engine) -> bool:
    with Session(engine) as db:
        return db.scalar(_OWN_WORKERS.where(~WorkerRow.stopped)) is not None
