"""Finds out who holds a lock file, so that whoever waits for it can be told."""

import pwd
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import major, minor
from pathlib import Path

PROC = Path("/proc")
ENGINE_NAME = "pqzone-engine"
UNKNOWN_HOLDER = "Waiting for another pqzone on this host."


@dataclass(frozen=True)
class _Process:
    pid: int
    name: str
    parent: int
    user: str
    paused: bool

    @classmethod
    def read(cls, pid: int) -> "_Process":
        lines = (PROC / str(pid) / "status").read_text(errors="replace").splitlines()
        status = {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
        user = status["Uid"].split()[0]
        with suppress(KeyError):
            user = pwd.getpwuid(int(user)).pw_name
        paused = status["State"].upper().startswith("T")
        return cls(pid, status["Name"], int(status["PPid"]), user, paused)

    @property
    def command(self) -> str:
        """Such as `pqzone compare`. Further arguments are left out, since they may be private."""
        words = (PROC / str(self.pid) / "cmdline").read_text(errors="replace").split("\0")
        names = [Path(word).name for word in words]
        if "pqzone" not in names:
            return self.name
        start = names.index("pqzone")
        return " ".join(names[start : start + 2]).strip()


def holders_of(path: Path) -> list[int]:
    """The ids of the processes that hold a lock on this file, as far as they can be seen."""
    try:
        file, table = path.stat(), (PROC / "locks").read_text()
    except OSError:
        return []
    key = f"{major(file.st_dev):02x}:{minor(file.st_dev):02x}:{file.st_ino}"
    # A line reads "1: FLOCK ADVISORY WRITE pid major:minor:inode 0 EOF". A waiter's has "->" too.
    rows = map(str.split, table.splitlines())
    return [int(row[4]) for row in rows if row[1] == "FLOCK" and row[5] == key]


def describe_wait(holders: Sequence[int]) -> str:
    """Names the first of the holders, and says what to do if it is paused."""
    if not holders:
        return UNKNOWN_HOLDER
    try:
        processes = [_Process.read(holders[0])]
        if processes[0].name == ENGINE_NAME:  # The user knows the command that started it.
            processes.insert(0, _Process.read(processes[0].parent))
        owner = processes[0]
        who = f"`{owner.command}` (process {owner.pid}, user {owner.user})"
    except OSError:  # It has just ended, or belongs to another container.
        return UNKNOWN_HOLDER
    paused = " ".join(str(each.pid) for each in processes if each.paused)
    if not paused:
        return f"Waiting for {who}, which holds this host's lock."
    return (
        f"Waiting for {who}, which holds this host's lock and is paused. "
        f"Resume it with `fg` or `kill -CONT {paused}`, or end it."
    )
