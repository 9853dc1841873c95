import io
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pandas as pd
import pytest

import causalweave as cw
from causalweave.cli import main, simulate
from causalweave.simulate.flaws import FLAWS

EXAMPLES = Path(__file__).parent.parent / "examples"
FILES = sorted(EXAMPLES.glob("lab_*.csv"))


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return ending.value.code, *capsys.readouterr()

    return run


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)


def test_help_loads_no_numeric_library():
    shown = python("-X", "importtime", "-m", "causalweave", "--help")
    assert "discover" in shown.stdout
    loaded = {line.split("|")[-1].strip() for line in shown.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pandas", "numba", "scipy", "networkx"}


def test_the_examples_give_their_true_graph_in_every_format(run, tmp_path):
    code, printed, _ = run("discover", *FILES, "--format", "csv", "--out", tmp_path / "new")
    edges = pd.read_csv(io.StringIO(printed))
    assert code == 0
    truth = pd.read_csv(EXAMPLES / "truth.csv")
    assert set(edges["cause"] + edges["effect"]) == set(truth["cause"] + truth["effect"])
    assert (tmp_path / "new" / "edges.csv").read_bytes().decode() == printed

    _, printed, _ = run("discover", *FILES, "--format", "json")
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(printed)), edges)

    _, printed, remarks = run("discover", *FILES, "--progress")
    assert [line.split()[0] for line in printed.splitlines()[2:]] == list(edges["cause"])
    assert "from 3 data sets" in remarks


def test_the_hash_seed_does_not_matter_and_compiled_code_is_reused():
    command = "-m", "causalweave", "discover", *FILES, "--format", "csv"
    first, second = python(*command, PYTHONHASHSEED="1"), python(*command, PYTHONHASHSEED="2")
    assert "sure" in first.stdout
    assert first.stdout == second.stdout
    assert "Compiling" not in second.stderr


def test_by_splits_one_file(run, tmp_path):
    stacked = pd.concat([pd.read_csv(path).assign(site=path.stem) for path in FILES])
    stacked.to_csv(tmp_path / "all.csv", index=False)
    assert run("discover", tmp_path / "all.csv", "--by", "site")[:2] == run("discover", *FILES)[:2]


@pytest.mark.filterwarnings("error::causalweave.ConvergenceWarning")
def test_a_time_limit_is_noted_once(run):
    code, _, remarks = run("discover", *FILES, "--time-limit", "1e-6")
    assert code == 0
    assert remarks.count("time limit") == 1


def test_simulate_writes_the_generators_data_and_graph(run, tmp_path):
    assert run("simulate", "overlapping", "--out", tmp_path, "--rows", 20, "--seed", 3)[:2] == (0, "")
    simulation = cw.simulate.overlapping(rows=20, seed=3)
    for name, frame in simulation.data.items():
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / f"{name}.csv"), frame)
    truth = pd.read_csv(tmp_path / "truth.csv")
    assert len(truth) == (simulation.adjacency != 0).sum().sum()
    assert all(simulation.adjacency.at[e.cause, e.effect] == pytest.approx(e.weight) for e in truth.itertuples())


def test_out_may_start_at_home(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert run("simulate", "overlapping", "--out=~/new", "--rows", 5)[0] == 0
    assert [folder.name for folder in tmp_path.iterdir()] == ["new"]


def test_simulate_writes_each_data_sets_own_graph(run, tmp_path):
    assert run("simulate", "cohorts", "--out", tmp_path, "--variables", 8, "--data-sets", 2)[:2] == (0, "")
    truth = pd.read_csv(tmp_path / "truths" / "cohort_2.csv")
    pd.testing.assert_frame_equal(truth, cw.simulate.cohorts(8, 2)["cohort_2"].edges, check_dtype=False)
    assert run("simulate", "expression", "--network", tmp_path / "truth.csv", "--out", tmp_path / "genes")[0] == 0
    assert len(list((tmp_path / "genes").glob("cells_*.csv"))) == 10


def test_simulate_offers_every_flaw_and_names_hidden_causes(run, tmp_path):
    assert get_args(simulate.Flaw) == FLAWS
    code, _, remarks = run("simulate", "overlapping", "--out", tmp_path, "--hidden-causes", 1, "--cycle")
    [children] = cw.simulate.overlapping(hidden_causes=1, cycle=True).hidden_children
    assert code == 0
    assert ", ".join(sorted(children)) in remarks


def test_check_prints_one_line_for_each_check(run):
    code, printed, _ = run("check", *FILES)
    assert code == 0
    assert [line.split()[1] for line in printed.splitlines()] == [check.name for check in cw.check(FILES)]


def test_a_papers_method_takes_its_own_settings(run, tmp_path):
    run("simulate", "cohorts", "--out", tmp_path, "--variables", 6, "--data-sets", 2, "--rows", 100)
    command = "discover", *tmp_path.glob("cohort_*.csv"), "--method", "group-lasso", "--format", "json"
    _, printed, remarks = run(*command, "--out", tmp_path)
    assert {edge["verdict"] for edge in json.loads(printed)} == {"unrated"}
    assert "depends on the units" in remarks
    assert set(pd.read_csv(tmp_path / "edges_by_data_set.csv")["data_set"]) == {"cohort_1", "cohort_2"}
    assert json.loads(run(*command, "--set", "penalty=1e6", "--set", "prune=False")[1]) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["discover", EXAMPLES / "absent.csv"], "No such file"),
        (["discover", *FILES, EXAMPLES / "truth.csv"], "'truth' lists edges, not measurements. Leave it out"),
        (["discover", *FILES, "--n-jobs", 0], "--n-jobs is 0"),
        (
            ["discover", *FILES, "--method", "continuous", "--confounders", 1, "--cycles"],
            "--method continuous cannot be combined with --confounders 1 or --cycles: ",
        ),
        (["discover", *FILES, "--by", "site"], "leave --by out"),
        (["discover", *FILES, "--ignore", "`by` seed=1 "], "--ignore names '`by` seed=1',"),
        (["discover", *FILES, "--method", "group-lasso"], "needs every variable in every data set"),
        (["discover", *FILES, "--method", "em", "--set", "pace=1"], "no setting 'pace'. Choose from penalty"),
        (["discover", *FILES, "--method", "em", "--set", "penalty=-1"], "penalty is -1"),
        (["discover", *FILES, "--set", "penalty"], "NAME=VALUE"),
        (["simulate", "expression", "--network", FILES[0], "--out", "unused"], "not a network"),
        (["discover", *FILES, "--out", FILES[0]], "Cannot write"),
    ],
)
def test_wrong_input_exits_2_with_one_message(run, arguments, message):
    code, printed, remarks = run(*arguments)
    assert (code, printed) == (2, "")
    assert message in remarks
    assert len(remarks.splitlines()) == 1


def test_a_scheduler_that_does_not_answer_is_one_plain_error(run, monkeypatch):
    monkeypatch.setattr("causalweave.cli.cluster.PATIENCE", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and never listening
        code, printed, said = run("discover", *FILES, "--scheduler", f"127.0.0.1:{ours.getsockname()[1]}")
    assert (code, printed) == (2, "")
    assert said.startswith("Error: No Dask scheduler answers") and said.count("\n") == 1


def test_a_scheduler_without_dask_names_the_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, _, said = run("discover", *FILES, "--scheduler", "unused")
    assert code == 2 and ".[cluster]" in said
