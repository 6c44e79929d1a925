import os
import shutil
from collections.abc import Callable
from importlib.metadata import distribution
from typing import Any

from typer import Exit

from pqzone import catalogue, wording
from pqzone.errors import PqzoneError
from pqzone_worker import host, settings
from pqzone_worker.cache import Cache
from pqzone_worker.commands.common.options import AsJson
from pqzone_worker.libcrypto import find_libcrypto
from pqzone_worker.terminal import print_json, print_paragraph

Check = Callable[[], str]  # describes what it found, or raises what is wrong and how to mend it

SLH_DSA = "slh-dsa-sha2-128s"
OPTIONAL = {"SLH-DSA"}


def doctor(as_json: AsJson = False) -> None:
    """Name whatever is missing here, and how to get it. Exits with 1 if it is needed."""
    findings = [_examine("engine", _engine)]
    checks: dict[str, Check] = {"cache": _cache, "lock": _lock}
    if findings[0]["state"] == "ok":
        checks = {"CPU": _cpu, "algorithms": _algorithms, "SLH-DSA": _slh_dsa} | checks
    for entry_point in distribution("pqzone").entry_points.select(group="pqzone.checks"):
        checks |= entry_point.load()
    findings += [_examine(name, check) for name, check in checks.items()]
    if as_json:
        print_json(findings)
    else:
        for finding in findings:
            print_paragraph(finding["detail"], f"{finding['state']:<10}{finding['name']:<12}")
    if any(finding["state"] == "missing" for finding in findings):
        raise Exit(1)


def _examine(name: str, check: Check) -> dict[str, Any]:
    try:
        return {"name": name, "state": "ok", "detail": check()}
    except PqzoneError as error:
        state = "optional" if name in OPTIONAL else "missing"
        return {"name": name, "state": state, "detail": str(error)}


def _engine() -> str:
    machine = host.machine()
    return (
        f"{settings.engine_path()}, with liboqs {machine.liboqs}, OpenSSL {machine.openssl} and "
        f"ldns {machine.ldns}"
    )


def _cpu() -> str:
    machine = host.machine()
    cores = wording.counted(machine.cores, "core")
    return f"{machine.cpu_model}, {cores}; levels {', '.join(machine.levels)}"


def _algorithms() -> str:
    runnable = host.runnable_ids()
    size_only = [each.id for each in catalogue.algorithms() if each.id not in runnable]
    return (
        f"{len(runnable)} run here. Size-only: {', '.join(size_only) or 'none'}. "
        "`pqzone algorithms ID` says how to enable one."
    )


def _slh_dsa() -> str:
    if reason := catalogue.listing(SLH_DSA, host.runnable_ids()).reason:
        raise PqzoneError(reason)
    return f"through {find_libcrypto() or 'the libraries that the engine was built with'}"


def _cache() -> str:
    cache = Cache()
    with cache.scratch() as folder:
        free = shutil.disk_usage(folder).free
    return (
        f"{settings.cache_dir()}: {wording.size(cache.size_bytes())} used of "
        f"{wording.size(cache.limit_bytes)}; {wording.size(free)} free on its disk"
    )


def _lock() -> str:
    path = settings.lock_path()
    if not (os.access(path, os.R_OK) if path.exists() else os.access(path.parent, os.W_OK)):
        raise PqzoneError(
            f"The lock file {path} can be neither read nor made.",
            "Set PQZONE_LOCK to a path that every pqzone on this host can reach.",
        )
    return str(path)
