"""How long a study would take, from whatever is known so far."""

from sqlalchemy.orm import Session

from pqzone.analysis.timing.plan import plan_study
from pqzone.model.engine import ZoneSummary
from pqzone.model.study import LibrarySpeed, PlanSummary, StudyOptions
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.tables import WorkerRow, ZoneRow
from pqzone_server.studies import lifecycle


def estimate(
    db: Session, zone: ZoneRow, options: StudyOptions, hosts: list[WorkerRow]
) -> PlanSummary:
    """For the first of the possible hosts, if there is one."""
    if zone.summary is None:
        raise Refusal(409, "not-ready", "This zone is still being read.", "Ask once it is ready.")
    host = hosts[0] if hosts else None
    tallies = lifecycle.tallies(db, lifecycle.preparations(db, zone, options))
    prepared = tallies.keys() == lifecycle.preparation_keys(zone, options).keys()
    return plan_study(
        options,
        ZoneSummary.model_validate(zone.summary),
        tallies=tallies,
        speeds=[LibrarySpeed(**item) for item in host.speeds.values()] if host else (),
        runnable=host.runnable if host else None,
        threads=host.machine["threads"] if host else 1,
        spent_seconds=0 if prepared else None,
    )
