import itertools

import networkx as nx
import numpy as np
import pytest

import causalweave as cw
from causalweave.inference.chains import Clock
from causalweave.inference.graph_prior import log_prior_by_edges
from causalweave.inference.workers import workers
from causalweave.marginal.evidence import fit_graph
from causalweave.marginal.likelihood import blank_fit, room_for
from causalweave.marginal.population import Population
from causalweave.marginal.rules import rules_for
from causalweave.marginal.shape_evidence import shape_score


def all_dags(size):
    pairs = list(itertools.combinations(range(size), 2))
    for states in itertools.product(range(3), repeat=len(pairs)):
        graph = np.zeros((size, size), bool)
        for (i, j), state in zip(pairs, states, strict=True):
            graph[i, j], graph[j, i] = state == 1, state == 2
        if nx.is_directed_acyclic_graph(nx.DiGraph(graph)):
            yield graph


def log_posterior(model, graph):
    fit = blank_fit(model.start)
    evidence = fit_graph(model.whole, graph, fit, room_for(4, 4), -np.inf).evidence
    return evidence + shape_score(model.whole, fit) + log_prior_by_edges(4)[graph.sum()]


@pytest.mark.parametrize(("measured", "rows", "seed"), [(4, 40, 0), (4, 150, 1), (3, 200, 2), (3, 60, 3)])
def test_sampled_probabilities_agree_with_enumerating_every_graph(model_of, measured, rows, seed):
    model, _ = model_of(cw.simulate.overlapping(4, measured, rows=rows, seed=seed))
    graphs = np.array(list(all_dags(4)))
    scores = np.array([log_posterior(model, graph) for graph in graphs])
    weights = np.exp(scores - scores.max())
    exact = np.tensordot(weights / weights.sum(), graphs, 1)

    population, clock = Population(model, seed=0), Clock(None)
    with workers(1, clock) as parallel:
        rounds = [population.advance(parallel, [1.0] * 50, clock) for _ in range(25)]
    sampled = np.mean([found.held for findings in rounds[1:] for found in findings], axis=0)

    assert len(graphs) == 543
    assert ((exact > 0.1) & (exact < 0.9)).any()
    assert sampled == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_detours_are_the_paths_through_variables_outside_the_window(model_of, seed):
    model, graph = model_of(cw.simulate.overlapping(20, 12, rows=20, seed=seed))
    free = np.random.default_rng(seed).permutation(20)[:9]
    rules = rules_for(model, graph, free)
    expected = np.zeros((9, 9), bool)
    for (a, cause), (b, effect) in itertools.permutations(enumerate(free), 2):
        paths = nx.all_simple_paths(nx.DiGraph(graph), cause, effect)
        expected[a, b] = any(len(path) > 2 and not set(path[1:-1]) & set(free) for path in paths)
    assert (rules.detours == expected).all()
