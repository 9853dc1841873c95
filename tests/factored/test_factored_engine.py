import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import causalweave as cw
from causalweave.factored.common_means import may_share_means
from causalweave.factored.engine import estimate
from causalweave.factored.search import search
from causalweave.inference.chains import Clock
from causalweave.problem import Constraints, Problem, Run, Sample
from causalweave.study import assemble

ONE_CORE = Run(n_jobs=1)


def linear(rng, weights, rows):
    return rng.normal(size=(rows, len(weights))) @ np.linalg.inv(np.eye(len(weights)) - weights)


def problem_of(arrays, **model):
    samples = [Sample(np.arange(x.shape[1]), len(x), np.cov(x.T), x - x.mean(0), x.mean(0)) for x in arrays]
    return Problem(tuple(samples), np.ones(arrays[0].shape[1]), **model)


def test_cohorts_get_their_own_graphs_in_any_units():
    plain, scaled = (cw.simulate.cohorts(16, 6, 40, random_units=choice) for choice in (False, True))
    first, second = cw.discover(plain.data), cw.discover(scaled.data)
    assert first.weights == "separate"
    assert cw.metrics.by_data_set(cw.metrics.f1, first, plain).mean() > 0.9
    assert first.probabilities.to_numpy() == pytest.approx(second.probabilities.to_numpy(), abs=0.01)


def test_shared_weights_are_recognised_and_oriented_by_shape():
    for seed in range(5):
        truth = cw.simulate.overlapping(6, 6, noise="strong", seed=seed)
        result = cw.discover(truth.data)
        assert (result.weights, cw.metrics.f1(result, truth)) == ("shared", 1)


@pytest.mark.parametrize("data_sets", [1, 3])
@pytest.mark.parametrize("weight", [0.0, 0.8, 3.0])
def test_gaussian_chains_and_independent_columns_have_no_sure_edge(data_sets, weight):
    rng = np.random.default_rng(0)
    for size in (2, 3) * 3:
        arrays = [linear(rng, weight * np.eye(size, k=1), 500) for _ in range(data_sets)]
        probabilities = estimate(problem_of(arrays, weights="auto"), ONE_CORE).edges.probabilities
        assert probabilities.max() < 0.9
        assert (probabilities[0, 1] + probabilities[1, 0] > 0.99) == (weight > 0)


def test_equal_variance_orients_a_gaussian_pair():
    arrays = [linear(np.random.default_rng(0), np.eye(2, k=1), 500)]
    assert estimate(problem_of(arrays, equal_variance=True), ONE_CORE).edges.probabilities[0, 1] > 0.99


@pytest.mark.parametrize(("spread", "mean"), [(0.0, 0.6), (0.15, 0.6), (1.0, 0.0)])
def test_intervals_and_draws_cover_the_true_weights(spread, mean):
    rng = np.random.default_rng(0)
    weights = np.eye(30, k=1) * (mean + spread * rng.normal(size=(5, 30, 30)))
    arrays = [linear(rng, own, rows) for own, rows in zip(weights, [20, 60, 60, 150, 300], strict=True)]
    chain = Constraints(np.eye(30, k=1, dtype=bool), np.eye(30, k=1, dtype=bool), np.full((30, 30), np.nan))
    found = estimate(problem_of(arrays, weights="auto", knowledge=chain), ONE_CORE)
    assert (found.separate is None) == (spread == 0) == (found.evidence_for_separate < 0)
    places = (found.draws.causes, found.draws.effects)
    edges, true = (found.separate.edges if spread else found.edges[places]), weights[:, *places]
    assert np.mean((edges.low < true) & (true < edges.high)) > 0.88
    assert np.mean(found.draws.weights.std(axis=0) * 3.92 / (edges.high - edges.low)) == pytest.approx(1, abs=0.1)


def test_a_small_data_set_borrows_from_similar_ones():
    rng = np.random.default_rng(0)
    weights = np.eye(20, k=1) * (0.6 + 0.1 * rng.normal(size=(6, 20, 20)))
    arrays = [linear(rng, own, rows) for own, rows in zip(weights, [8, *[400] * 5], strict=True)]
    own = estimate(problem_of(arrays, weights="separate", equal_variance=True), ONE_CORE).separate
    true = weights[0, own.causes, own.effects]
    assert (own.edges.probabilities[0, true != 0] > 0.5).sum() == 19
    assert np.std((own.edges.weights[0] - true)[true != 0]) < 0.15  # alone, it would be about 0.35


@pytest.mark.parametrize("weights", ["shared", "separate"])
def test_knowledge_binds(weights):
    rng = np.random.default_rng(0)
    arrays = [linear(rng, np.triu(np.full((4, 4), 0.7), 1), 2000) for _ in range(2)]
    allowed, required, known = ~np.eye(4, dtype=bool), np.zeros((4, 4), bool), np.full((4, 4), np.nan)
    allowed[3], allowed[0, 1], required[1, 0], required[0, 3], known[0, 3] = False, False, True, True, 0.0
    found = estimate(problem_of(arrays, weights=weights, knowledge=Constraints(allowed, required, known)), ONE_CORE)
    assert not found.edges.probabilities[~allowed].any()
    assert (found.edges.probabilities[required] == 1).all()
    assert found.edges.low[0, 3] == found.edges.high[0, 3] == 0
    values = np.vstack(arrays)
    assert found.edges.weights[1:3, 3] == pytest.approx(np.linalg.lstsq(values[:, 1:3], values[:, 3])[0], abs=0.03)


@pytest.mark.parametrize("weights", ["shared", "separate"])
def test_nothing_allowed(weights):
    nothing = replace(Constraints.none(3), allowed=np.zeros((3, 3), bool))
    arrays = list(np.random.default_rng(0).normal(size=(2, 20, 3)))
    assert not estimate(problem_of(arrays, weights=weights, knowledge=nothing), ONE_CORE).edges.probabilities.any()


def test_summaries_need_no_rows():
    weights = np.zeros((3, 3))
    weights[:2, 2] = 0.8
    problem = problem_of([linear(np.random.default_rng(0), weights, 900)])
    summary = replace(problem.samples[0], values=np.empty((0, 3)), rows=400.5)
    found = estimate(replace(problem, samples=(summary,)), ONE_CORE)
    assert ((found.edges.probabilities > 0.9) == (weights != 0)).all()


def test_means_are_shared_only_if_they_look_it():
    rng = np.random.default_rng(0)
    arrays = rng.normal(size=(8, 10, 12)) + np.arange(12)
    assert may_share_means(problem_of(list(arrays)))
    assert search(problem_of(list(arrays)), ONE_CORE, serial, Clock(None)).data.rows[0] == 9 + 7 / 8
    assert not may_share_means(problem_of(list(arrays - arrays.mean(axis=1, keepdims=True))))
    arrays[0, :, 0] += 4
    assert not may_share_means(problem_of(list(arrays)))


@pytest.mark.filterwarnings("ignore::causalweave.errors.ConvergenceWarning")
def test_a_saturating_hubs_children_are_not_linked_to_each_other():
    truth = cw.simulate.expression(pd.DataFrame({"cause": "hub", "effect": list("abcdefgh")}), 5, 200, changes=0)
    assert cw.metrics.f1(cw.discover(truth.data), truth) > 0.85


def serial(function, items):
    return [function(item) for item in items]


def test_jobs_are_pure_and_can_be_sent_elsewhere():
    def remote(function, items):
        return [pickle.loads(pickle.dumps(function))(pickle.loads(pickle.dumps(item))) for item in items]

    problem = assemble(cw.simulate.cohorts(8, 3, 15).data, weights="auto").problem
    here, there = (search(problem, ONE_CORE, mapper, Clock(None)) for mapper in (serial, remote))
    assert all((a.trail == b.trail).all() for a, b in zip(here.chains, there.chains, strict=True))
    one, two = (estimate(problem, Run(n_jobs=cores)) for cores in (1, 2))
    assert (one.draws.weights == two.draws.weights).all()


def test_no_time_still_gives_an_answer():
    found = estimate(assemble(cw.simulate.cohorts(8, 3, 15).data, weights="auto").problem, Run(time_limit=0.0))
    assert found.timed_out and not found.converged
    assert np.isfinite(found.edges.weights).all()
