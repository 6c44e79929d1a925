"""What the API's own request and response bodies have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

PREFIX = "/api/v1"

# PostgreSQL cannot store a NUL, and no other control character belongs in a name either.
PRINTABLE = r"^[^\x00-\x1f\x7f]*$"
Label = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=PRINTABLE)]


class Input(BaseModel):
    """A misspelt field is refused, because ignoring it would silently change the answer."""

    model_config = ConfigDict(extra="forbid")


class Output(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True
    )
