"""What both of the paper's estimators promise."""

from dataclasses import replace
from importlib.util import find_spec

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import causalweave as cw
from causalweave.cdmini import settings
from causalweave.cdmini.settings import EM, Adversarial
from causalweave.inference.chains import Clock
from causalweave.problem import Constraints
from causalweave.study import assemble

needs_jax = pytest.mark.skipif(not find_spec("jax"), reason="needs the adversarial extra")
both = pytest.mark.parametrize("method", [EM, pytest.param(Adversarial, marks=needs_jax)])
CHAIN = {(2, 0): 0.7, (0, 3): -0.6, (3, 1): 0.7}


def problem_of(edges, panels=((0, 1, 2, 3), (0, 1, 2, 3)), units=1.0, **options):
    """Skewed noise of one variance everywhere, so that covariances alone cannot orient a chain."""
    rng, weights = np.random.default_rng(0), np.zeros((5, 5))
    weights[tuple(zip(*edges, strict=True))] = list(edges.values())
    frames = {}
    for number, panel in enumerate(panels):
        values = units * (rng.exponential(size=(1500, 5)) @ np.linalg.inv(np.eye(5) - weights))
        frames[number] = pd.DataFrame(values, columns=list("abcde")).iloc[:, list(panel)]
    return replace(assemble(frames).problem, **options)


def fitted(method, problem, time_limit=None):
    weights = method.fit(problem, np.random.default_rng(0), Clock(time_limit))
    assert weights.shape == (1, problem.size + problem.confounders, problem.size)
    return weights[0]


def edges_of(weights):
    return set(map(tuple, np.argwhere(weights).tolist()))


@both
@pytest.mark.parametrize("panels", [((0, 1, 2, 3), (0, 1, 2, 3)), ((0, 2, 3), (0, 1, 3))])
@pytest.mark.parametrize("identical_noise", [False, True])
def test_the_shape_of_the_noise_orients_a_chain(method, panels, identical_noise):
    problem = problem_of(CHAIN, panels)
    weights = fitted(method(identical_noise=identical_noise), problem) * problem.scale / problem.scale[:, None]
    assert edges_of(weights) == set(CHAIN)
    assert [weights[edge] for edge in CHAIN] == pytest.approx(list(CHAIN.values()), abs=0.07)


@both
def test_units_do_not_matter_unless_the_threshold_is_in_them(method):
    rescaled = problem_of(CHAIN, units=np.array([1, 1e-3, 1, 1, 1]))
    np.testing.assert_allclose(fitted(method(), rescaled), fitted(method(), problem_of(CHAIN)), atol=1e-4)
    assert edges_of(fitted(method(own_units=True), rescaled)) == set(CHAIN) - {(3, 1)}


@both
def test_knowledge_binds(method):
    knowledge = Constraints.none(4)
    knowledge.allowed[2, 0] = False
    knowledge.required[2, 1] = knowledge.required[0, 3] = True
    knowledge.weights[0, 3] = -0.0123
    weights = fitted(method(threshold=0.3), problem_of(CHAIN, knowledge=knowledge))
    assert weights[2, 0] == 0
    assert 0 < abs(weights[2, 1]) < 0.3
    assert weights[0, 3] == -0.0123


@both
def test_a_loop_is_found_only_if_allowed_and_is_stable(method):
    loop = {(0, 1): 0.6, (1, 0): -0.5, (2, 0): 0.7, (3, 1): 0.7}
    weights = fitted(method(), problem_of(loop, cycles=True))
    assert edges_of(weights) == set(loop)
    assert np.abs(np.linalg.eigvals(weights)).max() < 1
    assert nx.is_directed_acyclic_graph(nx.DiGraph(fitted(method(), problem_of(loop))))


@both
def test_a_hidden_cause_is_used_only_where_there_is_one(method):
    edges = {(4, 0): 0.9, (4, 1): 0.9, (2, 0): 0.7, (3, 1): 0.7}
    assert edges_of(fitted(method(), problem_of(edges, confounders=1))) == set(edges)
    assert edges_of(fitted(method(), problem_of(CHAIN, confounders=1))) == set(CHAIN)


@both
@pytest.mark.parametrize("clamped", [False, True])
def test_a_hard_intervention_does_not_dilute_the_edge_that_it_cuts(method, clamped):
    problem = problem_of(CHAIN)
    watched, acted = problem.samples
    mixing = np.linalg.inv(np.eye(4) - fitted(EM(), problem))
    setting = np.random.default_rng(1).uniform(-2, 2, 1500) * (not clamped)
    values = acted.values + np.outer(setting - setting.mean() - acted.values[:, 3], mixing[3])
    values[:, 3] *= not clamped
    acted = replace(acted, values=values, covariance=np.cov(values.T), targets=np.array([3]), severed=np.array([3]))
    weights = fitted(method(), replace(problem, samples=(watched, acted)))
    assert edges_of(weights) == set(CHAIN)
    assert weights[0, 3] == pytest.approx(mixing[0, 3], abs=0.05)


@both
def test_a_heavy_penalty_or_no_time_leaves_the_required_edges(method):
    knowledge = Constraints.none(4)
    knowledge.required[2, 0] = True
    problem = problem_of(CHAIN, knowledge=knowledge)
    assert edges_of(fitted(method(penalty=1e6), problem)) == {(2, 0)}
    assert edges_of(fitted(method(restarts=10**9), problem, time_limit=0)) == {(2, 0)}


@both
def test_a_data_set_without_rows_still_counts(method):
    problem = problem_of(CHAIN, ((0, 2, 3), (0, 1, 3)))
    first, second = problem.samples
    assert 1 in first.observed
    summarised = replace(problem, samples=(replace(first, values=first.values[:0]), second))
    assert {(3, 1), (1, 3)} & edges_of(fitted(method(), summarised))  # the direction would take rows


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        (EM, "penalty", -1),
        (EM, "threshold", float("nan")),
        (EM, "restarts", True),
        (EM, "components", 1),
        (EM, "identical_noise", "yes"),
        (Adversarial, "learning_rate", 0),
        (Adversarial, "steps", 2.5),
    ],
)
def test_a_wrong_setting_is_named(method, name, value):
    with pytest.raises(cw.InputError, match=name):
        method(**{name: value})


def test_without_jax_one_line_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(settings, "find_spec", lambda name: None)
    with pytest.raises(cw.InputError, match=r'^[^\n]*pip install "\.\[adversarial\]"$'):
        Adversarial()


@needs_jax
def test_the_loss_is_the_gaussian_kernels_mmd():
    from causalweave.cdmini.adversarial import SHARPNESS, embedded
    from causalweave.cdmini.generator import Parameters, loss
    from causalweave.cdmini.model import lay_out, rows_at_hand

    rng, problem = np.random.default_rng(0), problem_of(CHAIN, [(0, 1, 2, 3)])
    model, origin = lay_out(problem, Adversarial())
    target = embedded(model, rows_at_hand(problem, 1500), rng, Clock(None))
    weights = np.diag([0.8, 0.8, 0.8], 1)
    parameters = Parameters(weights, origin.log_variances, np.zeros((3, 1, 4, 8)))
    priors = loss(parameters, target._replace(worth=0 * target.worth), 0.5)
    found = (loss(parameters, target, 0.5) - priors) / target.worth[0]

    whiten = np.linalg.inv(np.linalg.cholesky(problem.samples[0].covariance)).T
    real = problem.samples[0].values @ whiten
    generated = rng.normal(size=(1500, 4)) @ np.linalg.inv(np.eye(4) - weights) @ whiten

    def kernel(a, b):
        return np.exp(-SHARPNESS / 4 * ((a[:, None] - b) ** 2).sum(axis=-1) / 2).mean()

    assert found == pytest.approx(
        kernel(real, real) + kernel(generated, generated) - 2 * kernel(real, generated), rel=0.1
    )
