"""Trials in several processes and on a cluster."""

import os
import socket
import subprocess
import sys
import threading
import time

import pytest

import cilogic
from cilogic.core.clock import Clock
from cilogic.planning.workers import Workers
from conftest import ROOT, refusal, run_json

SEM_1, OR_3 = ROOT / "examples" / "sem1.ci", ROOT / "examples" / "or3.ci"


def test_a_seed_gives_the_same_numbers_for_any_jobs():
    alone = run_json("simulate", OR_3, "--rows", "20,40", "--trials", 60, "--seed", 3)
    assert 0 < alone["results"][0]["recovered"] < 1
    assert cilogic.simulate(OR_3, rows=[20, 40], trials=60, seed=3, jobs=2).to_dict() == alone
    assert cilogic.simulate(OR_3, rows=40, trials=60, seed=3).to_dict()["results"] == alone["results"][1:]


def test_a_cluster_that_loses_a_worker_gives_the_same_numbers(monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.setattr("cilogic.planning.workers.SECONDS_TO_CONNECT", 600)
    options = {"rows": 2000, "trials": 600, "seed": 5}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        pending_at_loss = []

        def lose_a_worker():
            while not (
                waiting := [task for task in list(cluster.scheduler.tasks.values()) if task.state == "processing"]
            ):
                time.sleep(0.01)
            pending_at_loss.extend(waiting)
            next(iter(cluster.workers.values())).process.process._process.kill()

        killer = threading.Thread(target=lose_a_worker, daemon=True)
        before = set(client.nthreads())
        killer.start()
        remote = cilogic.simulate(SEM_1, scheduler=cluster.scheduler_address, **options)
        assert pending_at_loss
        assert before - set(client.nthreads())
    assert remote == cilogic.simulate(SEM_1, **options)


def test_a_scheduler_that_does_not_answer_is_refused(monkeypatch):
    monkeypatch.setattr("cilogic.planning.workers.SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert "Start one with `dask scheduler`" in refusal("simulate", SEM_1, "--rows", 50, "--scheduler", address)


def test_a_limit_ends_the_workers_without_a_word():
    """The workers hold the pipes, so the run ends only when they have."""
    command = [sys.executable, "-m", "cilogic", "simulate", ROOT / "examples" / "sem1.ci", "--rows", "50"]
    outcome = subprocess.run(
        [*command, "--trials", "1000000", "--jobs", "2", "--time-limit", "0.5"], capture_output=True, text=True
    )
    assert outcome.returncode == 3
    assert all(line.startswith("Working") for line in outcome.stderr.splitlines())


def test_a_huge_sample_is_drawn_where_the_limit_can_end_it(monkeypatch, counted_time):
    monkeypatch.setattr("cilogic.planning.simulation.HEAVY_CELLS", 1000)
    monkeypatch.setattr("cilogic.planning.simulation.DataSource", lambda *_: pytest.fail("drawn in this process"))
    assert not cilogic.simulate(ROOT / "examples" / "sem1.ci", rows=2000, trials=10_000, time_limit=0.1).complete


def test_a_worker_that_dies_is_a_plain_error():
    with pytest.raises(MemoryError, match="worker"):
        list(Workers().run(lambda number, clock: os._exit(1), 1, "dying", Clock(), heavy=True))
