"""Reports, built from stored facts when asked for, and remembered while those do not change."""

import gzip
from typing import Annotated, Any, Literal, NamedTuple
from uuid import UUID

import anyio
from fastapi import Depends, Query, Request, Response
from sqlalchemy import Text, cast, select
from sqlalchemy.orm import Session

from pqzone.model.study import Prepared, StudyData, StudyOptions
from pqzone.model.what_if import WhatIf
from pqzone.protocol import Fault
from pqzone_server.kit.context import Context, Ctx, find
from pqzone_server.kit.memo import Memo
from pqzone_server.kit.problems import Refusal
from pqzone_server.kit.tables import ACTIVE, StudyRow, TaskRow
from pqzone_server.studies import lifecycle

WhatIfs = Annotated[WhatIf, Query()]
Responses = dict[int | str, dict[str, Any]]

MEDIA_TYPES = {"json": "application/json", "csv": "text/csv", "md": "text/markdown"}
CSV: Responses = {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}
MARKDOWN: Responses = {200: {"content": {"text/markdown": {"schema": {"type": "string"}}}}}


class Version(NamedTuple):
    study_id: UUID
    revision: int


class View(NamedTuple):
    what_if: WhatIf
    form: Literal["json", "csv", "md"]
    shared: bool = False


_prepared: Memo[Prepared] = Memo(24)
_facts: Memo[StudyData] = Memo(8)
_gzipped: Memo[bytes] = Memo(256)
# Building holds the interpreter, so more at once would be no faster. This way a crowd of readers
# builds each report once, and takes none of the threads that answer the workers.
_builder = anyio.CapacityLimiter(1)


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
    import pqzone.reporting.build  # noqa: F401


def _render(data: StudyData, view: View) -> bytes:
    from pqzone.export.markdown import to_markdown
    from pqzone.export.shared import shared_view
    from pqzone.export.table import to_csv
    from pqzone.reporting.build import build_report

    report = build_report(data, view.what_if)
    if view.shared:
        report = shared_view(report)
    writers = {"csv": to_csv, "md": to_markdown}
    text = report.model_dump_json() if view.form == "json" else writers[view.form](report)
    return gzip.compress(text.encode(), compresslevel=3)


def current_version(study_id: UUID, context: Ctx) -> Version:
    with context.session() as db:
        return Version(study_id, find(db, StudyRow, study_id).revision)


Current = Annotated[Version, Depends(current_version)]


def _build(context: Context, study_id: UUID, view: View) -> bytes:
    with context.session() as db:
        # One snapshot, so that the results are exactly those of the revision.
        db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        study = find(db, StudyRow, study_id)
        if study.plan is None:
            cause = f"This study is {study.state}, and has no results."
            remedy = "Ask again once it is running." if study.state in ACTIVE else "Run it again."
            raise Refusal(409, "not-ready", cause, remedy)
        data = _facts.get((study.id, study.revision), lambda: _load_facts(db, study))
    return _gzipped.get((study.id, study.revision, view), lambda: _render(data, view))


async def report_response(
    request: Request, context: Context, version: Version, view: View
) -> Response:
    key = (*version, view)

    def build() -> bytes:
        return _gzipped.find(key) or _build(context, version.study_id, view)

    body = _gzipped.find(key) or await anyio.to_thread.run_sync(build, limiter=_builder)
    headers = {"Vary": "Accept-Encoding"}
    if view.form != "json":
        headers["Content-Disposition"] = f'attachment; filename="pqzone-report.{view.form}"'
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
    else:
        body = gzip.decompress(body)
    return Response(body, media_type=MEDIA_TYPES[view.form], headers=headers)
