"""EM's parts against brute force and finite differences."""

from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

import causalweave as cw
from causalweave.cdmini.covariance import fit_covariances
from causalweave.cdmini.em import Likelihood
from causalweave.cdmini.expectation import expect, groups
from causalweave.cdmini.mixture import Mixture, log_prior, maximised, standardised
from causalweave.cdmini.model import Fit, lay_out, rows_at_hand
from causalweave.cdmini.settings import EM
from causalweave.inference.chains import Clock
from causalweave.study import assemble

# 0 and 3 are unmeasured, and tie (0, 1, 2) and (3, 4). 5 stands alone, and 6 has no measured effect.
EDGES = {(0, 1): 0.8, (0, 2): -0.6, (2, 3): 0.7, (3, 4): 0.9, (4, 5): 0.5, (5, 6): 0.4}
MEASURED = [1, 2, 4, 5]


def example(components=2, loop=0.0, rows=40):
    rng = np.random.default_rng(0)
    weights = np.zeros((7, 7))
    weights[tuple(zip(*EDGES, strict=True))] = list(EDGES.values())
    weights[5, 4] = loop
    loadings = np.linalg.inv(np.eye(7) - weights)[:, MEASURED]
    shape = (7, components)
    shares = rng.dirichlet(np.full(components, 5), 7)
    mixture = standardised(Mixture(shares, rng.normal(size=shape), rng.uniform(0.5, 2, shape)))
    return loadings, mixture, (rng.exponential(size=(rows, 7)) - 1) @ loadings


def e_step(loadings, mixture, values, largest=7):
    covariance = loadings.T @ loadings
    projection = loadings @ np.linalg.inv(covariance)
    visible = projection @ loadings.T
    parts = groups(visible, largest)
    expectation = expect(projection @ values.T, visible, mixture, parts)
    return multivariate_normal(cov=covariance).logpdf(values).sum() + expectation.gain, expectation, parts


def brute_force(loadings, mixture, values):
    terms, components = np.arange(7), mixture.shares.shape[1]
    logs, moments = [], []
    for state in product(range(components), repeat=7):
        shares, means, variances = (part[terms, state] for part in mixture)
        covariance = loadings.T * variances @ loadings
        gain = variances[:, None] * loadings @ np.linalg.inv(covariance)
        noise = means + (values - means @ loadings) @ gain.T
        doubt = variances * (1 - np.diag(gain @ loadings.T))
        logs.append(np.log(shares).sum() + multivariate_normal(means @ loadings, covariance).logpdf(values))
        powers = np.array([np.ones_like(noise), noise, noise**2 + doubt])
        moments.append(powers[..., None] * np.eye(components)[list(state)])
    totals = logsumexp(logs, axis=0)
    return totals.sum(), np.einsum("sr,sprtk->ptk", np.exp(logs - totals), moments)


@pytest.mark.parametrize(("components", "loop", "rows"), [(2, 0.0, 5000), (2, -0.5, 40), (3, 0.0, 20)])
def test_the_grouped_e_step_equals_brute_force_over_all_states(components, loop, rows):
    case = example(components, loop, rows)
    log_likelihood, expectation, parts = e_step(*case)
    true_log_likelihood, moments = brute_force(*case)
    assert sorted(sorted(part) for part in parts) == [[0, 1, 2], [3, 4], [5]]
    assert log_likelihood == pytest.approx(true_log_likelihood, rel=1e-9)
    np.testing.assert_allclose(expectation.moments[:, :6], moments[:, :6], rtol=1e-7)


def test_a_group_cut_in_parts_stays_close_to_the_exact_one():
    loadings, mixture, values = example(rows=2000)
    centred = mixture.means - (mixture.shares * mixture.means).sum(axis=1, keepdims=True)  # as the data are
    case = loadings, mixture._replace(means=centred), values
    _, exact, _ = e_step(*case)
    _, cut, parts = e_step(*case, largest=2)
    assert max(map(len, parts)) == 2
    assert cut.gain == pytest.approx(exact.gain, rel=0.1)
    np.testing.assert_allclose(cut.moments / 2000, exact.moments / 2000, atol=0.02)


@pytest.mark.parametrize("largest", [7, 2])
def test_the_slope_matches_finite_differences(largest):
    loadings, mixture, values = example(loop=0.3)
    _, expectation, parts = e_step(loadings, mixture, values, largest)

    def gain(change):
        changed = loadings + change @ loadings
        projection = changed @ np.linalg.inv(changed.T @ changed)
        return expect(projection @ values.T, projection @ changed.T, mixture, parts).gain

    numeric = [(gain(1e-5 * unit) - gain(-1e-5 * unit)) / 2e-5 for unit in np.eye(49).reshape(-1, 7, 7)]
    np.testing.assert_allclose(expectation.slope.ravel(), numeric, atol=1e-4)


def test_the_mixtures_m_step_never_lowers_the_objective_even_unguarded():
    loadings, mixture, values = example(rows=300)
    path = []
    for _ in range(30):
        log_likelihood, expectation, _ = e_step(loadings, mixture, values)
        path.append(log_likelihood + log_prior(mixture))
        mixture = maximised(expectation.moments)
    assert np.diff(path).min() > 0
    assert path[-1] > path[0] + 50


def on_the_true_graph(settings, seed):
    truth = cw.simulate.overlapping(5, 4, rows=400, noise="strong", seed=seed)
    problem = assemble(truth.data).problem
    model, origin = lay_out(problem, settings)
    edges = np.ascontiguousarray(truth.adjacency) != 0
    start = fit_covariances(model, Fit(edges, 0.1 * edges, origin.log_variances, -np.inf), -np.inf)
    return Likelihood(model, rows_at_hand(problem, 400), settings, Clock(None)), start, problem


@pytest.mark.parametrize("settings", [EM(), EM(identical_noise=True), EM(components=3)])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_objective_never_falls_and_is_the_penalised_likelihood(settings, seed):
    likelihood, start, problem = on_the_true_graph(settings, seed)
    path = list(islice(likelihood.climb(start, 1024), 15))

    def objective(fit, mixture):
        total, value = np.linalg.inv(np.eye(5) - fit.weights), log_prior(mixture)
        for m, sample in enumerate(problem.samples):
            deviations = np.exp((fit.log_variances[m] + fit.log_variances[-1]) / 2)
            loadings = np.ascontiguousarray((deviations[:, None] * total)[:, sample.observed])
            own = Mixture(*(np.ascontiguousarray(part[m % len(part)]) for part in mixture))
            value += e_step(loadings, own, sample.values)[0]
            # The sample covariance divides by one row fewer.
            value -= np.trace(np.linalg.solve(loadings.T @ loadings, sample.covariance)) / 2
        model, shifts, levels = likelihood.model, fit.log_variances[:-1], fit.log_variances[-1]
        squares = (fit.weights**2).sum() + (model.shift_precision * shifts**2).sum()
        return value - (squares + model.level_precision @ levels**2) / 2

    values = np.array([objective(*point) for point in path])
    assert len(path) > 3
    assert np.diff(values).min() > 0
    np.testing.assert_allclose(np.diff(values), np.diff([fit.score for fit, _ in path]), atol=1e-6)


def test_the_gaussian_fit_is_a_maximum():
    likelihood, start, _ = on_the_true_graph(EM(), 0)
    rng = np.random.default_rng(0)
    for _ in range(50):
        nearby = start._replace(
            weights=start.weights + start.edges * rng.normal(0, 0.02, (5, 5)),
            log_variances=start.log_variances + rng.normal(0, 0.02, (4, 5)),
        )
        assert fit_covariances(likelihood.model, nearby, np.inf).score < start.score
        assert fit_covariances(likelihood.model, nearby, -np.inf).score == pytest.approx(start.score, abs=0.05)


def test_identical_noise_is_identical():
    likelihood, start, _ = on_the_true_graph(EM(identical_noise=True), 0)
    *_, (fit, mixture) = islice(likelihood.climb(start, 1024), 5)
    assert len(mixture.shares) == 1
    assert np.abs(fit.log_variances[:-1]).max() < 1e-4
    *_, (_, own) = islice(replace(likelihood, settings=EM()).climb(start, 1024), 5)
    assert len(own.shares) == 3
