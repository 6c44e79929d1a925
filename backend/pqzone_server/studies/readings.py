"""Reading a zone's file, for the first time or again, without harm to the studies of it."""

from pqzone.protocol import PREPARE_QUEUE, ReadJob
from pqzone_server.kit.context import Change
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.tables import Json, StudyRow, ZoneRow
from pqzone_server.queue import queueing


def contents(summary: Json) -> str:
    """A text that is equal for two readings of a file if they found the same zone in it."""
    return "/".join(str(summary[name]) for name in ("origin", "records", "rrsets", "wire_bytes"))


def is_outdated(zone: ZoneRow) -> bool:
    """Whether it was stored in format 1, which did not record a signed upload's own responses."""
    return zone.state == "ready" and zone.reading == 0


def is_current(study: StudyRow) -> bool:
    """Whether the zone, as it was last read, is the one that the study found."""
    found = study.zone.summary
    return found is not None and contents(found) == contents(study.summary or found)


def require_current(study: StudyRow) -> None:
    if not is_current(study):
        cause = "The zone has been read again since this study, with another result."
        raise Refusal(409, "zone-changed", cause, "Run the study again.")


def start(change: Change, zone: ZoneRow) -> None:
    zone.state, zone.problem = "reading", None
    queueing.enqueue(change, queueing.new_task(ReadJob(), PREPARE_QUEUE, zone.id))


def bring_up_to_date(change: Change, zone: ZoneRow) -> None:
    """New studies and captures call this, so that none of them rests on an outdated reading."""
    if is_outdated(zone):
        start(change, zone)
