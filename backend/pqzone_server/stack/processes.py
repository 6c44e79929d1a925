"""Child processes that end with their parent, and can be found again if they did not."""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pqzone.errors import PqzoneError

PR_SET_PDEATHSIG = 1
STOP_SECONDS = 15
START_SECONDS = 120


@dataclass
class Child:
    """One supervised process. `options` go to Popen."""

    name: str
    command: list[str]
    stop_signal: signal.Signals = signal.SIGTERM
    log: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)
    before_start: Callable[[], None] = lambda: None
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0.0

    def start(self) -> None:
        self.before_start()
        prctl = ctypes.CDLL(None).prctl
        with contextlib.ExitStack() as stack:
            output = stack.enter_context(self.log.open("ab")) if self.log else None
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # In its own group a child gets no Ctrl-C, so we can stop them in order.
                process_group=0,
                preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, int(self.stop_signal)),
                **self.options,
            )
        self.started_at = time.monotonic()

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def stop(self) -> None:
        if self.process is None:
            return
        self.process.send_signal(self.stop_signal)
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def wait_until(self, ready: Callable[[], bool], restarts: int = 0) -> None:
        """Return once `ready`, starting the process again up to `restarts` times if it exits."""
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if not self.running and restarts:
                restarts -= 1
                time.sleep(0.5)
                self.start()
            elif not self.running or time.monotonic() > deadline:
                raise PqzoneError(f"The {self.name} process did not start. {self._last_words()}")
            time.sleep(0.05)

    def _last_words(self) -> str:
        if self.log is None:
            return "Its messages are above."
        lines = self.log.read_text(errors="replace").splitlines()[-8:]
        return "\n".join([f"The end of {self.log}:", *lines])


def birth(pid: int) -> str | None:
    """When a process started, which tells it from a later one with its id. None if it ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return None
    state, start_ticks = fields[0], fields[19]
    return None if state in "ZX" else f"{boot}/{start_ticks}"


def end_leftover(pid: int, born: str, stop_signal: int) -> None:
    """End a process of an earlier run, if that very process is still alive."""
    for number in (stop_signal, signal.SIGKILL):
        if birth(pid) == born:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
        deadline = time.monotonic() + STOP_SECONDS
        while birth(pid) == born and time.monotonic() < deadline:
            time.sleep(0.05)


def check_port(host: str, port: int) -> int:
    """The port, or a free one for 0. Raises OSError if it cannot be listened on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
        return int(probe.getsockname()[1])
