"""The service under load: a study end to end, many readers of its link, many studies at once."""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import httpx
from harness import (
    PQZONE,
    ZONE_HELP,
    against,
    print_machine,
    print_table,
    say,
    workspace,
    zone_file,
)

STUDY_TARGET_SECONDS = 30
READ_TARGET_MS = 300
WHAT_IF_TARGET_MS = 200
READS_EACH = 20
UDP_SIZES = (512, 1232, 1400, 4096)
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
    verdict = against(seconds, STUDY_TARGET_SECONDS, at_most=True)
    rows = [[what, f"{seconds:.1f} s", f"{STUDY_TARGET_SECONDS} s", verdict]]
    if plan["mode"] == "full":
        timed = sum(
            cell["rounds"] * (cell["sign"]["mean_seconds"] + cell["verify"]["mean_seconds"])
            for cell in report["cells"]
        )
        rows.append(["of which signing and validating", f"{timed:.1f} s", "", ""])
    return study_id, rows


def percentile_row(what: str, milliseconds: list[float], target_ms: int) -> list[str]:
    median, p95 = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20)[-1]
    result = f"95th percentile {p95:.0f} ms (median {median:.0f} ms)"
    return [what, result, f"{target_ms} ms", against(p95, target_ms, at_most=True)]


def read(api: httpx.Client, paths: list[str]) -> list[float]:
    """As a browser on its own connection, but without inflating, to spare the server's cores."""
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
        percentile_row(crowd, together, READ_TARGET_MS),
        percentile_row("One reader, each what-if new to the server", fresh, WHAT_IF_TARGET_MS),
    ]


def many_studies(api: httpx.Client, count: int) -> list[str]:
    body = {"zone_id": api.post("/zones", json={"sample": "small-business"}).json()["id"]}
    started = time.perf_counter()
    with ThreadPoolExecutor(20) as pool:
        queued = list(
            pool.map(lambda _: api.post("/studies", json=body | SMALL_STUDY), range(count))
        )
    measurements = sum(finish(api, each.json()["id"])["progress"]["done"] for each in queued)
    result = f"all finished in {time.perf_counter() - started:.0f} s"
    return [f"{count} studies queued at once, {measurements} measurements", result, "all", "met"]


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
        [what, f"{seconds:.0f} s; the API's peak memory rose {grown_mib:.0f} MiB", "", ""],
        ["With a study of it: 3 denials, 2 rounds", f"{total_seconds:.0f} s", "", ""],
        ["Its first report, which loads the shapes", f"{first:.0f} ms", "", ""],
        percentile_row("Its what-ifs, each new to the server", later, WHAT_IF_TARGET_MS),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zone", default="root-like", help=ZONE_HELP)
    parser.add_argument("--registry-zone", default="nl", help="likewise; empty leaves it out")
    parser.add_argument("--rounds", type=int, default=16)
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    with workspace(arguments.threads) as folder:
        file = zone_file(arguments.zone, folder)
        print_machine()
        with service(folder) as api:
            say("One study")
            study_id, rows = first_study(api, file, arguments.rounds)
            say("Its readers")
            rows += readers(api, study_id, arguments.readers)
            say("Many studies")
            rows.append(many_studies(api, arguments.studies))
            if arguments.registry_zone:
                say("A registry's zone")
                rows += registry(api, zone_file(arguments.registry_zone, folder), folder)
    print_table([file.name, "result", "target", ""], rows)


if __name__ == "__main__":
    main()
