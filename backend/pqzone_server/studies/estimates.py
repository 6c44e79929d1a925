"""How long a study would take, from whatever is known so far."""

from sqlalchemy.orm import Session

from pqzone.analysis.plan import plan_study
from pqzone.model.engine import ZoneSummary
from pqzone.model.study import LibrarySpeed, PlanSummary
from pqzone_server.problems import Refusal
from pqzone_server.settings import Settings
from pqzone_server.studies import lifecycle, service
from pqzone_server.studies.schemas import NewStudy


def estimate(db: Session, settings: Settings, body: NewStudy) -> PlanSummary:
    zone = service.usable_zone(db, body.zone_id)
    if zone.summary is None:
        raise Refusal(409, "not-ready", "This zone is still being read.", "Ask once it is ready.")
    host = next(iter(service.possible_hosts(db, settings, body)), None)
    tasks = lifecycle.preparations(db, zone, body)
    tallies = lifecycle.tallies(db, tasks)
    prepared = tallies.keys() == lifecycle.preparation_keys(zone, body).keys()
    plan = plan_study(
        body.options(),
        ZoneSummary.model_validate(zone.summary),
        tallies=tallies,
        speeds=[LibrarySpeed(**item) for item in host.speeds.values()] if host else (),
        runnable=host.runnable if host else None,
        threads=host.machine["threads"] if host else 1,
        spent_seconds=0 if prepared else None,
    )
    return PlanSummary(**dict(plan))
