"""Each kind of task, done with the same steps as `pqzone compare`."""

from functools import partial

from pqzone import protocol
from pqzone.analysis.timing.plan import plan_study
from pqzone.base import Model
from pqzone.model.study import PlanSummary
from pqzone_worker import host, study
from pqzone_worker.cache import Cache
from pqzone_worker.engine import Watch
from pqzone_worker.lab.run import run_lab
from pqzone_worker.service.client import Attempt, Client
from pqzone_worker.zones import ImageCache, Zone, ZoneSource


def perform(client: Client, attempt: Attempt, task: protocol.Assignment) -> Model:
    watch, job, plan = attempt.watch, task.job, task.plan
    fetch = partial(client.fetch_zone, attempt, task.sha256)
    with ImageCache().open(ZoneSource(task.sha256, task.origin, fetch), watch) as zone:
        if isinstance(job, protocol.ReadJob):
            return zone.summary
        if isinstance(job, protocol.PrepareJob):
            return study.prepare(zone, study.signing_of(job.options, job.denial), watch)
        if isinstance(job, protocol.HostJob):
            return _host(zone, job, watch)
        assert plan, "the other jobs are only made for a study that has a plan"
        if isinstance(job, protocol.MeasureJob):
            return study.measure(zone, plan, job.planned, str(task.study_id), watch).measurement
        if isinstance(job, protocol.LabJob):
            signing = study.signing_of(plan, plan.denials[0])
            return run_lab(zone, job.algorithm, job.options, signing, watch=watch)
        return _export(client, attempt, zone, plan, job)


def _host(zone: Zone, job: protocol.HostJob, watch: Watch) -> protocol.Hosted:
    speeds = study.library_speeds(job.options, watch)
    plan = plan_study(
        job.options,
        zone.summary,
        tallies=job.tallies,
        speeds=speeds,
        runnable=host.runnable_ids(),
        threads=host.machine().threads,
        spent_seconds=job.spent_seconds,
    )
    chain_times = [
        study.time_chain(zone, plan, denial, level, watch)
        for denial in plan.denials
        for level in plan.cpu_levels
        if plan.mode == "quick"
    ]
    return protocol.Hosted(plan=plan, speeds=speeds, chain_times=chain_times)


def _export(
    client: Client, attempt: Attempt, zone: Zone, plan: PlanSummary, job: protocol.ExportJob
) -> protocol.Exported:
    with Cache().scratch() as folder:
        path, signing = folder / "signed.zone", study.signing_of(plan, job.denial)
        signed = study.export_signed(zone, job.algorithm, signing, path, attempt.watch)
        client.send_file(attempt, path)
        return protocol.Exported(size_bytes=path.stat().st_size, signatures=signed.signatures)
