"""Starts Knot, NSD or BIND on loopback with one zone and, as far as possible, its defaults."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import dns.exception
import dns.message
import dns.query
import dns.rcode

HOST = "127.0.0.1"
START_SECONDS = 300


class _Program(NamedTuple):
    command: tuple[str, ...]
    configuration: str


PROGRAMS = {
    "Knot": _Program(
        ("knotd",),
        """
server:
  listen: {host}@{port}
  rundir: {folder}
database:
  storage: {folder}
acl:
  - id: loopback
    address: {host}
    action: transfer
zone:
  - domain: "{origin}"
    acl: loopback
    file: "{zone}"
    zonefile-sync: -1
""",
    ),
    "NSD": _Program(
        ("nsd", "-d"),
        """
server:
  ip-address: {host}@{port}
  username: ""
  database: ""
  pidfile: ""
  zonesdir: "{folder}"
  xfrdir: "{folder}"
  xfrdfile: ""
  zonelistfile: "{folder}/zones"
  cookie-secret-file: "{folder}/cookies"
  rrl-ratelimit: 0
remote-control:
  control-enable: no
zone:
  name: "{origin}"
  zonefile: "{zone}"
  provide-xfr: {host} NOKEY
""",
    ),
    "BIND": _Program(
        ("named", "-g", "-4"),
        """
options {{
  directory "{folder}";
  listen-on port {port} {{ {host}; }};
  pid-file none;
  session-keyfile none;
  recursion no;
  dnssec-validation no;
  notify no;
  allow-transfer {{ {host}; }};
  tcp-listen-queue 1024;
  check-integrity no;
}};
controls {{ }};
zone "{origin}" {{ type primary; file "{zone}"; }};
""",
    ),
}


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def processes(self) -> list[Path]:
        """The server's folders in /proc. NSD is three processes."""
        folders = [Path(f"/proc/{self.pid}")]
        for folder in folders:
            for children in folder.glob("task/*/children"):
                folders += [Path("/proc", pid) for pid in children.read_text().split()]
        return folders

    def memory_bytes(self, field: str) -> int:
        """VmRSS or VmHWM of the largest process. NSD's processes share the zone's pages."""
        lines = (
            line
            for folder in self.processes()
            for line in (folder / "status").read_text().splitlines()
        )
        return 1024 * max(int(line.split()[1]) for line in lines if line.startswith(field))

    def transfer_bytes(self, origin: str) -> int:
        """The DNS messages of one AXFR, as dig counts them."""
        command = ["dig", f"@{HOST}", "-p", str(self.port), "+noall", "+stats", origin, "AXFR"]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return int(said.rpartition("bytes ")[2].partition(")")[0])

    def cpu_seconds(self) -> float:
        """The time that all of its threads have run, in the kernel too."""
        files = (each for folder in self.processes() for each in folder.glob("task/*/schedstat"))
        return sum(int(each.read_text().split()[0]) for each in files) / 1e9


@contextmanager
def serving(name: str, origin: str, zone: Path) -> Iterator[Server]:
    """Runs one of PROGRAMS, from when it answers for the zone until the block ends."""
    (program, *flags), configuration = PROGRAMS[name]
    path = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    if not path:
        sys.exit(f"{program} is not installed. Run scripts/setup --test.")
    with tempfile.TemporaryDirectory(prefix=program) as folder:
        port, config, log = _free_port(), Path(folder, "conf"), Path(folder, "log")
        config.write_text(
            configuration.format(host=HOST, port=port, folder=folder, origin=origin, zone=zone)
        )
        with log.open("w") as output:
            process = subprocess.Popen([path, *flags, "-c", config], stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(port, origin):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"{name} does not serve {zone}:\n{log.read_text()[-2000:]}")
                time.sleep(0.1)
            yield Server(port, process.pid)
        finally:
            process.terminate()
            process.wait()


def _answers(port: int, origin: str) -> bool:
    with suppress(OSError, EOFError, dns.exception.Timeout):
        reply = dns.query.tcp(dns.message.make_query(origin, "SOA"), HOST, 5, port)
        return reply.rcode() == dns.rcode.NOERROR
    return False


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])
