import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import MultiTaskLasso

from causalweave import InputError
from causalweave.inference.chains import Clock
from causalweave.multidag import continuous, estimator
from causalweave.multidag.fit import EXACT, ROUGH, Fit
from causalweave.multidag.objective import Objective
from causalweave.multidag.settings import Continuous, GroupLasso
from causalweave.problem import Constraints, Problem, Sample

FOREVER = Clock(None)
both_methods = pytest.mark.parametrize("method", [GroupLasso, Continuous])


def simulated(rows, size=6, seed=0):
    """Centred data sets, and their weights. The causal order is the reverse of the columns'."""
    rng = np.random.default_rng(seed)
    links = np.tril(rng.random((size, size)) < 2.5 / size, -1)
    shape = (len(rows), size, size)
    truth = links * rng.uniform(0.6, 1.5, shape) * rng.choice([-1, 1], shape)
    data = [rng.normal(size=(n, size)) @ np.linalg.inv(np.eye(size) - g) for n, g in zip(rows, truth, strict=True)]
    return [values - values.mean(axis=0) for values in data], truth


def problem_of(data, knowledge=None):
    scale, size = np.vstack(data).std(axis=0), data[0].shape[1]
    samples = [Sample(np.arange(size), len(x), np.cov((x / scale).T), np.empty((0, size))) for x in data]
    return Problem(tuple(samples), scale, "separate", knowledge=knowledge)


def fitted(settings, data, knowledge=None, clock=FOREVER):
    """The weights in the data's own units."""
    problem = problem_of(data, knowledge)
    return settings.fit(problem, np.random.default_rng(0), clock) * problem.scale / problem.scale[:, None]


def fixed_order(order):
    rank = np.argsort(order)
    return Constraints(rank[:, None] < rank, np.zeros((len(rank),) * 2, bool), np.full((len(rank),) * 2, np.nan))


def value(data, weights, penalty):
    squares = sum(((x - x @ g) ** 2).sum() for x, g in zip(data, weights, strict=True))
    return squares / (2 * np.mean([len(x) - 1 for x in data])) + penalty * np.linalg.norm(weights, axis=0).sum()


def is_acyclic(weights):
    return nx.is_directed_acyclic_graph(nx.DiGraph(weights.any(axis=0)))


@both_methods
@pytest.mark.parametrize("rows", [(30, 30, 30), (4, 9, 60)])
def test_a_fixed_order_agrees_with_proximal_gradient_on_the_rows(method, rows):
    data, _ = simulated(rows)
    knowledge = fixed_order([3, 5, 0, 4, 1, 2])
    grams = np.array([x.T @ x for x in data]) / (np.mean(rows) - 1)
    step = 1 / np.linalg.eigvalsh(grams).max()
    expected = np.zeros_like(grams)
    for _ in range(20_000):
        expected = (expected + step * (grams - grams @ expected)) * knowledge.allowed
        expected *= 1 - 0.3 * step / np.maximum(np.linalg.norm(expected, axis=0), 0.3 * step)
    found = fitted(method(penalty=0.3, prune=False), data, knowledge)
    np.testing.assert_allclose(found, expected, atol=1e-4)
    assert ((found == 0) == (expected == 0)).all()


def test_a_fixed_order_agrees_with_scikit_learn():
    # Its tasks share one design, so the data sets differ only in the last variable.
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(12, 15)) @ (np.eye(15) + rng.normal(size=(15, 15)) / 2)
    causes -= causes.mean(axis=0)
    effects = causes[:, :3] @ rng.normal(size=(3, 4)) + rng.normal(size=(12, 4))
    effects -= effects.mean(axis=0)
    data = [np.column_stack([causes, effect]) for effect in effects.T]
    found = fitted(GroupLasso(penalty=0.4, prune=False), data, fixed_order(range(16)))
    peer = MultiTaskLasso(alpha=0.4 * 11 / 12, tol=1e-12, max_iter=100_000).fit(causes, effects)
    np.testing.assert_allclose(found[:, :-1, -1], peer.coef_, atol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_reaches_the_best_of_all_orders(seed):
    data, _ = simulated((40, 60), size=5, seed=seed)
    settings = GroupLasso(penalty=0.1, prune=False)
    orders = itertools.permutations(range(5))
    lowest = min(value(data, fitted(settings, data, fixed_order(order)), 0.1) for order in orders)
    assert value(data, fitted(settings, data), 0.1) == pytest.approx(lowest, rel=2e-3)


def test_the_solvers_track_the_objective_as_written():
    data, _ = simulated((8, 50))
    problem = problem_of(data)
    fit = estimator.start(problem, 0.2, FOREVER)
    fit.solve(EXACT, FOREVER)
    assert fit.losses.sum() * np.median(problem.scale) ** 2 == pytest.approx(value(data, fit.weights.T, 0.2))


def test_the_continuous_gradients_match_finite_differences():
    data, _ = simulated((20, 30), size=4)
    problem, rng = problem_of(data), np.random.default_rng(0)
    unit = np.median(problem.scale)
    start = Fit.required_only(Objective.of(problem, 0.2 / unit**2), problem.scale)
    start.solve(ROUGH, FOREVER)
    relaxation = continuous.Relaxation(start)
    weights = relaxation.weights = rng.normal(size=(2, 4, 4))
    mask = rng.uniform(0.2, 1, (4, 4)) * relaxation.free

    def numeric(function, point):
        return approx_fprime(point.ravel(), lambda flat: function(flat.reshape(point.shape))).reshape(point.shape)

    def objective(masked):
        return value(data, masked.transpose(0, 2, 1), 0.2) / unit**2 / np.median(start.losses)

    in_weights, in_mask = relaxation.gradients(mask)
    np.testing.assert_allclose(in_weights, numeric(lambda g: objective(g * mask), weights), atol=1e-4)
    expected = numeric(lambda t: objective(weights * t), mask)
    np.testing.assert_allclose(in_mask[relaxation.free], expected[relaxation.free], atol=1e-4)
    expected = numeric(lambda t: continuous.acyclicity(t)[0], mask)
    np.testing.assert_allclose(continuous.acyclicity(mask)[1], expected, atol=1e-4)


@both_methods
def test_defaults_find_each_graph_and_little_else(method):
    data, truth = simulated((60, 100, 200, 400), size=12)
    found = fitted(method(), data)
    assert ((found != 0) != (truth != 0)).sum() <= 0.05 * np.count_nonzero(truth)
    assert np.abs(found - truth)[truth != 0].mean() < 0.1


def test_far_more_variables_than_rows_do_not_fill_the_graph():
    data, truth = simulated((8, 8), size=100)
    assert np.count_nonzero(fitted(GroupLasso(), data)) < 1.5 * np.count_nonzero(truth)


def test_pure_noise_gets_almost_no_edges():
    data = list(np.random.default_rng(0).normal(size=(6, 30, 20)))
    assert fitted(GroupLasso(), data).any(axis=0).sum() <= 3


@both_methods
@pytest.mark.parametrize("rows", [(3,), (4, 5, 6)])
def test_more_variables_than_rows_give_an_acyclic_graph(method, rows):
    found = fitted(method(), simulated(rows, size=14)[0])
    assert np.isfinite(found).all() and is_acyclic(found)


@both_methods
@pytest.mark.parametrize("time_limit", [None, 0])
@pytest.mark.parametrize("prune", [True, False])
def test_knowledge_binds_against_the_data_and_the_clock(method, time_limit, prune):
    data, truth = simulated((50, 80))
    problem, knowledge = problem_of(data), Constraints.none(6)
    forbidden = tuple(np.argwhere(truth[0])[-1])
    knowledge.allowed[forbidden] = False
    knowledge.required[[0, 1, 2], [1, 2, 3]] = True
    knowledge.weights[1, 2] = 0.25
    found = fitted(method(prune=prune), data, knowledge, Clock(time_limit))
    assert is_acyclic(found) and found[:, knowledge.required].all() and not found[:, ~knowledge.allowed].any()
    np.testing.assert_allclose(found[:, 1, 2], 0.25 * problem.scale[2] / problem.scale[1])


def test_a_required_edge_is_least_squares_on_what_known_weights_leave():
    data, _ = simulated((50, 80), size=3)
    problem, knowledge = problem_of(data), Constraints.none(3)
    knowledge.required[[1, 2], 0] = True
    knowledge.weights[2, 0] = 0.5
    found = fitted(GroupLasso(penalty=1e6), data, knowledge)
    for x, weights in zip(data, found, strict=True):
        rest = x[:, 0] - 0.5 * problem.scale[0] / problem.scale[2] * x[:, 2]
        assert weights[1, 0] == pytest.approx(rest @ x[:, 1] / (x[:, 1] @ x[:, 1]))


@pytest.mark.parametrize("factor", [2.0**-300, 2.0**300])
def test_one_change_of_units_for_all_variables_changes_nothing(factor):
    data, _ = simulated((20, 30))
    np.testing.assert_allclose(fitted(GroupLasso(), [x * factor for x in data]), fitted(GroupLasso(), data))


@both_methods
def test_wild_units_and_a_constant_column_stay_finite(method):
    data = [x * 10.0 ** np.array([-9, 9, 0, 4, -4, 0]) for x in simulated((20, 30))[0]]
    data[0][:, 2] = 0
    found = fitted(method(), data)
    assert np.isfinite(found).all() and is_acyclic(found) and not found[0, 2].any()


@pytest.mark.parametrize(
    "settings",
    [{"penalty": bad} for bad in (0, -1, np.nan, np.inf, "0.1", True)]
    + [{"prune": "no"}, {"steps": 0}, {"steps": 2.5}],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Continuous(**settings)
