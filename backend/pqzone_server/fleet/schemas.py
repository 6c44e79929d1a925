"""The fleet as the API shows it."""

from uuid import UUID

from pydantic import Field

from pqzone.reporting.fleet import FleetTotals, FleetZone
from pqzone_server.kit.paging import Page
from pqzone_server.kit.tables import StudyState, ZoneState


class FleetRow(FleetZone):
    """A zone with what its latest study found. Without a study it has no verdicts."""

    zone_id: UUID
    name: str
    """The same as `file`."""
    labels: list[str]
    state: ZoneState
    study_id: UUID | None
    """Its newest finished study, or else its newest."""
    study_state: StudyState | None
    pending: bool
    """True while its verdicts are still to come. Ask again soon."""


class FleetPage(Page[FleetRow]):
    totals: FleetTotals = Field(description="Over all the zones that match, not only this page.")
    pending: int = Field(description="How many of those zones the totals still lack.")
