"""The data folder of `pqzone up`: its lock, its secrets and the record of its processes."""

import fcntl
import json
import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, Field

from pqzone.errors import PqzoneError
from pqzone_server.stack.processes import Child, birth, check_port, end_leftover


def _secret() -> str:
    return secrets.token_hex(24)


class Private(BaseModel):
    """How to reach the private servers. Ports are kept, so that other workers reconnect."""

    version: int = 1
    postgres_port: int = 0
    postgres_password: str = Field(default_factory=_secret)
    redis_port: int = 0
    redis_password: str = Field(default_factory=_secret)

    @property
    def database_url(self) -> str:
        address = f"127.0.0.1:{self.postgres_port}"
        return f"postgresql://pqzone:{self.postgres_password}@{address}/postgres"

    @property
    def broker_url(self) -> str:
        return f"redis://:{self.redis_password}@127.0.0.1:{self.redis_port}/0"


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, readable by its owner alone."""
    draft = path.with_name(path.name + ".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._private = self.path / "private.json"
        self._processes = self.path / "processes.json"

    def subfolder(self, name: str) -> Path:
        folder = self.path / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    @property
    def has_database(self) -> bool:
        return (self.path / "postgres").exists()

    def in_use(self) -> bool:
        try:
            with (self.path / "lock").open() as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def acquire(self) -> bool:
        """Locks the folder until this process ends, and ends what an earlier run left behind."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise PqzoneError(
                f"Cannot use {self.path} as the data folder: {error.strerror}. "
                "Choose another with --data."
            ) from error
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            return False
        if self._processes.exists():
            for entry in reversed(json.loads(self._processes.read_text()).values()):
                end_leftover(entry["pid"], entry["born"], entry["stop_signal"])
        return True

    def record(self, children: Iterable[Child]) -> None:
        entries = {
            child.name: {"pid": child.process.pid, "born": born, "stop_signal": child.stop_signal}
            for child in children
            if child.process and (born := birth(child.process.pid))
        }
        write_private(self._processes, json.dumps(entries, indent=1))

    def private(self) -> Private:
        return Private.model_validate_json(self._private.read_text())

    def choose_ports(self) -> Private:
        """Make the secrets on first use, and give up any port that another program has taken."""
        private = self.private() if self._private.exists() else Private()
        private.postgres_port = _usable_port(private.postgres_port, taken=private.redis_port)
        private.redis_port = _usable_port(private.redis_port, taken=private.postgres_port)
        write_private(self._private, private.model_dump_json(indent=1))
        return private


def _usable_port(wanted: int, taken: int) -> int:
    try:
        port = check_port("127.0.0.1", wanted)
    except OSError:
        port = check_port("127.0.0.1", 0)
    return _usable_port(0, taken) if port == taken else port
