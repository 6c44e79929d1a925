"""A whole study in this process, for `pqzone compare`."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import product

from pqzone import catalogue, wording
from pqzone.analysis.timing.plan import plan_study
from pqzone.errors import PqzoneError
from pqzone.model.study import Failure, LabFailure, Plan, PlanSummary, StudyData, StudyOptions
from pqzone_worker import host, study
from pqzone_worker.lab.run import run_lab
from pqzone_worker.sizing import size_zone
from pqzone_worker.terminal import Status
from pqzone_worker.zones import Zone

FAILURES_PER_CELL = 2  # After this many, the cell's other rounds are given up.


class LocalStudy:
    """Make it before the zone is read, since reading counts towards the budget."""

    def __init__(self, options: StudyOptions, status: Status, *, synthetic: bool) -> None:
        self._options = options
        self._status = status
        self._synthetic = synthetic
        self._started_at = datetime.now(UTC)
        self._id = secrets.token_hex(8)

    def run(
        self,
        zone: Zone,
        approve: Callable[[PlanSummary], None],
        captures: Sequence[str] = (),
        on_sized: Callable[[StudyData], None] = lambda data: None,
    ) -> tuple[StudyData, bool]:
        """The study's facts, and whether Ctrl-C cut it short.

        `on_sized` gets a study of sizes alone, before anything is timed.
        """
        options = self._options.for_zone(zone.summary)
        if options.lab:
            options.lab.require_in_zone(zone.summary.origin)
        # With these entries, the plan can say why a plug-in is size-only.
        with catalogue.extended(host.plugin_entries(options.all_algorithms)):
            sized = self._size(zone, options, captures)
            on_sized(sized)
            plan, data = self._plan(options, sized)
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

    def _size(self, zone: Zone, options: StudyOptions, files: Sequence[str]) -> StudyData:
        status, capture = self._status, None
        if files:
            from pqzone_worker import captures  # Most studies have none.

            status.step("Reading the capture")
            capture = captures.reduce(zone, files, watch=status.watch)
        status.step("Sizing every response")
        sized = size_zone(zone, options, host.runnable_ids(options.all_algorithms), status.watch)
        facts = {"capture": capture, "synthetic": self._synthetic, "started_at": self._started_at}
        return sized.model_copy(update=facts)

    def _plan(self, options: StudyOptions, sized: StudyData) -> tuple[Plan, StudyData]:
        self._status.step("Timing the libraries, to plan the study")
        speeds = study.library_speeds(options, self._status.watch)
        plan = plan_study(
            options,
            sized.summary,
            tallies={denial: each.tally for denial, each in sized.prepared.items()},
            speeds=speeds,
            runnable=host.runnable_ids(options.all_algorithms),
            threads=host.machine().cores,
            spent_seconds=(datetime.now(UTC) - self._started_at).total_seconds(),
        )
        return plan, sized.model_copy(update={"plan": plan, "speeds": speeds})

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
