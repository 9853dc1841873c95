import pandas as pd
import pytest

import causalweave as cw


def graph(*edges, names="abcd"):
    return pd.DataFrame([[-0.5 * (i + j in edges) for j in names] for i in names], list(names), list(names))


def scores(found, truth):
    return [score(found, truth) for score in (cw.metrics.f1, cw.metrics.fdr, cw.metrics.tpr, cw.metrics.shd)]


def test_a_reversed_edge_is_one_false_and_one_missed_but_one_change():
    found = graph("ab", "cb", "ad", "ac", names="dbca")[list("cabd")]
    assert scores(found, graph("ab", "bc", "cd")) == pytest.approx([2 / 7, 3 / 4, 1 / 3, 4])


def test_empty_graphs():
    assert scores(graph(), graph()) == [1, 0, 1, 0]
    assert scores(graph(), graph("ab")) == [0, 0, 0, 1]


def test_anything_with_an_adjacency_can_be_scored():
    simulation = cw.simulate.overlapping(rows=5)
    assert scores(simulation, simulation.adjacency) == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("found", "message"),
    [(graph(names="abc"), "'d'"), (graph().to_numpy(), "DataFrame"), (graph().head(2), "once on its rows")],
)
def test_graphs_that_cannot_be_aligned(found, message):
    with pytest.raises(cw.InputError, match=message):
        cw.metrics.f1(found, graph())


def test_order_is_recovered_by_enough_edges_that_all_point_forward():
    assert cw.metrics.order_recovered(graph("ba", "ad"), list("bcad"))
    assert not cw.metrics.order_recovered(graph("ba", "ad", "ac"), list("bcad"))
    assert not cw.metrics.order_recovered(graph("ba"), list("bcad"))


def test_weight_error():
    assert cw.metrics.weight_error(3 * graph("ab"), graph("ab", "cd", names="dcba")) == 1.25


def test_each_data_set_is_scored_against_its_own_graph():
    truth = cw.simulate.cohorts(8, 2)
    scores = cw.metrics.by_data_set(cw.metrics.f1, dict.fromkeys(truth.data, truth["cohort_1"]), truth)
    assert scores["cohort_1"] == 1 > scores["cohort_2"]
