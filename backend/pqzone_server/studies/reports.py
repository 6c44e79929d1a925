"""Reports, built from stored facts when asked for, and remembered while those do not change."""

import gzip
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Annotated, Any, Generic, Literal, TypeVar
from uuid import UUID

from fastapi import Query, Request, Response
from sqlalchemy import Text, cast, select
from sqlalchemy.orm import Session

from pqzone.model.study import Prepared, StudyData, StudyOptions
from pqzone.model.what_if import WhatIf
from pqzone.protocol import Fault
from pqzone_server.context import Context, find
from pqzone_server.problems import Refusal
from pqzone_server.studies import lifecycle
from pqzone_server.tables import ACTIVE, StudyRow, TaskRow

Form = Literal["json", "csv", "md"]
WhatIfs = Annotated[WhatIf, Query()]
Responses = dict[int | str, dict[str, Any]]
V = TypeVar("V")

MEDIA_TYPES = {"json": "application/json", "csv": "text/csv", "md": "text/markdown"}
CSV: Responses = {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}
MARKDOWN: Responses = {200: {"content": {"text/markdown": {"schema": {"type": "string"}}}}}


class Memo(Generic[V]):
    """The last few values. Of many threads that want the same one, only the first makes it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, Future[V]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], V]) -> V:
        mine: Future[V] = Future()
        with self._lock:
            future = self._values.setdefault(key, mine)
            self._values.move_to_end(key)
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        if future is mine:
            try:
                mine.set_result(make())
            except Exception as error:
                mine.set_exception(error)
                with self._lock:
                    self._values.pop(key, None)
        return future.result()


_prepared: Memo[Prepared] = Memo(24)
_facts: Memo[StudyData] = Memo(8)
_gzipped: Memo[bytes] = Memo(256)


def _load_prepared(db: Session, task_id: UUID) -> Prepared:
    stored = select(cast(TaskRow.result, Text)).where(TaskRow.id == task_id)
    return _prepared.get(task_id, lambda: Prepared.model_validate_json(db.scalars(stored).one()))


def _load_facts(db: Session, study: StudyRow) -> StudyData:
    tasks = lifecycle.preparations(db, study.zone, StudyOptions(**study.options))
    facts: dict[str, Any] = {
        "summary": study.zone.summary,
        "plan": study.plan,
        "prepared": {denial: _load_prepared(db, task.id) for denial, task in tasks.items()},
        "finished": study.state not in ACTIVE,
        "synthetic": study.zone.source == "sample",
        "started_at": study.started_at,
        "finished_at": study.finished_at,
        **{name: [] for name in ("results", "failures", "lab_results", "lab_failures")},
    }
    ended = (
        select(TaskRow.job, TaskRow.result, TaskRow.fault)
        .where(TaskRow.study_id == study.id, TaskRow.state.in_(["done", "failed"]))
        .order_by(TaskRow.seq)
    )
    for job, result, fault in db.execute(ended):
        reason = fault and str(Fault(**fault))
        match job["kind"]:
            case "host" if result:
                facts |= {"speeds": result["speeds"], "chain_times": result["chain_times"]}
            case "measure" if result:
                facts["results"].append({**job["planned"], "measurement": result})
            case "measure" if reason:
                facts["failures"].append({**job["planned"], "round": None, "reason": reason})
            case "lab" if result:
                facts["lab_results"].append(result)
            case "lab" if reason:
                facts["lab_failures"].append({"algorithm": job["algorithm"], "reason": reason})
    return StudyData.model_validate(facts)


def warm_up() -> None:
    """SciPy takes a second to import, which neither start-up nor the first reader should wait."""
    import pqzone.analysis.report  # noqa: F401


def _render(data: StudyData, what_if: WhatIf, form: Form, shared: bool) -> bytes:
    from pqzone.analysis.report import build_report
    from pqzone.export.markdown import to_markdown
    from pqzone.export.shared import shared_view
    from pqzone.export.table import to_csv

    report = build_report(data, what_if)
    if shared:
        report = shared_view(report)
    writers = {"csv": to_csv, "md": to_markdown}
    text = report.model_dump_json() if form == "json" else writers[form](report)
    return gzip.compress(text.encode(), compresslevel=3)


def report_response(
    request: Request, context: Context, study_id: UUID, what_if: WhatIf, form: Form, *, shared: bool
) -> Response:
    with context.session() as db:
        # One snapshot, so that the results are exactly those of the revision.
        db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        study = find(db, StudyRow, study_id)
        if study.plan is None:
            cause = f"This study is {study.state}, and has no results."
            remedy = "Ask again once it is running." if study.state in ACTIVE else "Run it again."
            raise Refusal(409, "not-ready", cause, remedy)
        version = (study.id, study.revision)

        def build() -> bytes:
            data = _facts.get(version, lambda: _load_facts(db, study))
            return _render(data, what_if, form, shared)

        body = _gzipped.get((version, what_if.model_dump_json(), form, shared), build)
    headers = {"Vary": "Accept-Encoding"}
    if form != "json":
        headers["Content-Disposition"] = f'attachment; filename="pqzone-report.{form}"'
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
    else:
        body = gzip.decompress(body)
    return Response(body, media_type=MEDIA_TYPES[form], headers=headers)
