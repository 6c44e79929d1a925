"""Zones that the server gets by itself: built-in ones, and public ones named in the settings."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from uuid import UUID

import httpx
from sqlalchemy import select

from pqzone.samples import find_sample
from pqzone_server.kit.context import Change, Context
from pqzone_server.kit.problems import Refusal, explain
from pqzone_server.kit.settings import PublicZone, Settings
from pqzone_server.kit.tables import ZoneRow
from pqzone_server.zones import service
from pqzone_server.zones.schemas import Pick

MAX_AT_ONCE = 4
CHUNK_BYTES = 1 << 20
FETCH_TIMEOUT = httpx.Timeout(30, connect=10)


def _find_public(settings: Settings, public_id: str | None) -> PublicZone:
    for public in settings.public_zones:
        if public.id == public_id:
            return public
    remedy = "GET /api/v1/public-zones lists them."
    raise Refusal(422, "invalid-request", f'There is no public zone called "{public_id}".', remedy)


def _generate(sample_id: str) -> Iterator[bytes]:
    command = [sys.executable, "-P", "-m", "pqzone_server.zones.generate", sample_id]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        while chunk := process.stdout.read(CHUNK_BYTES):
            yield chunk
    if process.returncode:
        raise Refusal(500, "generating-failed", "Generating the zone was cut short.", "Try again.")


def _fetch(public: PublicZone) -> Iterator[bytes]:
    """Redirects are not followed, so only the addresses in the settings are ever called."""
    remedy = "Check the server's network, or upload the file. The built-in zones need no network."
    try:
        with httpx.stream(
            "GET", str(public.url), headers={"Accept-Encoding": "gzip"}, timeout=FETCH_TIMEOUT
        ) as response:
            if response.status_code != 200:
                cause = f"{public.url.host} answered {response.status_code} instead of the zone."
                raise Refusal(502, "fetch-failed", cause, remedy)
            yield from response.iter_raw()  # the reader inflates gzip, within its limit
    except httpx.HTTPError as error:
        cause = f"Could not fetch the zone from {public.url.host}: {str(error) or 'no answer'}"
        raise Refusal(502, "fetch-failed", cause, remedy) from error


class Sources:
    """Generates and fetches zone files in the background. `resume` picks up unfinished ones."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._under_way: set[UUID] = set()
        self._lock = threading.Lock()

    def add(self, change: Change, pick: Pick) -> ZoneRow:
        if pick.sample is not None:
            sample = find_sample(pick.sample)
            zone = ZoneRow(source="sample", source_id=sample.id, name=sample.label)
        else:
            public = _find_public(self._context.settings, pick.public)
            zone = ZoneRow(
                source="public", source_id=public.id, name=public.label, origin=public.origin
            )
        twin = pick.sample and change.db.scalar(
            select(ZoneRow)
            .where(ZoneRow.source == "sample", ZoneRow.state == "ready")
            .where(ZoneRow.source_id == zone.source_id)
        )
        change.db.add(zone)
        change.db.flush()
        if twin and twin.sha256 and twin.size_bytes:
            service.attach_file(change, zone, twin.sha256, twin.size_bytes)
        else:
            change.afterwards.append(self.resume)
        return zone

    def resume(self) -> None:
        query = select(ZoneRow).where(ZoneRow.state == "reading", ZoneRow.sha256.is_(None))
        with self._lock, self._context.session() as db:
            for zone in db.scalars(query.order_by(ZoneRow.seq)):
                if zone.id not in self._under_way and len(self._under_way) < MAX_AT_ONCE:
                    self._under_way.add(zone.id)
                    threading.Thread(target=self._run, args=[zone], daemon=True).start()

    def _run(self, zone: ZoneRow) -> None:
        try:
            self._get(zone)
        except Exception as error:
            why = explain(error)
            if why.code != "unavailable":  # if the database is away, `resume` tries again
                with self._context.change() as change:
                    if wanted := self._still_wanted(change, zone):
                        service.refuse(change, wanted, why)
        finally:
            with self._lock:
                self._under_way.discard(zone.id)

    def _get(self, zone: ZoneRow) -> None:
        context = self._context
        if zone.source == "sample":
            chunks = _generate(zone.source_id or "")
        else:
            chunks = _fetch(_find_public(context.settings, zone.source_id))
        with context.files.draft(context.settings.max_upload_bytes) as draft:
            for chunk in chunks:
                draft.write(chunk)
            sha256 = draft.finish()
            with context.change() as change:
                if wanted := self._still_wanted(change, zone):
                    draft.keep_as(context.files.zone(sha256))
                    service.attach_file(change, wanted, sha256, draft.size_bytes)

    @staticmethod
    def _still_wanted(change: Change, zone: ZoneRow) -> ZoneRow | None:
        current = change.db.get(ZoneRow, zone.id)
        return current if current and current.state == "reading" and not current.sha256 else None
