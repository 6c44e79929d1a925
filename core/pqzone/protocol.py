"""What the API and its workers say to each other. Celery carries nothing but a task's id."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from pqzone.base import CpuLevel, Denial, Model
from pqzone.model.engine import Machine, Measurement, Tally, ZoneSummary
from pqzone.model.lab import LabOptions, LabResult
from pqzone.model.study import (
    ChainTime,
    LibrarySpeed,
    Plan,
    PlannedMeasurement,
    PlanSummary,
    Prepared,
    StudyOptions,
)

# Raise it when a worker of the last release could no longer work for this one.
PROTOCOL = 1
WORK_PATH = "/api/v1/dispatch"
TASK_NAME = "pqzone.run"
PREPARE_QUEUE = "prepare"


class Hello(Model):
    """A worker announces itself."""

    protocol: int
    name: str = Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")
    machine: Machine
    runnable: list[str]
    """The catalogue ids that it can time."""


class Welcome(Model):
    worker_id: UUID
    queues: list[str]
    heartbeat_seconds: float
    lease_seconds: float
    stall_seconds: float


class Progress(Model):
    """How far the engine has got with one step."""

    phase: str
    done: float
    total: float
    """0 when unknown."""


class Heartbeat(Model):
    claims: dict[UUID, Progress | None]
    """The attempts that the worker is running."""
    zones: list[str]
    """The SHA-256 of each zone that it holds a copy of."""
    studies: list[UUID]
    """The studies that it holds keys for."""
    stopping: bool = False


class Orders(Model):
    """The answer to a heartbeat."""

    stop: list[UUID]
    """Claims that were cancelled or superseded."""
    drop_zones: list[str]
    drop_studies: list[UUID]
    overdue: bool
    """Whether a task has waited too long on a queue that this worker serves."""


class ReadJob(Model):
    kind: Literal["read"] = "read"


class PrepareJob(Model):
    """The chain, counts and shapes."""

    kind: Literal["prepare"] = "prepare"
    denial: Denial
    options: StudyOptions


class HostJob(Model):
    """Become a study's host: time the libraries, and plan the measurements."""

    kind: Literal["host"] = "host"
    options: StudyOptions
    tallies: dict[Denial, Tally]
    spent_seconds: float
    """What reading and preparing have taken from the budget."""


class MeasureJob(Model):
    kind: Literal["measure"] = "measure"
    planned: PlannedMeasurement


class LabJob(Model):
    kind: Literal["lab"] = "lab"
    algorithm: str
    options: LabOptions


class ExportJob(Model):
    kind: Literal["export"] = "export"
    algorithm: str
    denial: Denial


Job = Annotated[
    ReadJob | PrepareJob | HostJob | MeasureJob | LabJob | ExportJob, Field(discriminator="kind")
]


class Claim(Model):
    worker_id: UUID
    claim: UUID
    """Names this attempt. The worker draws it, so it can repeat a claim whose answer was lost."""


class Assignment(Model):
    """A task that a worker has won."""

    job: Job
    sha256: str
    origin: str | None
    study_id: UUID | None
    plan: PlanSummary | None


class Hosted(Model):
    plan: Plan
    speeds: list[LibrarySpeed]
    chain_times: list[ChainTime]


class Exported(Model):
    size_bytes: int
    signatures: int


RESULTS: dict[str, type[Model]] = {
    "read": ZoneSummary,
    "prepare": Prepared,
    "host": Hosted,
    "measure": Measurement,
    "lab": LabResult,
    "export": Exported,
}


class Fault(Model):
    """Why an attempt gave no result."""

    kind: Literal["input", "origin", "failed", "interrupted"]
    """Bad input is final. A failure is tried again a few times, and an interruption always."""
    cause: str
    remedy: str = ""
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


def level_queue(level: CpuLevel) -> str:
    return f"level.{level}"


def worker_queue(worker_id: UUID) -> str:
    return f"worker.{worker_id}"
