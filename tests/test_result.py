import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweave.cli import output
from causalweave.estimate import Edges, Estimate
from causalweave.exports.text import to_csv, to_json
from causalweave.result import label
from causalweave.result.listing import list_edges
from causalweave.structure import causal_order
from causalweave.study import assemble


def result_of(chances, panels=("abcd",), unknown=(), units=1.0, converged=True, timed_out=False):
    """The result for these probabilities of edges, each with a standard weight of 0.5."""
    rng = np.random.default_rng(0)
    frames = [pd.DataFrame(rng.normal(size=(9, len(panel))), columns=list(panel)) for panel in panels]
    study = assemble({place: frame / frame.std() * units for place, frame in enumerate(frames)})
    at = study.variables.index
    probabilities, unknowable, weights = np.zeros((3, study.problem.size, study.problem.size))
    for (cause, effect), chance in chances.items():
        probabilities[at(cause), at(effect)], weights[at(cause), at(effect)] = chance, 0.5
    for one, other in unknown:
        unknowable[at(one), at(other)] = unknowable[at(other), at(one)] = 1
    low, high = weights - 0.1, weights + 0.1
    return label(study, Estimate(Edges(probabilities, weights, low, high), unknowable > 0, converged, timed_out))


def verdicts(result):
    return {edge.cause + edge.effect: edge.verdict for edge in result.edges.itertuples()}


def test_edges_are_labelled_in_the_users_units_and_order():
    result = result_of({"ba": 0.95, "ab": 0.03}, panels=["bca"], units=[2, 1, 20])
    assert result.edges.to_dict("records") == [
        pytest.approx(
            {"cause": "b", "effect": "a", "weight": 5, "low": 4, "high": 6}
            | {"probability": 0.95, "link_probability": 0.98, "verdict": "sure", "measured_together": True}
        )
    ]
    np.testing.assert_allclose(result.adjacency, [[0, 0, 5], [0, 0, 0], [0, 0, 0]])
    assert result.probabilities.loc["a", "b"] == 0.03
    assert list(result.adjacency.index) == list(result.adjacency.columns) == list("bca")
    assert (result.adjacency.index.name, result.adjacency.columns.name) == ("cause", "effect")


def test_verdicts_at_their_boundaries():
    result = result_of({"ab": 0.9, "ac": 0.6, "ca": 0.2, "ad": 0.3, "da": 0.31, "bc": 0.25, "cb": 0.25})
    assert verdicts(result) == {"ab": "sure", "ac": "likely", "da": "undirected"}


def test_an_unknown_pair_is_never_sure():
    result = result_of({"ad": 0.99}, panels=["abc", "bcd"], unknown=["da"])
    assert verdicts(result) == {"ad": "likely"}
    assert result.unknown_pairs == [("a", "d")]
    assert not result.edges["measured_together"].item()
    assert "cannot speak on 1 pair" in repr(result)
    assert "No data set measured both" in repr(result)


def test_the_least_certain_edge_of_a_cycle_is_turned_or_dropped():
    cycle = {"ab": 0.7, "bc": 0.6, "ca": 0.65}
    assert verdicts(result_of(cycle | {"cb": 0.4})) == {"ab": "likely", "ca": "likely", "cb": "undirected"}
    assert verdicts(result_of(cycle)) == {"ab": "likely", "ca": "likely"}


@pytest.mark.parametrize("columns", ["ab", "ba"])
def test_ties_break_by_name_and_not_by_rounding(columns):
    assert verdicts(result_of({"ab": 0.5 - 1e-13, "ba": 0.5}, panels=[columns])) == {"ab": "undirected"}


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(2, 12))
def test_every_probable_link_is_listed_once_and_follows_the_order(seed, size):
    forward, backward, _ = np.random.default_rng(seed).dirichlet([1, 1, 1], (size, size)).T
    probabilities = np.triu(forward, 1) + np.triu(backward, 1).T
    causes, effects = list_edges(probabilities, probabilities + probabilities.T, cycles=False)
    graph = np.zeros((size, size), bool)
    graph[causes, effects] = True
    order = causal_order(graph)
    assert len(causes) == np.triu(probabilities + probabilities.T > 0.5).sum()
    assert (np.argsort(order)[causes] < np.argsort(order)[effects]).all()


def test_networkx_has_every_variable_and_the_edges_columns():
    result = result_of({"db": 0.95, "ba": 0.8})
    graph = result.to_networkx()
    assert list(graph) == list("abcd")
    assert nx.to_pandas_adjacency(graph).to_numpy().tolist() == result.adjacency.to_numpy().tolist()
    assert graph.edges["d", "b"] == result.edges.iloc[0].to_dict()


def test_each_data_set_has_the_shared_graph():
    result = result_of({"ab": 1}, panels=["ab", "bc"])
    assert result.weights == "shared"
    assert list(result) == [0, 1]
    pd.testing.assert_frame_equal(result[1].adjacency, result.adjacency)
    with pytest.raises(KeyError, match="Choose one of 0, 1"):
        result["lab"]


@pytest.mark.parametrize(("timed_out", "words"), [(True, "time limit stopped"), (False, "did not agree")])
def test_unconverged_chains_are_reported(timed_out, words):
    result = result_of({}, converged=False, timed_out=timed_out)
    assert not result.converged
    assert words in result.notes[0]
    assert words in repr(result)


def test_an_empty_graph_keeps_its_columns():
    result = result_of({})
    assert "No edges" in repr(result)
    assert to_csv(result.edges).strip().split(",") == list(result_of({"ab": 1}).edges)
    assert json.loads(to_json(result.edges)) == []


def test_csv_cannot_run_as_a_formula():
    names = ["=1+1", "+a", "-a", "@a", " =a", "\ta", "'a", "a=b", "a\r=b", "007"]
    table = pd.DataFrame({"=name": names, "weight": -0.5})
    back = pd.read_csv(io.StringIO(to_csv(table)), dtype=str)
    assert list(back["'=name"]) == ["'" + name for name in names[:7]] + names[7:]
    assert set(back["weight"]) == {"-0.5"}


def test_json_keeps_tiny_weights():
    result = result_of({"ab": 1}, panels=["ab"], units=[1e75, 1e-75])
    assert json.loads(to_json(result.edges)) == result.edges.to_dict("records")


def test_the_table_shows_names_whole_and_as_text(capsys):
    names = ["[bold]a[/b] :smile:", "long " * 50 + "name", "two\nlines"]
    output.show(result_of({(names[0], names[1]): 1, (names[1], names[2]): 1}, panels=[names]), "table")
    table, remarks = capsys.readouterr()
    assert all(name in table for name in [*names[:2], r"two\nlines"])
    assert len(table.splitlines()) == 4
    assert remarks.startswith("2 edges (2 sure) among 3 variables")
