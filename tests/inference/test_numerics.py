import math

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag

from causalweave.inference.graph_prior import log_prior_by_edges
from causalweave.inference.lanes import grouped, row_products, sweep_each, ungrouped
from causalweave.inference.linalg import padded
from causalweave.inference.pooling import Pooled, deviation_steps, pool
from causalweave.inference.shape import EVEN, ODD, shape_correlation, shape_statistics
from causalweave.inference.vectors import LANES, lanes

compiled_statistics = numba.njit(lambda noise: shape_statistics(noise))


@numba.njit
def compiled_pool(blocks, ties, pulls, pooled, steps):
    answer = pool(
        len(pooled) - 1, lanes(blocks), lanes(ties), lanes(pulls), pooled, lanes(np.zeros((2, len(pooled), LANES)))
    )
    deviation_steps(len(pooled) - 1, lanes(blocks), lanes(ties), pooled, lanes(steps))
    return answer


@numba.njit
def compiled_sweep(matrix, chosen, keep, log_determinant):
    column = lanes(np.zeros((len(matrix), LANES)))
    lanes(log_determinant)[0] = sweep_each(lanes(matrix), len(matrix), lanes(chosen), keep, column)


@numba.njit
def compiled_products(left, right, out):
    row_products(lanes(left), lanes(right), lanes(out))


def bordered(information, gradient):
    return np.block([[information, gradient[:, None]], [gradient, 0]])


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 40), st.booleans(), st.integers(0, 1000))
def test_each_lane_is_swept_on_its_own_pivots(size, keep, seed):
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(LANES, size, size)) * (rng.random((size, size)) < 0.2)
    matrices, chosen = 1e9 * (roots @ roots.mT + np.eye(size)), rng.random((LANES, size)) < rng.random()
    swept, log_determinants = grouped(matrices), np.zeros((1, LANES))
    compiled_sweep(swept[0], grouped(chosen)[0], float(keep), log_determinants)
    for matrix, pivots, found, log_determinant in zip(
        matrices, chosen, ungrouped(swept, LANES), log_determinants[0], strict=True
    ):
        inverse, expected = np.linalg.inv(matrix[np.ix_(pivots, pivots)]), np.zeros((size, size))
        solved = inverse @ matrix[np.ix_(pivots, ~pivots)]
        expected[np.ix_(~pivots, ~pivots)] = (matrix[:, ~pivots] - matrix[:, pivots] @ solved)[~pivots]
        if keep:
            expected[np.ix_(pivots, pivots)], expected[np.ix_(pivots, ~pivots)] = -inverse, solved
            expected[np.ix_(~pivots, pivots)] = solved.T
        scale = np.where(pivots, 1e9**0.5, 1e9**-0.5)
        assert np.tril(found) * np.outer(scale, scale) == pytest.approx(np.tril(expected) * np.outer(scale, scale))
        assert log_determinant == pytest.approx(np.linalg.slogdet(matrix[np.ix_(pivots, pivots)])[1])


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 5), st.integers(1, 5), st.integers(1, 5))
def test_row_products_are_matrix_products(rows, columns, inner):
    left, right = (np.random.default_rng(count).normal(size=(LANES, count, inner)) for count in (rows, columns))
    out = grouped(np.zeros((LANES, rows, columns)))
    compiled_products(grouped(left)[0], grouped(right)[0], out[0])
    assert ungrouped(out, LANES) == pytest.approx(left @ right.mT)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 9), st.integers(1, 6), st.integers(0, 6), st.integers(0, 1000))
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
    blocks, steps, pooled = grouped(matrices[:-1]), grouped(0 * ties), np.zeros((size + 1, padded(size + 1)))
    pooled[:, : size + 1], tied = matrices[-1], grouped(ties - 1) + 1
    gain, log_determinant = compiled_pool(blocks, tied, grouped(pulls), pooled, steps)
    posterior = Pooled(blocks, tied, pooled, count)

    assert (gain, log_determinant) == pytest.approx((gradient @ step / 2, np.linalg.slogdet(dense)[1]))
    assert np.append(ungrouped(steps, count), pooled[size, :size]) == pytest.approx(step)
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
