"""A private PostgreSQL: on loopback, behind a password, with no Unix socket."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

import psycopg

from pqzone.errors import PqzoneError
from pqzone_server.stack.folder import Folder, Private
from pqzone_server.stack.processes import Child

# After a crash, the old server's backends hold its shared memory for a moment.
START_RETRIES = 10


def find_programs(version: str = "*") -> Path:
    """The folder of initdb and postgres: the given major version's, or the newest."""
    root = Path("/usr")
    found = [
        *root.glob(f"lib/postgresql/{version}/bin/initdb"),
        *root.glob(f"pgsql-{version}/bin/initdb"),
    ]
    if found:
        return max(found, key=lambda path: (len(str(path)), path)).parent
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    package = "postgresql" if version == "*" else f"postgresql-{version}"
    raise PqzoneError(
        f"PostgreSQL's server programs were not found. Install them (apt install {package}), "
        "or set PQZONE_DATABASE_URL to a database of your own."
    )


def _account() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root, so root runs it as this account. None for others."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def _hand_over(cluster: Path) -> tuple[str, dict[str, Any]]:
    """Gives the folder to PostgreSQL's account. Returns the path and Popen options to use."""
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
    account = _account()
    if account is None:
        return str(cluster), options
    if cluster.stat().st_uid != account.pw_uid:
        for path in [*cluster.rglob("*"), cluster]:
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
    # That account may not be able to walk down to the folder (under /root, say). An inherited
    # descriptor leads straight there, and no parent's permissions have to be loosened.
    descriptor = os.open(cluster, os.O_RDONLY | os.O_DIRECTORY)
    options |= {
        "user": account.pw_uid,
        "group": account.pw_gid,
        "extra_groups": [],
        "pass_fds": [descriptor],
    }
    return f"/proc/self/fd/{descriptor}", options


def _create_cluster(folder: Folder, password: str) -> None:
    """Runs initdb in a folder of another name, so that no half-made database is ever used."""
    programs = find_programs()
    shutil.rmtree(folder.path / "postgres.new", ignore_errors=True)
    draft = folder.subfolder("postgres.new")
    path, options = _hand_over(draft)
    initdb = [str(programs / "initdb"), "-D", path, "-U", "pqzone", "-E", "UTF8", "--locale=C"]
    # With no terminal, initdb reads the password from its input, where no other user can see it.
    done = subprocess.run(
        [*initdb, "--auth=scram-sha-256", "--pwprompt"],
        input=f"{password}\n{password}\n",
        text=True,
        capture_output=True,
        start_new_session=True,
        **options,
    )
    if done.returncode != 0:
        raise PqzoneError(f"PostgreSQL could not create its files in {draft}:\n{done.stderr}")
    draft.rename(folder.path / "postgres")


def server(folder: Folder, private: Private) -> Child:
    cluster = folder.path / "postgres"
    if not cluster.exists():
        _create_cluster(folder, private.postgres_password)
    programs = find_programs((cluster / "PG_VERSION").read_text().strip())
    path, options = _hand_over(cluster)
    settings = {
        "listen_addresses": "127.0.0.1",
        "port": private.postgres_port,
        "unix_socket_directories": "",
        "log_checkpoints": "off",
        "log_min_error_statement": "panic",
    }
    return Child(
        "postgres",
        [str(programs / "postgres"), "-D", path, *(f"--{k}={v}" for k, v in settings.items())],
        stop_signal=signal.SIGINT,
        log=folder.subfolder("logs") / "postgres.log",
        options=options,
        # We hold the folder's lock and have ended its old server, so this file can only be stale.
        # PostgreSQL would believe it if its process id now belonged to something else.
        before_start=lambda: (cluster / "postmaster.pid").unlink(missing_ok=True),
    )


def wait_until_ready(child: Child, private: Private) -> None:
    def accepts() -> bool:
        try:
            psycopg.connect(private.database_url, connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    child.wait_until(accepts, restarts=START_RETRIES)
