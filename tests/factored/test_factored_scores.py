"""Each score against the same integral done another way, and the sampler against enumeration."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

import causalweave as cw
from causalweave.factored.bits import packed, unpacked
from causalweave.factored.chain import Chain, advance
from causalweave.factored.data import lay_out
from causalweave.factored.learning import log_posteriors
from causalweave.factored.priors import SHARED, SIMILAR, UNRELATED, starting_priors
from causalweave.factored.regression import Fit
from causalweave.factored.score import survey
from causalweave.inference.chains import Clock
from causalweave.inference.graph_prior import log_prior_by_edges
from causalweave.study import assemble


def model(truth, kind, **changes):
    problem = assemble(truth.data).problem
    data = lay_out(problem)
    return problem, data, starting_priors(problem, data, kind)._replace(**changes)


@pytest.fixture(scope="module")
def dags():
    found = []
    for choices in itertools.product(range(3), repeat=6):
        edges = np.zeros((4, 4), bool)
        for choice, pair in zip(choices, itertools.combinations(range(4), 2), strict=True):
            edges[pair], edges[pair[::-1]] = choice == 1, choice == 2
        if nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
            found.append(packed(edges))
    assert len(found) == 543
    return np.array(found)


@pytest.mark.parametrize("kind", [SHARED, SIMILAR, UNRELATED])
def test_the_sampler_agrees_with_enumeration(kind, dags):
    truth = cw.simulate.overlapping(4, 4, data_sets=2, rows=30, seed=0)
    _, data, priors = model(truth, kind, shape_variance=np.full((2, 2), 0.01))
    evidence = survey(data, priors, Fit.blank(data), np.tile(np.arange(4), 543), dags.reshape(-1, 1)).evidence
    heights = evidence.reshape(543, 4).sum(axis=1) + log_prior_by_edges(4)[unpacked(dags).sum(axis=(1, 2))]
    exact = np.tensordot(np.exp(heights - logsumexp(heights)), unpacked(dags), 1)
    assert ((exact > 0.1) & (exact < 0.9)).sum() >= 3
    chain = advance(data, Clock(None), 50_000, False, (priors, Chain.at(dags[0], np.random.default_rng(0))))
    assert unpacked(chain.trail).mean(axis=0) == pytest.approx(exact, abs=0.02)


def test_markov_equivalent_graphs_tie(dags):
    _, data, priors = model(cw.simulate.cohorts(4, 1, 50, share=1), SHARED, noise=np.array([1, 0.1, 0.5, 0.02]))
    complete = dags[unpacked(dags).sum(axis=(1, 2)) == 6]
    assert len(complete) == 24
    assert np.ptp(log_posteriors(data, priors, complete)) < 1e-6


@pytest.mark.parametrize("kind", [SIMILAR, UNRELATED])
def test_separate_evidence_is_the_sum_over_every_data_sets_choices(kind):
    """With the noise variance pinned, the effect is jointly normal for each choice of parents."""
    truth = cw.simulate.overlapping(3, 3, rows=12, noise="gaussian", seed=1)
    fixed = {"equal_variance": True, "steadiness": 1e8, "noise": np.full(3, 0.8), "hollow": 0.0}
    problem, data, priors = model(truth, kind, weight_variance=0.1, presence=0.8, **fixed)
    values = np.vstack([sample.values for sample in problem.samples])
    labs = np.repeat(np.arange(3), 12)
    terms = []
    somewhere = [np.array(choice) for choice in itertools.product([0, 1], repeat=3) if any(choice)]
    for choices in itertools.product(somewhere, repeat=2):
        covariance, log_prior = 0.8 * np.eye(36), 0.0
        for parent, choice in enumerate(choices):
            seen = values[:, parent] * choice[labs]
            covariance += np.outer(seen, seen) * (0.1 * (labs == labs[:, None]) + 0.25 * (kind == SIMILAR))
            log_prior += np.log(np.where(choice, 0.8, 0.2).prod() / (1 - 0.2**3))
        terms.append(log_prior + multivariate_normal(cov=covariance).logpdf(values[:, 2]))
    exact = logsumexp(terms) - multivariate_normal(cov=0.8 * np.eye(36)).logpdf(values[:, 2])
    both, neither = survey(data, priors, Fit.blank(data), np.array([2, 2]), np.array([[0b11], [0]])).evidence
    assert both - neither == pytest.approx(exact, abs=0.25)
