"""A private Redis: on loopback, behind a password."""

import shutil

import redis

from pqzone.errors import PqzoneError
from pqzone_server.stack.folder import Folder, Private, write_private
from pqzone_server.stack.processes import Child


def find_program() -> str:
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise PqzoneError(
            "redis-server was not found. Install it (apt install redis-server), "
            "or set PQZONE_BROKER_URL to a Redis of your own."
        )
    return program


def server(folder: Folder, private: Private) -> Child:
    home = folder.subfolder("redis")
    # Nothing is saved: the API sends lost tasks again, and a torn file could stop a restart.
    lines = [
        "bind 127.0.0.1",
        f"port {private.redis_port}",
        f"requirepass {private.redis_password}",
        'save ""',
        "maxmemory-policy noeviction",
    ]
    write_private(home / "redis.conf", "\n".join(lines) + "\n")
    return Child(
        "redis",
        [find_program(), "redis.conf"],
        log=folder.subfolder("logs") / "redis.log",
        options={"cwd": home},
    )


def wait_until_ready(child: Child, private: Private) -> None:
    def answers() -> bool:
        try:
            with redis.Redis.from_url(private.broker_url, socket_timeout=5) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    child.wait_until(answers)
