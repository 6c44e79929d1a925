"""Studies as the API takes and shows them."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import ConfigDict, Field

from pqzone.model.study import PlanSummary, StudyOptions
from pqzone.protocol import Progress
from pqzone_server.kit.schema import Label, Output
from pqzone_server.kit.tables import StudyState

Phase = Literal["reading", "preparing", "planning", "measuring", "lab", "finished"]


class NewStudy(StudyOptions):
    """A zone, and what to measure on it."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "zone_id": "6f1c0a52-3b0e-4c57-9a54-0d8f1f6f7a11",
                    "algorithms": ["ecdsa-p256", "falcon-512"],
                    "rounds": 8,
                }
            ]
        }
    )

    zone_id: UUID
    """The zone may still be `reading`; the study then waits for it."""
    worker: Label | None = None
    """The id or name of the worker that must host the study. Null for any that can."""

    def options(self) -> StudyOptions:
        return StudyOptions(**self.model_dump(exclude={"zone_id", "worker"}))


class StudyProgress(Output):
    done: int = Field(description="Measurements and lab runs that have ended.", examples=[40])
    total: int = Field(description="Provisional until the study has a plan.", examples=[64])
    failed: int = Field(description="How many of `done` gave no result.", examples=[0])


class Study(Output):
    id: UUID
    state: StudyState
    progress: StudyProgress
    phase: Phase
    activity: Progress | None = Field(description="How far a long step has got.")
    waiting: str | None = Field(description="Set while no worker that it needs is online.")
    reason: str | None = Field(description="Why it failed.")
    zone_id: UUID
    zone_name: str = Field(examples=["example.com.zone"])
    origin: str | None = Field(examples=["example.com."])
    options: StudyOptions
    plan: PlanSummary | None = Field(description="Null until a worker has become its host.")
    remaining_seconds: float | None = Field(
        description="Estimated, with a host to itself. Null when it has ended or cannot be told."
    )
    worker_id: UUID | None = Field(description="Its host.")
    restarts: int = Field(description="How often it lost its host and started again on another.")
    revision: int = Field(description="Rises whenever the report changes.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
