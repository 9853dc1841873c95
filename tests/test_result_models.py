"""Separate weights, cycles and hidden causes, from hand-made estimates."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from causalweave.cli import output
from causalweave.estimate import Draws, Edges, Estimate, Separate
from causalweave.result import label
from causalweave.study import assemble

ROWS = {"long": 30, "short": 10, "middle": 20}  # the problem's samples go by their rows


def study_of(units=1.0, **model):
    rng = np.random.default_rng(0)
    frames = {name: pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("dcba")) for name, rows in ROWS.items()}
    return assemble({name: frame / frame.std() * units for name, frame in frames.items()}, **model)


def edges_of(probabilities, weights):
    weights = np.array(weights, float)
    return Edges(np.array(probabilities, float), weights, weights - 0.1, weights + 0.1)


def ends(pairs):
    return np.array([["abcd".index(name) for name in pair] for pair in pairs], int).reshape(-1, 2).T


def estimate_of(chances, weight=0.5, **parts):
    probabilities = np.zeros((4, 4))
    probabilities[tuple(ends(chances))] = list(chances.values())
    return Estimate(edges_of(probabilities, np.full((4, 4), weight)), np.zeros((4, 4), bool), True, False, **parts)


def verdicts(graph):
    return {edge.cause + edge.effect: edge.verdict for edge in graph.edges.itertuples()}


@pytest.fixture
def cohorts():
    own = edges_of([[1, 0.2, 0.4], [1, 0.9, 0], [0.95, 0.1, 0.1]], [[1, 7, 9], [2, -3, 9], [6, 8, 9]])
    separate = Separate(*ends(["ab", "bc", "cb"]), own)
    draws = Draws(*ends(["ab"]), np.array([[[1], [2], [6]]], np.float32))
    estimate = estimate_of(
        {"ab": 1, "bc": 0.6, "cb": 0.4}, separate=separate, evidence_for_separate=12.0, draws=draws
    )
    return label(study_of(units=[1, 1, 10, 1], weights="auto"), estimate)


def test_each_data_set_gets_its_own_weights_in_its_own_units(cohorts):
    assert cohorts.weights == "separate"
    assert [cohorts[name].adjacency.at["a", "b"] for name in cohorts] == pytest.approx([60, 10, 20])
    assert cohorts["short"].probabilities.at["c", "b"] == 0.4
    assert cohorts.edges.loc[0, ["weight", "low", "high"]].tolist() == pytest.approx([20, 10, 60])
    assert list(cohorts["long"].edges) == list(cohorts.edges)
    assert "Chose separate weights" in cohorts.summary()
    np.testing.assert_allclose(cohorts.draws.weights.ravel(), [60, 10, 20])
    assert cohorts.adjacency.index[cohorts.draws.causes].tolist() == ["a"]


def test_each_data_set_follows_the_common_order(cohorts):
    assert verdicts(cohorts["short"]) == {"ab": "sure", "bc": "undirected"}
    assert verdicts(cohorts["middle"]) == {"ab": "sure", "bc": "sure"}
    assert verdicts(cohorts["long"]) == {"ab": "sure"}
    assert cohorts.edges_by_data_set["data_set"].tolist() == ["long", "short", "short", "middle", "middle"]


def test_every_format_carries_each_data_sets_edges(cohorts, capsys):
    output.show(cohorts, "csv")
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table["weight[middle]"].tolist() == pytest.approx([20, -0.3])
    output.show(cohorts, "json")
    assert [edge["weight[long]"] for edge in json.loads(capsys.readouterr().out)] == [pytest.approx(60), None]
    output.show(cohorts, "table")
    assert [len(part.splitlines()) - 3 for part in capsys.readouterr().out.split("\n\n")] == [2, 1, 2, 2]


@pytest.mark.parametrize("cycles", [False, True])
@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_separate_weights_without_any_edge(form, cycles, capsys):
    separate = Separate(*ends([]), edges_of(np.zeros((3, 0)), np.zeros((3, 0))))
    result = label(study_of(cycles=cycles), estimate_of({}, separate=separate))
    output.show(result, form)
    assert "0 edges" in capsys.readouterr().err
    assert result["long"].edges.empty and result.edges_by_data_set.empty


def test_a_loop_has_two_rows():
    result = label(study_of(cycles=True), estimate_of({"bc": 0.95, "cb": 0.92, "db": 1, "ca": 0.9, "ac": 0.2}))
    assert verdicts(result) == dict.fromkeys(["bc", "cb", "db", "ca"], "sure")
    assert result.order == list("dbca")
    assert result.disjoint_cycles
    assert "cycles are disjoint" in result.summary()


def test_the_draws_tell_a_doubtful_loop_from_a_doubtful_direction():
    estimate = estimate_of({"ab": 0.4, "ba": 0.4})
    loop, either = (Draws(*ends(["ab", "ba"]), np.array(drawn)[:, None]) for drawn in ([[1, 1], [0, 0]], np.eye(2)))
    assert verdicts(label(study_of(cycles=True), replace(estimate, draws=loop))) == {}
    assert verdicts(label(study_of(cycles=True), replace(estimate, draws=either))) == {"ab": "undirected"}


def test_the_listed_cycles_are_stable():
    chances = {"ab": 1, "ba": 1, "bc": 0.9, "cb": 0.8, "cd": 0.6}
    assert not label(study_of(cycles=True), estimate_of(chances)).disjoint_cycles
    result = label(study_of(cycles=True), estimate_of(chances, weight=0.8))
    assert set(verdicts(result)) == {"ab", "ba", "bc", "cd"}
    assert "without bound" in result.notes[0]


def test_hidden_causes_are_named_with_their_children():
    hidden = edges_of([[0.9, 0, 0.3, 0], [0.1, 0.8, 0, 0.9]], np.full((2, 4), 0.5))
    result = label(study_of(units=[4, 1, 1, 1], confounders=2), estimate_of({}, hidden=hidden))
    [cause] = result.confounders
    assert (cause.name, cause.children) == ("hidden_1", ["b", "d"])
    np.testing.assert_allclose(cause.edges[["weight", "probability"]], [[0.5, 0.8], [2, 0.9]])
    assert "hidden_1" in result.summary()
    others = {tuple(other.edges.loc[0]): other.hidden_children for other in result.equivalents}
    assert sorted(others) == [("b", "d", pytest.approx(4)), ("d", "b", pytest.approx(0.25))]
    assert list(others.values()) == [[["b", "d"]]] * 2
    assert "2 other models" in result.summary()
