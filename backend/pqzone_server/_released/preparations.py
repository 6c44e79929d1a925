"""The first release prepared a zone with one task for each denial."""

from sqlalchemy.orm import Session

from pqzone.base import Denial
from pqzone.model.engine import Tally
from pqzone.model.study import StudyOptions
from pqzone_server.kit.tables import TaskRow, ZoneRow
from pqzone_server.studies import preparation


def preparation_keys(zone: ZoneRow, options: StudyOptions) -> dict[Denial, str]:
    if zone.summary is None:
        return {}
    signing, signed = preparation.signing_of(options), zone.summary["signed"]
    denials = filter(None, [*options.denials, signed and signed["denial"]])
    if zone.reading:
        return dict.fromkeys(denials, preparation.shapes_key(zone.reading, signing))
    return {denial: preparation.format_1_key(denial, signing) for denial in denials}


def preparations(db: Session, zone: ZoneRow, options: StudyOptions) -> dict[Denial, TaskRow]:
    keys = preparation_keys(zone, options)
    return {each: task for each, key in keys.items() if (task := preparation.find(db, zone, key))}


def tallies(db: Session, tasks: dict[Denial, TaskRow]) -> dict[Denial, Tally]:
    return {
        denial: preparation.tallies_of(task).get(denial) or Tally(**task.result["tally"])
        for denial, task in tasks.items()
        if task.state == "done" and task.result
    }
