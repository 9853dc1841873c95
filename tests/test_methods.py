"""Choosing a method, and rating a single fit by resampling."""

import numpy as np
import pandas as pd
import pytest

import causalweave as cw
from causalweave import resampling
from causalweave.blind_spots import blind_pairs
from causalweave.problem import Run
from causalweave.result import label
from causalweave.study import assemble

LABS = cw.simulate.overlapping(rows=100).data


class Slope:
    """Least squares of the second variable on the first, and two hidden causes in a random order and sign."""

    def __init__(self, fits_in_time=np.inf):
        self.fits_in_time = fits_in_time

    def fit(self, problem, rng, clock):
        self.fits_in_time -= 1
        if self.fits_in_time < 0:
            clock.deadline = 0
        weights = np.zeros((1, 4 + problem.confounders, 4))
        covariance = problem.samples[0].covariance
        weights[0, 0, 1] = covariance[0, 1] / covariance[0, 0]
        if problem.confounders:
            weights[0, 4:] = rng.permutation([[0.5, 0.5, 0, 0], [0, 0, 0.5, -0.5]]) * rng.choice([-1, 1], (2, 1))
        return weights


def fitted(estimator, bootstrap, n_jobs=1, rows=400, **model):
    values = np.random.default_rng(0).normal(size=(rows, 4))
    values[:, 1] += 2 * values[:, 0]
    study = assemble({0: pd.DataFrame(values, columns=list("abcd"))}, **model)
    run = Run(n_jobs=n_jobs)
    return label(
        study, resampling.estimate(estimator, bootstrap, study.problem, study.measured_together, run), "em"
    )


def test_a_single_fit_is_unrated():
    result = fitted(Slope(), 0)
    [edge] = result.edges.itertuples()
    assert (edge.verdict, result.draws) == ("unrated", None)
    assert edge.weight == pytest.approx(2, abs=0.15)
    assert np.isnan([edge.low, edge.high]).all()
    assert "nan" not in repr(result)


def test_resamples_give_the_textbook_interval_on_any_number_of_cores():
    result = fitted(Slope(), 400)
    [edge] = result.edges.itertuples()
    assert edge.verdict == "sure"
    assert edge.high - edge.low == pytest.approx(2 * 1.96 / np.sqrt(400), rel=0.15)
    expected = np.quantile(result.draws.weights, [0.025, 0.5, 0.975], method="weibull")
    assert [edge.low, edge.weight, edge.high] == pytest.approx(expected)
    pd.testing.assert_frame_equal(fitted(Slope(), 400, n_jobs=3).edges, result.edges, check_exact=True)


def test_no_resample_has_a_constant_column():
    assert np.isfinite(fitted(Slope(), 50, rows=3).draws.weights).all()


def test_hidden_causes_are_matched_across_resamples():
    causes = fitted(Slope(), 30, confounders=2).confounders
    assert [cause.children for cause in causes] == [["a", "b"], ["c", "d"]]
    assert all(cause.edges.eval("probability == 1 and low == high").all() for cause in causes)


def test_fits_that_the_time_limit_cut_short_do_not_count():
    result = fitted(Slope(fits_in_time=6), 30)
    assert (result.converged, len(result.draws.weights)) == (False, 5)
    assert "so few resamples (5)" in result.summary()
    assert set(result.edges["verdict"]) == {"likely"}
    assert set(fitted(Slope(), 20).edges["verdict"]) == {"sure"}
    assert set(fitted(Slope(fits_in_time=0), 30).edges["verdict"]) == {"unrated"}


@pytest.mark.parametrize(("edges", "blind"), [([(0, 3)], True), ([], True), ([(0, 1), (0, 2), (0, 3)], False)])
def test_a_pair_measured_apart_is_known_only_through_shared_variables(edges, blind):
    rng = np.random.default_rng(0)
    study = assemble(
        {panel: pd.DataFrame(rng.normal(size=(5000, 3)), columns=list(panel)) for panel in ("abc", "bcd")}
    )
    weights = np.zeros((4, 4))
    for edge in edges:
        weights[edge] = 0.6
    unknown = blind_pairs(study.problem, weights, ~study.measured_together)
    assert np.argwhere(unknown).tolist() == ([[0, 3], [3, 0]] if blind else [])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "pc"}, "method is 'pc'"),
        ({"method": cw.EM}, "method is <class"),
        ({"bootstrap": 10}, "method='bayes' cannot be combined with bootstrap"),
        ({"method": "em", "bootstrap": True}, "bootstrap is True"),
        ({"method": "em", "weights": "separate"}, "method='em' cannot be combined with weights='separate'"),
        ({"method": cw.EM(), "equal_variance": True}, "method='em' cannot be combined with equal_variance=True"),
        ({"method": "continuous", "cycles": True, "confounders": 1}, "with confounders=1 or cycles=True"),
        (
            {"method": cw.GroupLasso(), "weights": "shared"},
            "'group-lasso' cannot be combined with weights='shared'",
        ),
        ({"method": "group-lasso"}, "data set 'lab_1' lacks"),
        ({"weights": "own"}, "weights is 'own'"),
        ({"confounders": -1}, "confounders is -1"),
        ({"confounders": 7}, "confounders is 7"),
        ({"cycles": "no"}, "cycles is 'no'"),
    ],
)
def test_what_cannot_work_is_refused_by_name(options, words):
    with pytest.raises(cw.InputError, match=words):
        cw.discover(LABS, **options)


def test_group_lasso_gives_each_cohort_its_graph():
    study = cw.simulate.cohorts(8, 4, 200)
    result = cw.discover(study.data, method="group-lasso", bootstrap=20)
    assert (result.method, result.weights) == ("group-lasso", "separate")
    assert np.mean([cw.metrics.f1(result[name], study[name]) for name in result]) > 0.85
    assert result.draws.weights.shape[:2] == (20, 4)


def test_em_finds_the_graph_of_labs_with_different_variables():
    study = cw.simulate.overlapping(6, 4, noise="strong", seed=1)
    result = cw.discover(study.data, method="em")
    assert result.weights == "shared"
    assert cw.metrics.f1(result, study) > 0.7
