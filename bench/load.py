"""The service under load: listeners, readers, a flood of what-ifs, hard zones and many studies."""

import argparse
import os
import resource
import secrets
import selectors
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import httpx
from harness import (
    PQZONE,
    ZONE_HELP,
    print_machine,
    print_table,
    say,
    workspace,
    zone_file,
)

READS_EACH = 20
UDP_SIZES = (512, 1232, 1400, 4096)
FOLLOWED_STUDY = {"algorithms": ["ecdsa-p256", "falcon-512"], "mode": "full"}
QUICK_PARTS = ["chain", "readers", "listeners", "flood", "delete"]
PARTS = [*QUICK_PARTS, "studies", "registry"]
SMALL_STUDY = {"algorithms": ["ecdsa-p256", "falcon-512"], "rounds": 2}


@contextmanager
def service(folder: Path) -> Iterator[httpx.Client]:
    """A `pqzone up` of its own, with nothing cached."""
    token = secrets.token_urlsafe()
    environment = os.environ | {
        "PQZONE_ADMIN_TOKEN": token,
        "PQZONE_CACHE_DIR": str(folder / "cache"),
        "PQZONE_LOG_LEVEL": "warning",
        "PQZONE_PUBLIC_ZONES": "[]",
        "PQZONE_DATABASE_URL": "",
        "PQZONE_BROKER_URL": "",
        "PQZONE_PUBLIC_URL": "",
    }
    command = [str(PQZONE), "up", "--data", str(folder / "data"), "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = next((line for line in process.stdout or () if "/signin" in line), None)
            if link is None:
                sys.exit("pqzone up did not start.")
            yield httpx.Client(
                base_url=httpx.URL(link.split()[-1]).join("/api/v1"),
                headers={"Authorization": f"Bearer {token}"},
                event_hooks={"response": [httpx.Response.raise_for_status]},
                timeout=None,
                trust_env=False,
            )
        finally:
            process.terminate()


def finish(api: httpx.Client, study_id: str) -> Any:
    api.get(f"/studies/{study_id}/events")  # ends when the study does
    study = api.get(f"/studies/{study_id}").json()
    if study["state"] != "done" or study["progress"]["failed"]:
        sys.exit(f"A study did not finish whole: {study}")
    return study


def first_study(api: httpx.Client, file: Path, rounds: int) -> tuple[str, list[list[str]]]:
    started = time.perf_counter()
    with file.open("rb") as content:
        zone = api.post("/zones", content=content).json()
    study_id = api.post("/studies", json={"zone_id": zone["id"], "rounds": rounds}).json()["id"]
    plan = finish(api, study_id)["plan"]
    report = api.get(f"/studies/{study_id}/report").json()
    seconds = time.perf_counter() - started
    what = f"Upload to report: {plan['measurement_count']} measurements, {plan['mode']} mode"
    rows = [[what, f"{seconds:.1f} s"]]
    if plan["mode"] == "full":
        timed = sum(
            cell["rounds"] * (cell["sign"]["mean_seconds"] + cell["verify"]["mean_seconds"])
            for cell in report["cells"]
        )
        rows.append(["of which signing and validating", f"{timed:.1f} s"])
    return study_id, rows


def percentile_row(what: str, milliseconds: list[float]) -> list[str]:
    median, p95 = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20)[-1]
    result = f"95th percentile {p95:.0f} ms (median {median:.0f} ms)"
    return [what, result]


def read(api: httpx.Client, paths: list[str]) -> list[float]:
    """Times each request on one connection. Nothing is inflated, to spare the server's cores."""
    connection, milliseconds = HTTPConnection(api.base_url.host, api.base_url.port), []
    for path in paths:
        started = time.perf_counter()
        connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
        response = connection.getresponse()
        response.read()
        if response.status != 200:
            sys.exit(f"A reader got {response.status}.")
        milliseconds.append((time.perf_counter() - started) * 1000)
    return milliseconds


def shared_path(api: httpx.Client, study_id: str) -> str:
    return f"/api/v1/shared/{api.post(f'/studies/{study_id}/shares').json()['token']}"


def fresh_what_ifs(shared: str) -> list[str]:
    return [f"{shared}?udp_size={1000 + n}" for n in range(READS_EACH)]


def readers(api: httpx.Client, study_id: str, count: int) -> list[list[str]]:
    shared = shared_path(api, study_id)
    paths = [f"{shared}?udp_size={UDP_SIZES[n % len(UDP_SIZES)]}" for n in range(READS_EACH)]
    with ThreadPoolExecutor(count) as pool:
        together = [ms for each in pool.map(read, [api] * count, [paths] * count) for ms in each]
    fresh = read(api, fresh_what_ifs(shared))
    crowd = f"{count} readers of a link, without pauses, over {len(UDP_SIZES)} UDP limits"
    return [
        percentile_row(crowd, together),
        percentile_row("One reader, each what-if new to the server", fresh),
    ]


def send_all(api: httpx.Client, paths: list[str], stack: ExitStack) -> selectors.BaseSelector:
    """Sends each request on a connection of its own, and waits for no answer."""
    selector = stack.enter_context(selectors.DefaultSelector())
    for path in paths:
        connection = socket.create_connection((api.base_url.host, api.base_url.port or 80))
        head = (
            f"GET {path} HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\nConnection: close\r\n"
        )
        connection.sendall(f"{head}Authorization: {api.headers['authorization']}\r\n\r\n".encode())
        selector.register(stack.enter_context(connection), selectors.EVENT_READ, bytearray())
    return selector


def answers(selector: selectors.BaseSelector) -> Iterator[bytearray]:
    """Each whole answer, as its connection is closed."""
    while selector.get_map():
        for key, _ in selector.select():
            if data := os.read(key.fd, 1 << 16):
                key.data.extend(data)
            else:
                yield selector.unregister(key.fd).data


def listeners(api: httpx.Client, count: int, rounds: int) -> list[list[str]]:
    """The same study with one listener and with many, who all connect while it runs."""
    zone = api.post("/zones", json={"sample": "root-like"}).json()

    def seconds_with(listening: int, rounds: int) -> float:
        started, body = time.perf_counter(), {"zone_id": zone["id"], "rounds": rounds}
        study_id = api.post("/studies", json=body | FOLLOWED_STUDY).json()["id"]
        with ExitStack() as stack:
            streams = send_all(api, [f"/api/v1/studies/{study_id}/events"] * listening, stack)
            if not all(b'"state":"done"' in heard for heard in answers(streams)):
                sys.exit("A listener did not hear the study end.")
        finish(api, study_id)
        return time.perf_counter() - started

    seconds_with(1, 1)  # prepares the zone and times the libraries
    alone, crowded = seconds_with(1, rounds), seconds_with(count, rounds)
    result = f"{crowded / alone:.2f}× its {alone:.1f} s with one; no measurement lost"
    return [[f"A study with {count} progress listeners", result]]


def flood(api: httpx.Client, study_id: str, count: int) -> list[list[str]]:
    """While the flood lasts, others read the same link, and ask new what-ifs on another."""
    flooded, other = shared_path(api, study_id), shared_path(api, study_id)
    with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
        pending = send_all(api, [f"{flooded}?udp_size={2000 + n}" for n in range(count)], stack)
        statuses = pool.submit(lambda: Counter(int(each.split()[1]) for each in answers(pending)))
        waits_ms = read(api, [f"{other}?udp_size=1900", flooded])
        while not statuses.done():
            waits_ms += read(api, [f"{other}?udp_size={1900 + len(waits_ms)}"])
    served, refused = statuses.result()[200], statuses.result()[429]
    return [
        [f"{count} new what-ifs at once on one link", f"{served} served, {refused} refused"],
        ["The slowest other reader meanwhile", f"{max(waits_ms):.0f} ms"],
    ]


def chain(api: httpx.Client, folder: Path, length: int) -> list[list[str]]:
    """A zone in which every CNAME leads through all those after it."""
    lines = ["$ORIGIN chain.test.", "@ 60 SOA ns host 1 1 1 1 1", "@ NS ns", "ns A 192.0.2.1"]
    lines += [f"alias-number-{n} CNAME alias-number-{n + 1}" for n in range(length)]
    zone = api.post("/zones", content="\n".join(lines)).json()
    study_id = api.post("/studies", json={"zone_id": zone["id"], "mode": "sizes"}).json()["id"]
    finish(api, study_id)
    read(api, fresh_what_ifs(shared_path(api, study_id))[:3])
    result = f"the API's peak memory is {api_peak_mib(folder):.0f} MiB"
    return [[f"A study of {length:,} chained CNAMEs, and 3 what-ifs", result]]


def delete_crowded_zone(api: httpx.Client, count: int) -> list[list[str]]:
    """The studies are long, so nearly all of them are unfinished when their zone goes."""
    zone = api.post("/zones", json={"sample": "small-business"}).json()
    for _ in range(count):
        api.post("/studies", json={"zone_id": zone["id"], **SMALL_STUDY, "rounds": 20})
    started = time.perf_counter()
    api.delete(f"/zones/{zone['id']}")
    seconds = time.perf_counter() - started
    return [[f"Deleting a zone with {count:,} unfinished studies", f"{seconds:.2f} s"]]


def many_studies(api: httpx.Client, count: int) -> list[str]:
    body = {"zone_id": api.post("/zones", json={"sample": "small-business"}).json()["id"]}
    started = time.perf_counter()
    with ThreadPoolExecutor(20) as pool:
        queued = list(
            pool.map(lambda _: api.post("/studies", json=body | SMALL_STUDY), range(count))
        )
    measurements = sum(finish(api, each.json()["id"])["progress"]["done"] for each in queued)
    result = f"all finished in {time.perf_counter() - started:.0f} s"
    return [f"{count} studies queued at once, {measurements} measurements", result]


def api_peak_mib(folder: Path) -> float:
    """The most memory that the API which serves this folder has held."""
    wanted = f"\0serve\0--data\0{folder / 'data'}\0".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if wanted in (process / "cmdline").read_bytes():
                return int((process / "status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    sys.exit("The API's process was not found.")


def registry(api: httpx.Client, file: Path, folder: Path) -> list[list[str]]:
    """A large zone's upload, and the what-ifs of a study of it under every denial."""
    before_mib, started = api_peak_mib(folder), time.perf_counter()
    with file.open("rb") as content:
        zone = api.post("/zones", content=content).json()
    seconds, grown_mib = time.perf_counter() - started, api_peak_mib(folder) - before_mib
    body = {"zone_id": zone["id"], "denials": ["nsec", "nsec3", "nsec3-optout"], "rounds": 2}
    study_id = api.post("/studies", json=body).json()["id"]
    finish(api, study_id)
    total_seconds = time.perf_counter() - started
    first, *later = read(api, fresh_what_ifs(shared_path(api, study_id)))
    what = f"Uploading `{file.name}`, {file.stat().st_size / 1e9:.2f} GB"
    return [
        [what, f"{seconds:.0f} s; the API's peak memory rose {grown_mib:.0f} MiB"],
        ["With a study of it: 3 denials, 2 rounds", f"{total_seconds:.0f} s"],
        ["Its first report, which loads the shapes", f"{first:.0f} ms"],
        percentile_row("Its what-ifs, each new to the server", later),
    ]


def measure(api: httpx.Client, folder: Path, arguments: argparse.Namespace) -> Iterator[list[str]]:
    def wanted(part: str) -> bool:
        if part in arguments.parts:
            say(f"Measuring: {part}")
        return part in arguments.parts

    if wanted("chain"):  # first, since it reads the API's peak memory
        yield from chain(api, folder, arguments.cnames)
    if {"readers", "flood"} & set(arguments.parts):
        study_id, rows = first_study(api, zone_file(arguments.zone, folder), arguments.rounds)
        yield from rows
        if wanted("readers"):
            yield from readers(api, study_id, arguments.readers)
        if wanted("flood"):
            yield from flood(api, study_id, arguments.flood)
    if wanted("listeners"):
        yield from listeners(api, arguments.listeners, arguments.rounds)
    if wanted("delete"):
        yield from delete_crowded_zone(api, arguments.deleted_studies)
    if wanted("studies"):
        yield many_studies(api, arguments.studies)
    if wanted("registry") and arguments.registry_zone:
        yield from registry(api, zone_file(arguments.registry_zone, folder), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=QUICK_PARTS)
    parser.add_argument("--zone", default="root-like", help=ZONE_HELP)
    parser.add_argument("--registry-zone", default="nl", help="likewise, for the part registry")
    parser.add_argument("--rounds", type=int, default=16)
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--listeners", type=int, default=500)
    parser.add_argument("--flood", type=int, default=200, help="what-ifs at once on one link")
    parser.add_argument("--cnames", type=int, default=30_000)
    parser.add_argument("--deleted-studies", type=int, default=1000)
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with workspace(arguments.threads) as folder:
        print_machine()
        with service(folder) as api:
            print_table(["the service", "result"], measure(api, folder, arguments))


if __name__ == "__main__":
    main()
