"""The same answer from a real Dask cluster on loopback."""

import os
import signal
import threading
from dataclasses import replace

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

import causalweave as cw
from causalweave import bayes
from causalweave.cli import main
from causalweave.problem import Run
from causalweave.study import assemble

LABS = cw.simulate.overlapping(12, 8, rows=300).data
COHORTS = cw.simulate.cohorts(12, 4, 30).data


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.filterwarnings("ignore::causalweave.ConvergenceWarning")
@pytest.mark.parametrize(
    ("data", "options"), [(LABS, {}), (COHORTS, {}), (COHORTS, {"method": "group-lasso", "bootstrap": 4})]
)
def test_a_cluster_gives_the_local_answer(client, data, options):
    local, before = cw.discover(data, **options), tasks_done(client)
    with joblib.parallel_config("dask"):
        remote = cw.discover(data, **options)
    assert tasks_done(client) > before
    assert remote.edges.equals(local.edges)


def test_the_command_line_takes_a_scheduler(client, capsys):
    command, before = (
        ["discover", "examples/lab_a.csv", "examples/lab_b.csv", "--format", "csv"],
        tasks_done(client),
    )
    outputs = []
    for extra in ([], ["--scheduler", client.scheduler.address]):
        with pytest.raises(SystemExit, match="0"):
            main(command + extra)
        outputs.append(capsys.readouterr().out)
    assert tasks_done(client) > before
    assert outputs[0] == outputs[1]


def test_losing_a_worker_midway_changes_nothing(client):
    problem, victims = assemble(LABS).problem, list(client.run(os.getpid).values())[:1]

    def kill_one(stage, _share):
        if stage == "sampling" and victims:
            threading.Timer(0.02, os.kill, (victims.pop(), signal.SIGKILL)).start()

    local = bayes.estimate(problem, Run())
    with joblib.parallel_config("dask"):
        remote = bayes.estimate(problem, replace(Run(), report=kill_one))
    assert not victims
    assert np.array_equal(remote.edges.probabilities, local.edges.probabilities)
