"""Whatever breaks, a study ends with exactly its planned measurements, or fails with the reason."""

import os
import resource
import signal
import uuid

import pytest
from service_stack import ZONE, Puppet, Stack, alive, eventually

from pqzone_server.kit.broker import Broker

BASELINE_FIRST = 1  # with this seed, the baseline is measured first
QUICK_RECOVERY = {
    "sweep_seconds": 0.1,
    "lease_seconds": 3,
    "resend_seconds": 0.5,
}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    home = tmp_path_factory.mktemp("faults")
    puppet = Puppet(home)
    with Stack(home, engine=puppet.path, **QUICK_RECOVERY) as running:
        running.puppet = puppet
        yield running


@pytest.fixture(scope="module")
def zone(stack):
    return stack.upload()


@pytest.fixture
def puppet(stack):
    stack.puppet.reset()
    yield stack.puppet
    stack.puppet.release()


@pytest.fixture
def halfway(stack, zone, puppet):
    """A study with results, whose engine is held up in the next measurement."""
    puppet.hold("ED25519")
    path = stack.begin(zone, seed=BASELINE_FIRST)
    eventually(lambda: len(puppet.measurements()) == 2)
    assert stack.get(path)["progress"]["done"] == 1
    return path


def running_task(stack):
    [task] = stack.sql(
        "SELECT id, queue, claim FROM tasks WHERE state = 'running' AND kind = 'measure'"
    )
    return task


def kill(stack, name):
    """SIGKILL one of the stack's processes, and wait for its replacement."""
    pid = stack.pids()[name]
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: stack.pids().get(name, pid) != pid)


def test_a_report_is_partial_while_the_study_runs(stack, halfway, puppet):
    partial = stack.get(f"{halfway}/report")["progress"]
    assert partial == {"done": 1, "failed": 0, "total": 6, "finished": False}
    puppet.release()
    stack.assert_exact(halfway)
    assert len(puppet.measurements()) == 6


def test_time_left_follows_the_real_pace(stack, halfway, puppet):
    """The measurement under way turns out to have taken ten minutes, and the next is held up."""
    assert stack.get(halfway)["remaining_seconds"] < 600
    slow = "UPDATE tasks SET started_at = started_at - interval '10 minutes' WHERE id = %s"
    stack.sql(slow, running_task(stack)[0])
    puppet.hold("P-256")
    eventually(lambda: stack.get(halfway)["progress"]["done"] > 1)
    assert stack.get(halfway)["remaining_seconds"] > 60
    stack.post(f"{halfway}/cancel")


def test_a_study_in_the_backlog_does_not_claim_to_run_but_has_its_advice(stack, zone, halfway):
    path = stack.begin(zone)
    waiting = stack.get(path)
    assert (waiting["state"], waiting["waiting_for"], waiting["waiting"]) == (
        "queued",
        "turn",
        None,
    )
    report = stack.get(f"{path}/report")
    assert (waiting["has_report"], report["progress"]["done"]) == (True, 0)
    assert report["fit"] and report["advice"]["picks"]
    for each in (path, halfway):
        stack.post(f"{each}/cancel")


def test_the_engine_is_killed(stack, halfway, puppet):
    os.kill(puppet.measurements()[-1], signal.SIGKILL)
    puppet.release()
    stack.assert_exact(halfway)
    assert len(puppet.measurements()) == 7


def test_the_worker_is_killed_and_its_late_result_is_refused(stack, halfway, puppet):
    task, _, claim = running_task(stack)
    [(result,)] = stack.sql(
        "SELECT result FROM tasks WHERE kind = 'measure' AND state = 'done' LIMIT 1"
    )
    kill(stack, "worker")
    eventually(lambda: len(puppet.measurements()) == 3)
    late = stack.api.post(f"/dispatch/tasks/{task}/results/measure?claim={claim}", json=result)
    assert late.json()["code"] == "superseded"
    puppet.release()
    assert stack.assert_exact(halfway)["restarts"] == 0


@pytest.mark.parametrize("name", ["api", "postgres", "redis"])
def test_a_server_is_killed_as_a_result_comes_in(stack, halfway, puppet, name):
    os.kill(stack.pids()[name], signal.SIGKILL)
    puppet.release()
    stack.assert_exact(halfway)
    assert len(puppet.measurements()) == 6, "no finished work was lost"
    eventually(lambda: stack.get(f"{stack.url}/healthz")["workers_online"] == 1)


def test_redis_is_flushed_with_a_task_on_it(stack, zone, puppet):
    worker, broker = stack.pids()["worker"], stack.redis()
    os.kill(worker, signal.SIGSTOP)
    try:
        # A paused worker's last BRPOP takes one message; the other stays on the queue.
        [host] = stack.get("/workers")["items"]
        paths = [stack.begin(zone, rounds=1, worker=host["id"]) for _ in range(2)]
        eventually(lambda: broker.llen(f"worker.{host['id']}") + broker.llen("prepare"))
        broker.flushall()
    finally:
        os.kill(worker, signal.SIGCONT)
    for path in paths:
        stack.assert_exact(path)
    assert len(puppet.measurements()) == 4


def test_a_task_is_delivered_again_while_it_runs_and_after(stack, halfway, puppet):
    task, queue, _ = running_task(stack)
    broker = Broker(stack.private.broker_url)
    for _ in range(3):
        broker.send(task, queue)
    eventually(lambda: broker.length(queue) == 0)
    puppet.release()
    stack.assert_exact(halfway)
    broker.send(task, queue)
    broker.send(uuid.uuid4(), queue)
    eventually(lambda: broker.length(queue) == 0)
    stack.assert_exact(halfway)
    assert len(puppet.measurements()) == 6


def test_a_measurement_outlives_its_lease_and_any_visibility_timeout(stack, halfway, puppet):
    # Celery redelivers from this set, so a message that has left it can outlive any timeout.
    eventually(lambda: stack.redis().zcard("unacked_index") == 0)
    task = running_task(stack)
    heard_of_for = "SELECT extract(epoch FROM touched_at - started_at) FROM tasks WHERE id = %s"
    eventually(lambda: stack.sql(heard_of_for, task[0])[0][0] > QUICK_RECOVERY["lease_seconds"] + 1)
    assert running_task(stack) == task
    puppet.release()
    stack.assert_exact(halfway)
    assert len(puppet.measurements()) == 6


def test_a_cell_that_always_crashes_fails_and_the_others_finish(stack, zone, puppet):
    puppet.crash("ED25519")
    path = stack.begin(zone)
    study = stack.settled(path)
    assert (study["state"], study["progress"]) == ("done", {"done": 6, "total": 6, "failed": 3})
    sound, crashing = stack.get(f"{path}/report")["cells"]
    assert (sound["rounds"], crashing["state"], crashing["sign_seconds"]) == (3, "failed", None)
    assert "3 attempts" in crashing["reason"]
    assert "Segmentation fault" in crashing["reason"]
    assert len(puppet.measurements()) == 3 + 3


def test_a_study_whose_cells_all_crash_fails_with_the_reason(stack, zone, puppet):
    puppet.crash("")
    study = stack.settled(stack.begin(zone))
    assert study["state"] == "failed"
    assert "Segmentation fault" in study["reason"]


def test_cancelling_ends_the_engine_and_keeps_the_results_so_far(stack, halfway, puppet):
    assert stack.post(f"{halfway}/cancel")["state"] == "cancelled"
    eventually(lambda: not alive(puppet.measurements()[-1]))
    report = stack.get(f"{halfway}/report")
    assert report["progress"] == {"done": 1, "failed": 0, "total": 6, "finished": True}
    eventually(lambda: not list(stack.home.rglob("keys-*.derived")))


def test_deleting_the_zone_of_a_running_study_ends_its_engine(stack, puppet):
    puppet.hold()
    doomed = stack.upload(ZONE + "doomed A 192.0.2.9\n")
    stack.begin(doomed)
    [engine] = eventually(puppet.measurements)
    assert stack.api.delete(f"/zones/{doomed['id']}").status_code == 204
    eventually(lambda: not alive(engine) and not list(stack.home.rglob(f"*{doomed['sha256']}*")))


def test_a_short_study_passes_a_long_one(stack, puppet):
    """The long study's engine would sign for many minutes, but yields the host's lock."""
    hosts = "".join(f"host{number} A 192.0.2.9\n" for number in range(2000))
    slow = {"algorithms": ["sphincs-sha2-128s"], "baseline": "sphincs-sha2-128s"}
    long = stack.begin(stack.upload(ZONE + hosts), **slow)
    [engine] = eventually(puppet.measurements)
    stack.assert_exact(stack.begin(stack.upload(), algorithms=["ecdsa-p256"], rounds=1))
    assert (stack.get(long)["progress"]["done"], alive(engine)) == (0, True)
    stack.post(f"{long}/cancel")
    eventually(lambda: not alive(engine))


@pytest.fixture
def fill_disk(stack):
    """Makes every write past 100 kB fail in a process, and in the engines that it starts."""
    limited = []

    def fill(name):
        pid = stack.pids()[name]
        limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        limited.append((pid, limits))
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (100_000, limits[1]))

    yield fill
    for pid, limits in limited:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)


LARGE_ZONE = ZONE + "".join(f"large{number} A 192.0.2.9\n" for number in range(10_000))


def test_the_servers_disk_is_full(stack, zone, fill_disk):
    fill_disk("api")
    response = stack.api.post("/zones", content=LARGE_ZONE)
    assert (response.status_code, response.json()["code"]) == (507, "disk-full")
    assert not list((stack.data / "drafts").iterdir())
    stack.assert_exact(stack.begin(zone, rounds=1))


def test_the_workers_disk_is_full(stack, zone, fill_disk):
    fill_disk("worker")
    problem = stack.upload(LARGE_ZONE)["problem"]
    assert problem["code"] == "reading-failed"
    assert "disk" in problem["detail"]
    stack.assert_exact(stack.begin(zone, rounds=1))


def test_everything_is_killed_and_plainly_started_again(stack, halfway, puppet):
    pids = [stack.process.pid, *stack.pids().values(), puppet.measurements()[-1]]
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)  # so that none can tidy up on seeing another die
    for pid in reversed(pids):  # children first, since a parent's death may end them
        os.kill(pid, signal.SIGKILL)
    stack.process.wait()
    abandoned = stack.data / "drafts" / "abandoned"
    abandoned.write_text("half an upload")
    # The worst case: the old server's process id now belongs to something alive.
    lock = stack.data / "postgres/postmaster.pid"
    lock.write_text(f"1\n{lock.read_text().partition(chr(10))[2]}")
    puppet.release()
    stack.start()
    stack.assert_exact(halfway)
    eventually(lambda: not abandoned.exists())


def test_processes_that_outlive_a_killed_supervisor_are_ended_at_the_next_start(stack, zone):
    old = stack.pids()
    os.kill(old["redis"], signal.SIGSTOP)
    stack.process.kill()
    stack.process.wait()
    stack.start()
    assert not [name for name, pid in old.items() if alive(pid)]
    stack.assert_exact(stack.begin(zone, rounds=1))


def test_ctrl_c_stops_everything_and_the_study_goes_on_after_a_restart(stack, halfway, puppet):
    pids = [*stack.pids().values(), puppet.measurements()[-1]]
    browser = stack.client()
    browser.get(stack.link)
    with stack.api.stream("GET", f"{halfway}/events"):
        assert stack.stop() == 0
    assert not [pid for pid in pids if alive(pid)]
    assert "Traceback" not in stack.log.read_text()
    puppet.release()
    stack.start()
    study = stack.assert_exact(halfway)
    assert stack.sql("SELECT max(failures) FROM tasks WHERE study_id = %s", study["id"]) == [(0,)]
    assert browser.get("/session").status_code == 200
