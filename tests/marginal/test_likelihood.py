import numba
import numpy as np
import pytest

import causalweave as cw
from causalweave.inference.vectors import LANES, lanes
from causalweave.marginal.cutting import cut, span_of
from causalweave.marginal.fit import blank_fit
from causalweave.marginal.likelihood import fill_information, log_likelihood


@numba.njit
def _evaluate(window, group, slots, fit):
    value = log_likelihood(window, group, slots, fit)
    fill_information(window, group, slots, np.intp(0), fit, lanes(fit.blocks)[group])
    return value


@numba.njit
def _cut(whole, shapes, graph, parameters, free):
    span = span_of(graph, free)
    return cut(whole, shapes, graph, parameters, span, len(free)), span


def slots_of(graph):
    span, free = graph.shape
    return np.array([(span, e) for e in range(free)] + np.argwhere(graph.T)[:, ::-1].tolist(), np.uint32)


def evaluate(window, graph, parameters, m):
    """The value, gradient and information of data set m alone."""
    fit, (group, lane) = blank_fit(len(parameters) - 1, *graph.shape, int(graph.sum()), False), divmod(m, LANES)
    fit.parameters[:] = parameters
    alone = window._replace(rows=window.rows * (np.arange(LANES) == lane))
    value = _evaluate(alone, group, slots_of(graph), fit)
    block = np.tril(fit.blocks[group, :, :, lane])
    return value, block[-1, :-1], (block + np.tril(block, -1).T)[:-1, :-1]


def covariance(data, graph, parameters, m):
    total = parameters[m] + parameters[-1]
    mixing = np.linalg.inv(np.eye(len(graph)) - total[:-1] * graph)
    return (mixing.T * np.exp(total[-1]) @ mixing)[np.ix_(~data.hidden[m], ~data.hidden[m])]


def textbook(data, graph, parameters, m):
    implied = covariance(data, graph, parameters, m)
    sample = data.covariances[m][np.ix_(~data.hidden[m], ~data.hidden[m])]
    return -data.rows[m] / 2 * (np.linalg.slogdet(implied)[1] + np.trace(np.linalg.solve(implied, sample)))


def differences(function, graph, parameters, step=1e-5):
    slopes = []
    for slot in slots_of(graph):
        nudge = np.zeros_like(parameters)
        nudge[-1, *slot] = step
        slopes.append((function(parameters + nudge) - function(parameters - nudge)) / (2 * step))
    return np.array(slopes)


@pytest.mark.parametrize("cyclic", [False, True])
@pytest.mark.parametrize("m", range(5))
def test_value_and_derivatives_agree_with_the_textbook_likelihood(model_of, m, cyclic):
    model, graph = model_of(cw.simulate.overlapping(6, 4, data_sets=5, seed=m))
    graph = graph | graph.T if cyclic else graph
    parameters = np.random.default_rng(m).normal(0, 0.2, model.start.shape)
    data = model.data
    value, gradient, information = evaluate(model.whole, graph, parameters, m)

    assert value == pytest.approx(textbook(data, graph, parameters, m))
    slopes = differences(lambda p: textbook(data, graph, p, m), graph, parameters)
    assert gradient == pytest.approx(slopes, abs=1e-4)
    changes = differences(lambda p: covariance(data, graph, p, m), graph, parameters)
    relative = np.linalg.inv(covariance(data, graph, parameters, m)) @ changes
    assert information == pytest.approx(data.rows[m] / 2 * np.einsum("aij,bji->ab", relative, relative), abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_window_scores_a_change_exactly_as_the_whole_model_does(model_of, seed):
    model, graph = model_of(cw.simulate.overlapping(14, 8, data_sets=6, seed=seed))
    rng = np.random.default_rng(seed)
    before = rng.normal(0, 0.3, model.start.shape)
    free = rng.permutation(14)[:5]
    after = before.copy()
    after[:, :, free] += rng.normal(0, 0.2, after[:, :, free].shape)
    (window, shapes), span = _cut(model.whole, model.shapes, graph, before, free)
    for m in range(6):
        old, new = (
            evaluate(window, graph[np.ix_(span[:-1], free)], p[:, span][..., free], m)[0] for p in (before, after)
        )
        assert new - old == pytest.approx(
            textbook(model.data, graph, after, m) - textbook(model.data, graph, before, m)
        )
        messages = shapes.messages[:, shapes.starts[m] : shapes.starts[m + 1]]
        moments = shapes.moments[m // LANES, :, :, m % LANES]
        assert messages @ messages.T / messages.shape[1] == pytest.approx(moments, abs=1e-4)
