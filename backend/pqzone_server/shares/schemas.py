"""Links as the API takes and shows them."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from pqzone_server.kit.schema import Input, Label, Note, Output
from pqzone_server.kit.tables import StudyState
from pqzone_server.studies.schemas import StudyProgress, WaitingFor

DAY_SECONDS = 86_400
QUERY_STRING = r"^[A-Za-z0-9._~%&=+,:*!()'/@;$\[\]-]*$"
ShareState = Literal["active", "expired", "revoked"]
Lifetime = Annotated[int, Field(ge=1, le=3650 * DAY_SECONDS)]


class NewShare(Input):
    view: str = Field(
        "",
        max_length=4000,
        pattern=QUERY_STRING,
        description="The page's query string, which the link opens with.",
        examples=["udp_size=1400"],
    )
    expires_in_seconds: Lifetime | None = Field(
        30 * DAY_SECONDS, description="Counted from now. Null for a link that never expires."
    )
    label: Label | None = Field(None, description="Who or what it is for. Readers never see it.")
    note: Note | None = Field(None, description="For its readers, instead of the study's note.")


class ShareChange(NewShare):
    """Only the fields that are sent are changed. The link's address stays the same."""


class Share(Output):
    id: UUID
    study_id: UUID
    study_name: str | None = None
    zone_name: str
    state: ShareState
    view: str
    what_ifs: dict[str, str | list[str]] = Field({}, description="The what-ifs in `view`.")
    label: str | None = None
    note: str | None = None
    made_by: str | None = Field(None, description="The name of the token that made it.")
    token_id: UUID | None = Field(None, description="That token, unless it has been revoked.")
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None = Field(None, description="To the nearest minute.")


class CreatedShare(Share):
    token: str = Field(description="Shown only this once, like `url`.")
    url: str = Field(examples=["https://pqzone.example/s/TOKEN?udp_size=1400"])


class SharedLink(Output):
    """What a reader may know besides the report."""

    view: str
    note: str | None = None
    expires_at: datetime | None
    state: StudyState
    progress: StudyProgress
    has_report: bool = False
    revision: int = 0
    waiting: str | None = Field(None, description="Set while no worker that it needs is online.")
    waiting_for: WaitingFor | None = None
