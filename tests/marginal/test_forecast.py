import numba
import numpy as np
import pytest

import causalweave as cw
from causalweave.marginal.evidence import fit_graph
from causalweave.marginal.fit import blank_fit
from causalweave.marginal.forecast import DELETION_ALLOWANCE, LOSS_FACTOR, forecast
from causalweave.marginal.snapshot import take_snapshot
from causalweave.structure import is_acyclic

compiled_forecast = numba.njit(lambda window, anchor, spare, room: forecast(window, anchor, spare, room))


def guesses_and_truths(model, graph, neighbours):
    anchor, spare = (blank_fit(len(model.data.rows), *graph.shape, 30, False) for _ in range(2))
    anchor.graph[:], anchor.parameters[:] = graph, take_snapshot(model.whole, graph, model.start).parameters
    evidence, found = fit_graph(model.whole, anchor, -np.inf), []
    for neighbour in filter(is_acyclic, neighbours):
        spare.graph[:], start = neighbour, anchor.parameters.copy()
        start[:, :-1] *= graph
        guess = compiled_forecast(model.whole, anchor, spare, np.zeros((3, 16, 48)))
        found.append((guess, take_snapshot(model.whole, neighbour, start).evidence - evidence))
    assert len(found) > 3
    return np.array(found).T


def toggled(graph, *pairs):
    graph = graph.copy()
    for pair in pairs:
        graph[*pair] ^= True
    return graph


@pytest.fixture(params=range(3))
def case(model_of, request):
    return model_of(cw.simulate.overlapping(7, 5, data_sets=6, rows=5000, seed=request.param))


def test_the_cost_of_needless_edges_is_foreseen(case):
    model, graph = case
    absent = np.argwhere(~(graph | graph.T | model.apart | np.eye(7, dtype=bool)))
    guesses, truths = guesses_and_truths(model, graph, [toggled(graph, pair) for pair in absent])
    assert (guesses > truths - 0.3).all()
    assert np.median(guesses - truths) < 0.4


def test_deleting_or_moving_a_true_edge_is_hopeless_but_less_so_than_in_fact(case):
    model, graph = case
    edges = np.argwhere(graph)
    moved = [(edge, (other, edge[1])) for edge in edges for other in range(7) if not graph[other, edge[1]]]
    moved = [(old, new) for old, new in moved if new[0] != new[1] and not graph[new[::-1]]]
    guesses, truths = guesses_and_truths(
        model, graph, [toggled(graph, *pairs) for pairs in [*edges[:, None], *moved]]
    )
    assert (guesses > truths).all()
    assert np.median((guesses - DELETION_ALLOWANCE) / truths) == pytest.approx(LOSS_FACTOR, rel=0.3)
