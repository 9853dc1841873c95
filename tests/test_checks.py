import numpy as np
import pandas as pd
import pytest

import causalweave as cw
from causalweave.checks import Fitted, run_checks
from causalweave.checks.noise import _departures
from causalweave.robustness.rows import standardised
from causalweave.study import assemble


def by_name(checks):
    return {check.name: check for check in checks}


def doubts(checks):
    return {check.name for check in checks if check.doubt}


def with_fit(data, adjacency, open_directions=1, unknown=False):
    study = assemble(data)
    names, scale = list(study.variables), study.problem.scale
    weights = adjacency.loc[names, names].to_numpy() * scale[:, None] / scale
    return run_checks(study, Fitted(weights, np.full(weights.shape, unknown), False, False, open_directions))


def labs(*panels, rows=200):
    rng = np.random.default_rng(0)
    return {panel: pd.DataFrame(rng.exponential(size=(rows, len(panel))), columns=list(panel)) for panel in panels}


@pytest.mark.parametrize("noise", ["paper", "strong"])
def test_sound_data_rarely_raise_a_doubt(noise):
    studies = [cw.simulate.overlapping(noise=noise, seed=seed) for seed in range(200, 240)]
    assert sum(bool(doubts(cw.check(study.data))) for study in studies) <= 2
    assert sum(bool(doubts(with_fit(study.data, study.adjacency))) for study in studies) <= 2


@pytest.mark.parametrize(
    ("panels", "failing"),
    [
        (["abc"], set()),
        (["abc", "bcd"], set()),
        (["abc", "cde"], {"overlap_of_two", "connected"}),
        (["abc", "abd", "def", "efg"], {"connected"}),
        (["ab", "cd"], {"overlap_of_two", "overlap_of_one", "connected"}),
    ],
)
def test_overlaps_are_reported_and_never_refused(panels, failing):
    checks = cw.check(labs(*panels))
    assert {check.name for check in checks if check.holds is False} == failing
    assert bool(doubts(checks)) == bool(failing)


def test_a_thin_overlap_is_a_doubt_only_if_a_pair_is_out_of_reach():
    data, empty = labs("abc", "cde"), pd.DataFrame(0.0, list("abcde"), list("abcde"))
    assert doubts(with_fit(data, empty)) == set()
    assert doubts(with_fit(data, empty, unknown=True)) == {"overlap_of_two"}


def test_the_assumptions_on_the_mixing_matrix_are_facts_and_not_doubts():
    dense = pd.DataFrame(np.triu(np.random.default_rng(0).uniform(0.3, 0.8, (4, 4)), 1), list("abcd"), list("abcd"))
    for adjacency, expected in [(dense, True), (dense * 0, False)]:
        checks = by_name(with_fit(labs("acd", "bcd"), adjacency))
        for name in ("assumption_1", "assumption_2"):
            assert (checks[name].holds, checks[name].doubt) == (expected, False)


def test_the_shape_statistic_is_chi_squared_on_gaussian_noise():
    departures = _departures(standardised(np.random.default_rng(0).normal(size=(300, 5000)).T))
    assert (departures.mean(), departures.var()) == pytest.approx((2, 4), rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_gaussian_noise_is_a_doubt_where_a_direction_is_open(seed):
    study = cw.simulate.overlapping(noise="gaussian", seed=seed)
    assert doubts(cw.check(study.data)) == doubts(with_fit(study.data, study.adjacency)) == {"non_gaussian"}
    assert doubts(with_fit(study.data, study.adjacency, open_directions=0)) == set()


@pytest.mark.parametrize(
    "curve", [np.square, np.exp, np.abs, lambda x: 2 * np.tanh(2 * x), lambda x: 2 * np.sin(2 * x)]
)
def test_a_curve_is_named(curve):
    x, noise, z = np.random.default_rng(0).uniform(-2, 2, (3, 1000))
    check = by_name(cw.check(pd.DataFrame({"x": x, "y": curve(x) + noise / 2, "z": z})))["linear"]
    assert check.doubt
    assert "for ('x', 'y')," in check.message


def test_a_fit_reveals_a_slight_curve():
    x, noise = np.random.default_rng(0).uniform(-2, 2, (2, 2000))
    data = {0: pd.DataFrame({"x": x, "y": x + 0.3 * x**2 + noise})}
    assert doubts(cw.check(data)) == set()
    assert doubts(with_fit(data, pd.DataFrame([[0, 1.0], [0, 0]], list("xy"), list("xy")))) == {"linear"}


def test_differing_weights_are_told_from_differing_noise():
    x, noise = np.random.default_rng(0).uniform(-1, 1, (2, 1000))
    first, shifted, turned = (pd.DataFrame({"x": x, "y": y}) for y in (x + noise / 4, x + 4 * noise, noise - x))
    assert doubts(cw.check([first, shifted])) == set()
    assert doubts(cw.check([first, turned])) == {"shared_weights"}
    assert "shared_weights" in doubts(cw.check(cw.simulate.cohorts(32, 32, 10).data))


def test_too_few_rows_leave_checks_untested():
    checks = by_name(cw.check(labs("abc", "abd", rows=3)))
    assert [checks[name].holds for name in ("linear", "non_gaussian", "shared_weights")] == [None] * 3


def test_a_large_study_says_how_much_was_examined():
    check = by_name(cw.check(np.random.default_rng(0).exponential(size=(100, 200))))["linear"]
    assert check.holds
    assert "judged on 48 variables" in check.message
