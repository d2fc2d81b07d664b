import asyncio
import sys
from functools import partial
from queue import SimpleQueue
from threading import Event

import pytest

from slappad import supervisor
from slappad.supervisor import OnFailure, Part, PartThread, Supervisor, Worker, aside, start_task

SKIPS, RESTARTS, STOPS = (Part("The kettle", each, notice="No tea", needed=True) for each in OnFailure)
PATIENCE_S = 10


def fail():
    raise ValueError("dry")


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(supervisor, "FIRST_WAIT_S", 0.001)


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(supervisor, "monotonic", lambda: now[0])
    return now


@pytest.mark.parametrize("part", [SKIPS, RESTARTS])
@pytest.mark.parametrize("bad", [fail, sys.exit])
def test_a_worker_goes_on_after_a_bad_job_and_logs_it_once(part, bad, quick, caplog):
    done = []
    with Supervisor() as watching:
        worker = Worker(part, last=partial(done.append, "last")).start()
    for job in (bad, partial(done.append, 1), bad, partial(done.append, 2)):
        worker.put(job)
    worker.close(PATIENCE_S)
    assert done == [1, 2, "last"]
    assert [record.message.partition(".")[0] for record in caplog.records] == ["The kettle failed"]
    assert watching.notices == {part: "No tea"}


def test_a_part_that_stops_the_hub_gives_the_reason_and_does_no_more():
    reasons, done = [], []
    with Supervisor(reasons.append) as watching:
        worker = Worker(STOPS, last=partial(done.append, "last"))
    worker.put(fail)
    worker.put(partial(done.append, 1))
    worker.start().close(PATIENCE_S)
    assert [str(reason) for reason in reasons] == ["The kettle failed: ValueError: dry"]
    assert done == ["last"]
    assert not watching.needed_parts_live


@pytest.mark.parametrize(("part", "runs"), [(SKIPS, 1), (RESTARTS, 3), (STOPS, 1)])
@pytest.mark.parametrize("kind", ["thread", "task"])
def test_threads_and_tasks_run_again_only_if_they_declare_it(kind, part, runs, quick):
    tries, reasons = [], []

    def work():
        tries.append(1)
        if len(tries) < 3:
            sys.exit()

    async def task():
        work()

    async def run_task():
        await start_task(part, task)

    with Supervisor(reasons.append):
        if kind == "task":
            asyncio.run(run_task())
        else:
            PartThread(part, work).start()._thread.join(PATIENCE_S)
    assert (len(tries), len(reasons)) == (runs, part is STOPS)


def test_the_wait_grows_to_a_limit_and_starts_afresh_after_a_good_spell(clock):
    watching, waits = Supervisor(), []
    for _ in range(11):
        waits.append(watching.failed(RESTARTS, ValueError()))
        assert not watching.needed_parts_live
        clock[0] += waits[-1]
        assert watching.needed_parts_live
    assert waits == [0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 12.8, 25.6, 30, 30]
    assert watching.notices == {RESTARTS: "No tea"}
    clock[0] += 31
    assert watching.notices == {RESTARTS: None}
    assert watching.failed(RESTARTS, ValueError()) == 0.1


@pytest.mark.parametrize("needed", [True, False])
def test_a_stuck_worker_counts_as_dead(needed, clock):
    begun, freed = Event(), Event()
    with Supervisor() as watching:
        worker = Worker(Part("The kettle", OnFailure.SKIP, needed=needed)).start()
    worker.put(lambda: (begun.set(), freed.wait()))
    assert begun.wait(PATIENCE_S)
    clock[0] += 61
    assert watching.needed_parts_live is not needed
    freed.set()
    worker.close(PATIENCE_S)
    assert watching.needed_parts_live


def test_what_a_part_starts_answers_to_the_same_supervisor():
    reasons = SimpleQueue()
    with Supervisor(reasons.put):
        outer = PartThread(SKIPS, lambda: PartThread(STOPS, fail).start())
    outer.start()
    assert isinstance(reasons.get(timeout=PATIENCE_S).__cause__, ValueError)


def test_idle_runs_again_when_it_asks_to_and_after_a_restart(quick):
    steps, done = [lambda: 0.001, fail], Event()
    worker = Worker(RESTARTS, idle=lambda: steps.pop(0)() if steps else done.set()).start()
    assert done.wait(PATIENCE_S)
    worker.close(PATIENCE_S)


def test_past_its_limit_a_worker_keeps_the_newest_jobs_and_counts_the_rest():
    done = []
    worker = Worker(SKIPS, most=2, on_dropped=lambda count: done.append(f"{count} dropped"))
    for number in range(5):
        worker.put(partial(done.append, number))
    worker.start().close(PATIENCE_S)
    assert done == ["3 dropped", 3, 4]


def test_an_error_goes_to_whoever_asked(caplog):
    worker = Worker(STOPS).start()
    for ask in (worker.ask, aside):
        assert isinstance(ask(fail).exception(PATIENCE_S), ValueError)
        assert ask(lambda: 7).result(PATIENCE_S) == 7
    worker.close(PATIENCE_S)
    assert worker.ask(lambda: 7).cancelled()
    assert not caplog.records
