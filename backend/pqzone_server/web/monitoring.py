"""/healthz and /metrics."""

import shutil
from collections.abc import Iterator

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from pqzone.protocol import PREPARE_QUEUE
from pqzone_server.kit.context import Context, Ctx
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.schema import Output
from pqzone_server.kit.tables import CaptureRow, StudyRow, TaskRow, ZoneRow
from pqzone_server.queue.workers import online_workers

router = APIRouter(tags=["monitoring"])


class Health(Output):
    status: str = "ok"
    workers_online: int


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz")
def health(context: Ctx) -> Health:
    """200 when the database and the broker answer and the disk has room, else 503. No token."""
    with context.session() as db:
        workers = online_workers(db, context.settings)
    if context.broker.length(PREPARE_QUEUE) is None:
        raise Refusal(503, "unavailable", "The broker does not answer.", "Check Redis.")
    try:
        context.files.check_writable()
    except (Refusal, OSError) as error:
        cause = "The data folder's disk is full, or cannot be written to."
        raise Refusal(503, "disk-full", cause, "Free some space there.") from error
    return Health(workers_online=len(workers))


class _Stored(Collector):
    """The gauges that are read from the database, and so are right after a restart too."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def collect(self) -> Iterator[Metric]:
        with self._context.session() as db:
            for table in (ZoneRow, CaptureRow, StudyRow, TaskRow):
                name = table.__tablename__
                family = GaugeMetricFamily(f"pqzone_{name}", f"Stored {name}", labels=["state"])
                for state, count in db.execute(select(table.state, func.count()).group_by("state")):
                    family.add_metric([state], count)
                yield family
            online = len(online_workers(db, self._context.settings))
        yield GaugeMetricFamily("pqzone_workers_online", "Workers heard from lately", online)
        free = shutil.disk_usage(self._context.files.zones).free
        yield GaugeMetricFamily("pqzone_disk_free_bytes", "Room in the data folder", free)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(context: Ctx) -> Response:
    """Counters and gauges in Prometheus's text format."""
    text = generate_latest(REGISTRY) + generate_latest(_Stored(context))
    return Response(text, media_type=CONTENT_TYPE_LATEST)
