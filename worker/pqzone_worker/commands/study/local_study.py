"""A whole study in this process, for `pqzone compare`."""

import secrets
import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import product

from pqzone import wording
from pqzone.analysis.timing.plan import denials_to_prepare, plan_study
from pqzone.errors import PqzoneError
from pqzone.model.study import Failure, LabFailure, Plan, PlanSummary, StudyData, StudyOptions
from pqzone_worker import host, study
from pqzone_worker.lab.run import run_lab
from pqzone_worker.terminal import Status
from pqzone_worker.zones import Zone

FAILURES_PER_CELL = 2  # then its other rounds are given up


class LocalStudy:
    """Make it before the zone is read, since reading counts towards the budget."""

    def __init__(self, options: StudyOptions, status: Status, *, synthetic: bool) -> None:
        self._options = options
        self._status = status
        self._synthetic = synthetic
        self._started_at = datetime.now(UTC)
        self._id = secrets.token_hex(8)

    def run(self, zone: Zone, approve: Callable[[PlanSummary], None]) -> tuple[StudyData, bool]:
        """The study's facts, and whether Ctrl-C cut it short."""
        plan, data = self._plan(zone)
        approve(plan)
        interrupted = False
        try:
            self._time_chains(zone, plan, data)
            self._measure(zone, plan, data)
            self._run_lab(zone, plan, data)
        except KeyboardInterrupt:
            self._status.say("Stopped. The report holds the measurements that were done.")
            interrupted = True
        finally:
            study.discard_keys(self._id)
        return data.model_copy(update={"finished_at": datetime.now(UTC)}), interrupted

    def _plan(self, zone: Zone) -> tuple[Plan, StudyData]:
        options, status = self._options, self._status
        prepared = {}
        for denial in denials_to_prepare(options, zone.summary):
            status.step(f"Sizing every response under {wording.DENIAL_LABELS[denial]}")
            prepared[denial] = study.prepare(zone, study.signing_of(options, denial), status.watch)
        status.step("Timing the libraries, to plan the study")
        speeds = study.library_speeds(options, status.watch)
        plan = plan_study(
            options,
            zone.summary,
            tallies={denial: each.tally for denial, each in prepared.items()},
            speeds=speeds,
            runnable=host.runnable_ids(),
            threads=host.machine().cores,
            spent_seconds=(datetime.now(UTC) - self._started_at).total_seconds(),
        )
        return plan, StudyData(
            summary=zone.summary,
            plan=plan,
            prepared=prepared,
            speeds=speeds,
            synthetic=self._synthetic,
            started_at=self._started_at,
        )

    def _time_chains(self, zone: Zone, plan: Plan, data: StudyData) -> None:
        for denial, level in product(plan.denials, plan.cpu_levels if plan.mode == "quick" else []):
            self._status.step(f"Timing the {wording.DENIAL_LABELS[denial]} chain at {level}")
            data.chain_times.append(study.time_chain(zone, plan, denial, level, self._status.watch))

    def _measure(self, zone: Zone, plan: Plan, data: StudyData) -> None:
        expected = sum(each.expected_seconds for each in plan.measurements)
        started, behind = time.monotonic(), 0.0
        failed: Counter[tuple[str, str, str]] = Counter()
        for each in plan.measurements:
            share = behind / expected
            pace = (time.monotonic() - started) / behind if share > 0.05 else 1
            left = wording.duration(max((expected - behind) * pace, 1))
            behind += each.expected_seconds
            cell = (each.algorithm, each.denial, each.cpu_level)
            if failed[cell] == FAILURES_PER_CELL:
                continue
            text = f"{left} left, round {each.round} of {plan.rounds}: {' '.join(cell)}"
            self._status.step(text, share)
            try:
                data.results.append(study.measure(zone, plan, each, self._id, self._status.watch))
            except PqzoneError as error:
                self._status.say(f"{' '.join(cell)}, round {each.round}: {error}")
                failed[cell] += 1
                data.failures.append(
                    Failure(
                        algorithm=each.algorithm,
                        denial=each.denial,
                        cpu_level=each.cpu_level,
                        round=None if failed[cell] == FAILURES_PER_CELL else each.round,
                        reason=str(error),
                    )
                )

    def _run_lab(self, zone: Zone, plan: Plan, data: StudyData) -> None:
        if plan.lab is None:
            return
        signing = study.signing_of(plan, plan.denials[0])
        for algorithm in plan.algorithms:
            if algorithm in plan.size_only:
                continue
            self._status.step(f"In the lab: {algorithm}")
            try:
                result = run_lab(zone, algorithm, plan.lab, signing, watch=self._status.watch)
                data.lab_results.append(result)
            except PqzoneError as error:
                self._status.say(f"{algorithm}, in the lab: {error}")
                data.lab_failures.append(LabFailure(algorithm=algorithm, reason=str(error)))
