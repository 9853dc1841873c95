import itertools

import networkx as nx
import numba
import numpy as np
import pytest

import causalweave as cw
from causalweave.inference.chains import Clock
from causalweave.inference.graph_prior import log_prior_by_edges
from causalweave.inference.workers import workers
from causalweave.marginal.population import Population
from causalweave.marginal.rules import restricted, whole_rules
from causalweave.marginal.snapshot import take_snapshot

compiled_rules = numba.njit(lambda whole, graph, free: restricted(whole, graph, free))


def all_dags(size):
    pairs = list(itertools.combinations(range(size), 2))
    for states in itertools.product(range(3), repeat=len(pairs)):
        graph = np.zeros((size, size), bool)
        for (i, j), state in zip(pairs, states, strict=True):
            graph[i, j], graph[j, i] = state == 1, state == 2
        if nx.is_directed_acyclic_graph(nx.DiGraph(graph)):
            yield graph


def log_posterior(model, graph):
    snapshot = take_snapshot(model.whole, graph, model.start)
    return snapshot.evidence + snapshot.shape_fit(model.shapes)[0] + log_prior_by_edges(4)[graph.sum()]


@pytest.mark.parametrize(
    ("measured", "rows", "seed"), [(4, 40, 0), (4, 150, 1), (3, 200, 2), (3, 60, 3), (3, 3000, 4)]
)
def test_sampled_probabilities_agree_with_enumerating_every_graph(model_of, measured, rows, seed):
    model, _ = model_of(cw.simulate.overlapping(4, measured, rows=rows, seed=seed))
    graphs = np.array(list(all_dags(4)))
    scores = np.array([log_posterior(model, graph) for graph in graphs])
    weights = np.exp(scores - scores.max())
    exact = np.tensordot(weights / weights.sum(), graphs, 1)

    population, clock = Population(model, seed=0), Clock(None)
    with workers(1, clock) as parallel:
        rounds = [population.advance(parallel, [1.0] * 50, lambda *_: None, clock)[0] for _ in range(25)]
    sampled = np.mean(rounds[1:], axis=(0, 1))

    assert len(graphs) == 543
    assert ((exact > 0.1) & (exact < 0.9)).any()
    assert sampled == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_detours_are_the_paths_through_variables_outside_the_window(model_of, seed):
    model, graph = model_of(cw.simulate.overlapping(20, 12, rows=20, seed=seed))
    free = np.random.default_rng(seed).permutation(20)[:9]
    rules = compiled_rules(whole_rules(model), graph, free.astype(np.uint32))
    expected = np.zeros((9, 9), bool)
    for (a, cause), (b, effect) in itertools.permutations(enumerate(free), 2):
        paths = nx.all_simple_paths(nx.DiGraph(graph), cause, effect)
        expected[a, b] = any(len(path) > 2 and not set(path[1:-1]) & set(free) for path in paths)
    assert (rules.detours[:, None] >> np.arange(9) & 1 == expected).all()
    assert (rules.outside_children == np.delete(graph[free], free, axis=1).sum(axis=1)).all()
