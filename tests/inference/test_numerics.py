import math

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag

from causalweave.inference.graph_prior import log_prior_by_edges
from causalweave.inference.linalg import padded
from causalweave.inference.pooling import pool, read_pooled
from causalweave.inference.shape import EVEN, ODD, shape_correlation, shape_statistics

compiled_pool = numba.njit(lambda blocks, ties, pulls, pooled, steps: pool(blocks, ties, pulls, pooled, steps))
compiled_statistics = numba.njit(lambda noise: shape_statistics(noise))


def bordered(information, gradient):
    size = len(gradient)
    matrix = np.zeros((size + 1, padded(size + 1)))
    matrix[:size, :size], matrix[:size, size], matrix[size, :size] = information, gradient, gradient
    return matrix


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 4), st.integers(1, 6), st.integers(0, 6), st.integers(0, 1000))
def test_pooling_equals_one_dense_newton_step(count, varying, fixed, seed):
    rng, size = np.random.default_rng(seed), varying + fixed
    roots = rng.normal(size=(count + 1, size, size + 2))
    informations, gradients = roots @ roots.mT, rng.normal(size=(count + 1, size))
    ties, pulls = rng.uniform(0.5, 5, (count, varying)), rng.normal(size=(count, varying))
    dense = block_diag(np.diag(ties.ravel()), informations[-1])
    gradient = np.append(pulls, gradients[-1])
    for m in range(count):
        total = np.hstack([np.kron(np.eye(count)[m], np.eye(size, varying)), np.eye(size)])
        dense += total.T @ informations[m] @ total
        gradient += total.T @ gradients[m]
    step, variances = np.linalg.solve(dense, gradient), np.diag(np.linalg.inv(dense))

    matrices = np.array([bordered(*pair) for pair in zip(informations, gradients, strict=True)])
    steps = np.zeros((count + 1, size))
    gain, log_determinant = compiled_pool(matrices[:-1], ties, pulls, matrices[-1], steps)
    posterior = read_pooled(matrices[:-1], ties, matrices[-1])

    assert (gain, log_determinant) == pytest.approx((gradient @ step / 2, np.linalg.slogdet(dense)[1]))
    assert np.append(steps[:-1, :varying], steps[-1]) == pytest.approx(step)
    assert np.append(posterior.deviations, posterior.shared) == pytest.approx(step)
    assert np.append(posterior.deviation_variances, np.diag(posterior.covariance)) == pytest.approx(variances)


def test_shape_statistics_have_the_stated_moments_on_gaussian_data():
    rows, correlation = 400, 0.8
    pairs = (
        np.random.default_rng(0).multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], (4000, rows)).mT
    )
    pairs = (pairs - pairs.mean(axis=2, keepdims=True)) / pairs.std(axis=2, keepdims=True)
    values = (
        np.array([[compiled_statistics(y) for y in pair] for pair in pairs.astype(np.float32, order="C")])
        * rows**0.5
    )
    for parity in (ODD, EVEN):
        expected = shape_correlation(correlation, parity)
        assert values[:, :, parity].mean() == pytest.approx(0, abs=0.1)
        assert np.cov(values[:, :, parity].T) == pytest.approx(np.array([[1, expected], [expected, 1]]), abs=0.08)


def test_the_graph_prior_expects_one_parent_for_each_variable():
    edges = np.arange(91)
    mass = np.exp(log_prior_by_edges(10)) * [float(math.comb(90, count)) for count in edges]
    assert edges @ mass / mass.sum() == pytest.approx(10)
