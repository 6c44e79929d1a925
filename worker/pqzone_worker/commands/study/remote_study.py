"""A whole study on a server, for `pqzone compare --server`."""

import os
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import httpx

from pqzone import wording
from pqzone.errors import InputError, PqzoneError
from pqzone.model.engine import ZoneSummary
from pqzone.model.report import Report
from pqzone.model.study import PlanSummary, StudyOptions
from pqzone_worker.commands.common.reading import (
    ORIGIN_REMEDY,
    display_name,
    refuse_keyboard,
    sample_id,
    say_warnings,
)
from pqzone_worker.terminal import Status
from pqzone_worker.zones import STANDARD_INPUT, is_stream

POLL_SECONDS = 0.5
OUTAGE_SECONDS = 120  # a study outlives a restart of the server, so the wait for it does too
TIMEOUT = httpx.Timeout(120, connect=10)


class RemoteStudy:
    def __init__(self, url: str, token: str | None, status: Status) -> None:
        if not (token and token.isascii() and token.isprintable()):
            raise InputError("--server needs a token.", "Set PQZONE_TOKEN, or give --token.")
        self._url = _checked_url(url)
        self._status = status
        self._client = httpx.Client(
            base_url=f"{self._url}/api/v1",
            headers={"Authorization": f"Bearer {token.strip()}"},
            timeout=TIMEOUT,
        )

    def run(
        self,
        file: str,
        origin: str | None,
        options: StudyOptions,
        what_ifs: Mapping[str, Any],
        approve: Callable[[PlanSummary], None],
    ) -> tuple[Report, bool]:
        """The report, and whether Ctrl-C cut the study short."""
        with self._client:
            self._call("GET", "/session")  # a wrong address or token shows before a long upload
            body = {"zone_id": self._read(file, origin), **options.model_dump(mode="json")}
            approve(PlanSummary.model_validate(self._call("POST", "/studies/estimate", json=body)))
            once = {"Idempotency-Key": str(uuid.uuid4())}
            created = self._patiently("POST", "/studies", json=body, headers=once)
            path = f"/studies/{created['id']}"
            self._status.say(f"The study is at {self._url}{path}")
            try:
                self._follow(path)
                interrupted = False
            except KeyboardInterrupt:
                self._call("POST", f"{path}/cancel")
                self._status.say("Stopped. The report holds the measurements that were done.")
                interrupted = True
            report = self._patiently("GET", f"{path}/report", params=what_ifs)
        return Report.model_validate(report), interrupted

    def _read(self, file: str, origin: str | None) -> str:
        zone = self._upload(file, origin)
        while zone["state"] == "reading":
            self._status.step(zone["waiting"] or "The server is reading the zone")
            time.sleep(POLL_SECONDS)
            zone = self._patiently("GET", f"/zones/{zone['id']}")
        if problem := zone["problem"]:
            with suppress(PqzoneError):
                self._call("DELETE", f"/zones/{zone['id']}")
            if problem.get("code") == "origin-needed" and not origin:
                problem["remedy"] = ORIGIN_REMEDY
            raise _error_from(problem, display_name(file))
        say_warnings(file, ZoneSummary.model_validate(zone["summary"]), self._status)
        return str(zone["id"])

    def _upload(self, file: str, origin: str | None) -> Any:
        if (sample := sample_id(file)) is not None:
            return self._call("POST", "/zones", json={"sample": sample})
        refuse_keyboard(file)
        size = None if is_stream(file) else Path(file).stat().st_size
        naming = {"name": Path(display_name(file)).name[:100], "origin": origin}
        headers = {"Content-Type": "application/octet-stream"}
        headers |= {} if size is None else {"Content-Length": str(size)}
        with os.fdopen(0, "rb") if file == STANDARD_INPUT else Path(file).open("rb") as stream:
            return self._call(
                "POST",
                "/zones",
                params={name: value for name, value in naming.items() if value},
                headers=headers,
                content=self._blocks(stream, size),
            )

    def _blocks(self, stream: BinaryIO, size: int | None) -> Iterator[bytes]:
        sent = 0
        while block := stream.read(1 << 20):
            yield block
            sent += len(block)
            self._status.step(f"Uploading: {wording.size(sent)}", sent / size if size else None)

    def _follow(self, path: str) -> None:
        while (study := self._patiently("GET", path))["state"] in ("queued", "running"):
            done, total = study["progress"]["done"], study["progress"]["total"]
            text = f"{study['phase'].capitalize()}: {done:,} of {total:,}"
            if study["remaining_seconds"]:
                text += f", {wording.duration(max(study['remaining_seconds'], 1))} left"
            self._status.step(study["waiting"] or text, done / max(total, 1))
            time.sleep(POLL_SECONDS)
        if study["state"] == "failed":
            raise PqzoneError(f"The study failed. {study['reason']}")
        if study["state"] == "cancelled":
            self._status.say("The study was cancelled on the server.")

    def _patiently(self, method: str, path: str, **request: Any) -> Any:
        deadline = time.monotonic() + OUTAGE_SECONDS
        while True:
            try:
                return self._call(method, path, **request)
            except _Unreachable:
                if time.monotonic() > deadline:
                    raise
                self._status.step("The server is not answering; trying again")
                time.sleep(POLL_SECONDS)

    def _call(self, method: str, path: str, **request: Any) -> Any:
        try:
            response = self._client.request(method, path, **request)
        except httpx.HTTPError as error:
            cause = f"Could not reach {self._url}: {str(error).rstrip('.') or 'no answer'}."
            raise _Unreachable(cause, "Check the address, and that the server runs.") from None
        content_type = response.headers.get("content-type", "")
        answered = f"{self._url} answered {response.status_code} {response.reason_phrase}"
        if response.status_code in (502, 503, 504):
            raise _Unreachable(f"{answered}.", "Try again later.")
        if response.status_code == 401:
            remedy = "On the server, `pqzone token create NAME` makes one."
            raise InputError(f"{self._url} does not take this token.", remedy)
        if content_type.startswith("application/problem+json"):
            raise _error_from(response.json(), None)
        if response.status_code == 204:
            return None
        if not (response.is_success and content_type.startswith("application/json")):
            raise PqzoneError(f"{answered}, and not as pqzone would.", "Check the address.")
        return response.json()


class _Unreachable(PqzoneError):
    pass


def _checked_url(url: str) -> str:
    with suppress(httpx.InvalidURL):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and not parsed.query:
            return url.rstrip("/").removesuffix("/api/v1")
    raise InputError("--server is not a server's address.", "Write it as in http://127.0.0.1:8053.")


def _error_from(problem: Mapping[str, Any], file: str | None) -> PqzoneError:
    """From an RFC 9457 problem document."""
    kind = InputError if problem.get("status", 500) < 500 else PqzoneError
    cause = problem.get("cause") or problem.get("detail") or "The server refused."
    return kind(cause, problem.get("remedy") or "", file=file, line=problem.get("line"))
