import json
import os
import subprocess
import sys

import networkx as nx
import pytest
from handmade import rich_result

from causalweave import saving
from causalweave.cli import main
from causalweave.effects import effect
from causalweave.suggestion import suggest

PAIR = "<i>IL-6</i>", "Größe $m^2$"


@pytest.fixture
def run(capsys, tmp_path):
    def run(command, *arguments):
        with pytest.raises(SystemExit) as ending:
            main([command, str(tmp_path), *map(str, arguments)])
        return ending.value.code, *capsys.readouterr()

    saving.save(rich_result(), tmp_path / "result.json")
    return run


def test_effect_prints_the_figures_and_notes_apart(run):
    found = effect(rich_result(), *PAIR)
    assert run("effect", *PAIR) == (0, f"{found.finding}\n", "".join(f"{note}\n" for note in found.notes))
    [row] = json.loads(run("effect", *PAIR, "--data-set", 2, "--format", "json")[1])
    assert row["estimate"] == effect(rich_result(), *PAIR, data_set=2).estimate
    assert ",True,0.0,0.0,0.0," in run("effect", *PAIR, "--direct", "--format", "csv")[1]


def test_suggest_prints_the_best_study_first(run):
    rows = json.loads(run("suggest", "--size", 2, "--format", "json")[1])
    assert [(row["variable_1"], row["variable_2"]) for row in rows] == suggest(rich_result(), 2)
    [target] = suggest(rich_result(), intervene=True)[0]
    assert run("suggest", "--intervene")[1].splitlines()[1].endswith(repr(target))


def test_a_single_fit_rates_no_hidden_cause(run, tmp_path):
    saving.save(rich_result(rated=False), tmp_path / "result.json")
    assert run("export", tmp_path / "graph.svg")[0] == 0
    picture = (tmp_path / "graph.svg").read_text(encoding="utf-8")
    assert ">certainty not rated<" in picture and ">sure<" not in picture


def test_export_writes_one_data_sets_graph(run, tmp_path):
    assert run("export", tmp_path / "graph.graphml", "--data-set", 2) == (0, "", "")
    assert dict(nx.read_graphml(tmp_path / "graph.graphml").edges) == dict(rich_result()[2].to_networkx().edges)


@pytest.mark.parametrize(
    "arguments",
    [
        ["effect", "007", "absent"],
        ["effect", *PAIR, "--data-set", "3"],
        ["export", "graph.doc"],
        ["suggest", "--size", 1],
    ],
)
def test_wrong_input_exits_2_with_one_message(run, arguments):
    code, printed, remarks = run(*arguments)
    assert (code, printed, len(remarks.splitlines())) == (2, "", 1)


def test_ctrl_c_exits_130_and_leaves_no_file(run, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert run("export", tmp_path / "edges.csv") == (130, "", "")
    assert [file.name for file in tmp_path.iterdir()] == ["result.json"]


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    script = "from causalweave.cli import app, main; app.command('say')(lambda: print('buffered')); main(['say'])"
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run([sys.executable, "-c", script], stdout=writer, stderr=subprocess.PIPE, env=environment)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
