"""Tokens as the API takes and shows them."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from pqzone_server.kit.schema import Input, Label, Output
from pqzone_server.kit.tables import Role


class NewToken(Input):
    name: Label = Field(examples=["capacity planner"])
    role: Role = Field(
        "user", description="`admin` also manages tokens. `worker` runs tasks and reads no report."
    )


class Token(Output):
    id: UUID
    name: str = Field(examples=["capacity planner"])
    role: Role
    created_at: datetime
    last_used_at: datetime | None = Field(description="To the nearest minute.")
    built_in: bool = Field(False, description="Whether the worker of `pqzone up` uses it.")
    active_links: int = Field(0, description="The links that it made and that still open.")
    on_revoke: str | None = Field(
        None, description="What would follow from revoking it, besides signing its holder out."
    )


class CreatedToken(Token):
    token: str = Field(description="The secret. It is shown only this once.")
