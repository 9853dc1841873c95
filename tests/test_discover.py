"""The whole path, on the compiled engine."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import causalweave as cw

LABS = cw.simulate.overlapping(6, 4, noise="strong", seed=1)
NAMES = list(LABS.adjacency)


@pytest.fixture(scope="module")
def result():
    return cw.discover(LABS.data)


def test_labs_with_different_variables_give_the_true_graph():
    studies = [cw.simulate.overlapping(6, 4, noise="strong", seed=seed) for seed in range(8)]
    assert np.mean([cw.metrics.f1(cw.discover(study.data), study) for study in studies]) > 0.8


@pytest.mark.parametrize("data_sets", [1, 3])
def test_data_sets_with_every_variable_give_the_true_weights(data_sets):
    study = cw.simulate.overlapping(5, 5, data_sets=data_sets, rows=3000, noise="strong")
    found = cw.discover(study.data)
    assert found.converged
    assert cw.metrics.shd(found, study) == 0
    np.testing.assert_allclose(found.adjacency, study.adjacency, atol=0.08)
    assert found.edges.eval("low < weight < high").all()


@settings(derandomize=True, deadline=None, max_examples=6)
@given(
    columns=st.permutations(NAMES),
    order=st.permutations(list(LABS.data)),
    exponents=st.lists(st.integers(-150, 150), min_size=6, max_size=6),
    n_jobs=st.sampled_from([1, 2, 3]),
)
def test_the_same_edges_whatever_the_units_order_and_cores(result, columns, order, exponents, n_jobs):
    units = pd.Series(10.0 ** np.array(exponents), columns)
    frames = [(LABS.data[name] * units)[columns].dropna(axis="columns") for name in order]
    edges = cw.discover(frames, n_jobs=n_jobs).edges
    ratio = units[edges["effect"]].to_numpy() / units[edges["cause"]].to_numpy()
    edges[["weight", "low", "high"]] /= ratio[:, None]
    pd.testing.assert_frame_equal(edges, result.edges, atol=1e-5)


def test_one_stacked_table_gives_the_same_edges(result):
    stacked = pd.concat([frame.assign(lab=name) for name, frame in LABS.data.items()])
    split = cw.discover(stacked, by="lab")
    assert split.data_sets == list(LABS.data)
    pd.testing.assert_frame_equal(split.edges, result.edges)


def test_the_callers_data_is_not_modified():
    array = np.random.default_rng(0).uniform(5, 9, (100, 3))
    frame = pd.DataFrame(array[::2] ** 2, columns=["x2", "x1", 7])
    array_before, frame_before = array.copy(), frame.copy()
    cw.discover([array, frame])
    np.testing.assert_array_equal(array, array_before)
    pd.testing.assert_frame_equal(frame, frame_before, check_exact=True)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("family", ["normal", "exponential"])
def test_independent_columns_give_no_sure_edge(family, seed):
    draw = getattr(np.random.default_rng(seed), family)
    frames = [pd.DataFrame(draw(size=(1000, 4)), columns=list(panel)) for panel in ("abcd", "cdef", "abef")]
    assert "sure" not in set(cw.discover(frames).edges["verdict"])


@pytest.mark.parametrize("seed", range(10))
def test_a_gaussian_pair_is_linked_but_never_sure(seed):
    pair = np.random.default_rng(seed).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 1000)
    [edge] = cw.discover(pair).edges.itertuples()
    assert edge.link_probability > 0.99
    assert edge.verdict != "sure"


@pytest.mark.filterwarnings("ignore::causalweave.ConvergenceWarning")
@pytest.mark.parametrize("rows", [3, 6])
def test_more_variables_than_rows_is_no_error(rows):
    found = cw.discover(np.random.default_rng(0).normal(size=(rows, 8)))
    assert found.probabilities.stack().between(0, 1).all()
    assert len(found.order) == 8


def test_a_hidden_cause_is_named_with_its_children():
    study = cw.simulate.overlapping(6, 5, rows=2000, noise="strong", hidden_causes=1, seed=1)
    found = cw.discover(study.data, confounders=2)
    assert [set(cause.children) for cause in found.confounders] == list(study.hidden_children)
    assert 0 < len(found.equivalents) < 7


def test_a_loop_of_two_variables_has_two_rows():
    weights = np.zeros((4, 4))
    weights[[0, 1, 2, 3], [2, 3, 3, 2]] = 0.7, 0.6, 0.5, -0.6
    values = np.random.default_rng(0).exponential(size=(3000, 4)) @ np.linalg.inv(np.eye(4) - weights)
    found = cw.discover(values, cycles=True)
    np.testing.assert_allclose(found.adjacency, weights, atol=0.06)
    assert found.disjoint_cycles
    assert found.equivalents == []


def test_auto_gives_each_data_set_its_own_weights_only_where_they_differ(result):
    assert result.weights == "shared"
    cause, noise = np.random.default_rng(0).uniform(size=(2, 3, 500))
    slopes = {"steep": 2.0, "falling": -1.0, "mild": 0.7}
    frames = {
        name: pd.DataFrame({"x": x, "y": slopes[name] * x + e})
        for name, x, e in zip(slopes, cause, noise, strict=True)
    }
    found = cw.discover(frames)
    assert found.weights == "separate"
    assert "Chose separate weights" in found.summary()
    assert {name: found[name].adjacency.at["x", "y"] for name in found} == pytest.approx(slopes, abs=0.15)


def test_a_time_limit_that_stops_the_chains_is_reported():
    with pytest.warns(cw.ConvergenceWarning, match="time limit"):
        stopped = cw.discover(cw.simulate.overlapping(20, 11).data, time_limit=1e-6)
    assert not stopped.converged
    assert np.isfinite(stopped.probabilities.to_numpy()).all()
