import numba
import numpy as np
import pytest

import causalweave as cw
from causalweave.inference.linalg import padded
from causalweave.marginal.cutting import cut, within
from causalweave.marginal.likelihood import blank_fit, log_likelihood, room_for


@numba.njit
def _evaluate(window, m, slots, fit, room, block):
    return log_likelihood(window, m, slots, fit, room, block)


def slots_of(graph):
    span, free = graph.shape
    return np.array([(span, effect) for effect in range(free)] + np.argwhere(graph).tolist())


def evaluate(window, graph, parameters, m=0):
    slots = slots_of(graph)
    size = len(slots)
    block = np.zeros((size + 1, padded(size + 1)))
    value = _evaluate(window, m, slots, blank_fit(parameters), room_for(*graph.shape), block)
    return value, block[size, :size], block[:size, :size]


def covariance(data, graph, parameters, m):
    total = parameters[m] + parameters[-1]
    mixing = np.linalg.inv(np.eye(len(graph)) - total[:-1] * graph)
    return (mixing.T * np.exp(total[-1]) @ mixing)[np.ix_(~data.hidden[m], ~data.hidden[m])]


def textbook(data, graph, parameters, m=0):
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
@pytest.mark.parametrize("seed", range(3))
def test_value_and_derivatives_agree_with_the_textbook_likelihood(model_of, seed, cyclic):
    model, graph = model_of(cw.simulate.overlapping(6, 4, seed=seed))
    graph = graph | graph.T if cyclic else graph
    parameters = np.random.default_rng(seed).normal(0, 0.2, model.start.shape)
    data = model.data
    value, gradient, information = evaluate(model.whole, graph, parameters)

    assert value == pytest.approx(textbook(data, graph, parameters))
    assert gradient == pytest.approx(differences(lambda p: textbook(data, graph, p), graph, parameters), abs=1e-4)
    changes = differences(lambda p: covariance(data, graph, p, 0), graph, parameters)
    relative = np.linalg.inv(covariance(data, graph, parameters, 0)) @ changes
    assert information == pytest.approx(data.rows[0] / 2 * np.einsum("aij,bji->ab", relative, relative), abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_window_scores_a_change_exactly_as_the_whole_model_does(model_of, seed):
    model, graph = model_of(cw.simulate.overlapping(14, 8, seed=seed))
    rng = np.random.default_rng(seed)
    before = rng.normal(0, 0.3, model.start.shape)
    free = rng.permutation(14)[:5]
    after = before.copy()
    after[:, :, free] += rng.normal(0, 0.2, after[:, :, free].shape)
    window, span = cut(model.whole, graph, before, free)
    for m in range(3):
        old, new = (
            evaluate(window, graph[np.ix_(span, free)], within(p, span, free), m)[0] for p in (before, after)
        )
        assert new - old == pytest.approx(
            textbook(model.data, graph, after, m) - textbook(model.data, graph, before, m)
        )
