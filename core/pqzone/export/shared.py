"""The report that a link shows: built from allowed fields, with no name below the zone's apex.

A field that a later release adds to one of the models below is not on its list, so it is left at
its default, or the view fails to build, until someone has decided that it is safe.
"""

from typing import Any, TypeVar

from pydantic import BaseModel

from pqzone.base import ResponseClass
from pqzone.model.engine import ZoneSummary, ZoneWarning
from pqzone.model.fit import ClassFit
from pqzone.model.report import LabComparison, Report
from pqzone.model.study import PlanSummary
from pqzone.model.timing import FIXED_REASONS, Cell

M = TypeVar("M", bound=BaseModel)

WITHHELD_WARNING = "Withheld, since it may hold a name from the zone."
WITHHELD_FAILURE = "A run failed. Its error is withheld, since it may hold a name from the zone."

_ALLOWED: dict[type[BaseModel], str] = {
    Report: """schema_version synthetic started_at finished_at progress what_if algorithms machines
        notices verdicts level_ratios rank_tests budgets rollovers traffic_mix traffic delivery
        operations assumptions""",
    ZoneSummary: """origin records rrsets names delegations secure_delegations types dropped
        duplicates out_of_zone warning_count input_bytes text_bytes wire_bytes read_seconds
        peak_rss_bytes signed""",
    ZoneWarning: "line kind",
    PlanSummary: """algorithms size_only missing baseline denials cpu_levels keys nsec3_salt
        nsec3_iterations rounds mode requested_mode sample_seconds seed threads budget_seconds
        expected_seconds expected_from full_seconds measurement_count explanation""",
    ClassFit: """count whole trimmed tcp unsendable min_bytes median_bytes p95_bytes max_bytes
        mean_bytes max_required_bytes basis histogram""",
    Cell: """algorithm denial cpu_level state warning signatures rounds sign_seconds verify_seconds
        sign_ratio verify_ratio text_bytes wire_bytes text_growth wire_growth sign_cpu_seconds
        verify_cpu_seconds peak_rss_bytes sign verify phases sampled_signatures machine capped""",
    LabComparison: "algorithm calculated",
}


def shared_view(report: Report) -> Report:
    size_only = {each.id: each.reason for each in report.algorithms if not each.runnable}
    warnings = [_allowed(each, message=WITHHELD_WARNING) for each in report.zone.warnings]
    lab_options = report.plan.lab and report.plan.lab.model_copy(update={"query": None})
    return _allowed(
        report,
        shared=True,
        zone=_allowed(report.zone, warnings=warnings),
        plan=_allowed(report.plan, lab=lab_options),
        today=report.today and _without_examples(report.today, report.today.classes),
        cells=[
            _allowed(cell, reason=size_only.get(cell.algorithm) or _reason(cell.reason))
            for cell in report.cells
        ],
        fit=[_without_examples(each, each.classes) for each in report.fit],
        mtl_proposals=[_without_examples(each, each.classes) for each in report.mtl_proposals],
        lab=[_lab(each, size_only.get(each.algorithm)) for each in report.lab],
    )


def _allowed(model: M, **replaced: Any) -> M:
    kept = {name: getattr(model, name) for name in _ALLOWED[type(model)].split()}
    return type(model)(**kept, **replaced)


def _without_examples(model: M, classes: dict[ResponseClass, ClassFit]) -> M:
    safe = {name: _allowed(fit, largest=[]) for name, fit in classes.items()}
    return model.model_copy(update={"classes": safe})


def _reason(reason: str | None) -> str | None:
    return reason if reason is None or reason in FIXED_REASONS else WITHHELD_FAILURE


def _lab(entry: LabComparison, size_only_reason: str | None) -> LabComparison:
    result = entry.measured
    if result:
        deliveries = {
            method: each.model_copy(update={"problem": each.problem and WITHHELD_WARNING})
            for method, each in result.deliveries.items()
        }
        result = result.without_names().model_copy(update={"deliveries": deliveries})
    return _allowed(entry, measured=result, reason=size_only_reason or _reason(entry.reason))
