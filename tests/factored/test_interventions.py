import numpy as np
import pandas as pd
import pytest

import causalweave as cw

CHAIN = {("a", "b"), ("b", "c")}


def chain(seed, *, shift=0.0, spread=1.0, into_b=0.8):
    """Gaussian a -> b -> c, which observation alone cannot direct."""
    a, noise, last = np.random.default_rng(seed).normal(size=(3, 400))
    b = into_b * a + spread * noise + shift
    return pd.DataFrame({"a": a, "b": b, "c": 0.8 * b + last})


def sure(result):
    return {(edge.cause, edge.effect) for edge in result.edges.itertuples() if edge.verdict == "sure"}


def test_a_declared_shift_in_means_directs_the_chain():
    data = {"control": chain(0), "drug": chain(1, shift=2)}
    assert not sure(cw.discover(data))
    assert sure(cw.discover(data, interventions={"drug": ["b"]})) == CHAIN


@pytest.mark.parametrize("weights", ["shared", "separate"])
@pytest.mark.parametrize("spread", [0.5, 0.0])
def test_a_hard_or_clamped_target_does_not_dilute_its_weights(weights, spread):
    data = {"control": chain(0), "knockout": chain(1, shift=-2, spread=spread, into_b=0)}
    result = cw.discover(data, weights=weights, interventions={"knockout": cw.Hard("b")})
    assert sure(result) == CHAIN
    assert result["control"].adjacency.loc["a", "b"] == pytest.approx(0.8, abs=0.1)
    assert result["knockout"].adjacency.loc["a", "b"] == 0


def test_a_variable_that_is_cut_off_everywhere_has_no_causes():
    result = cw.discover({"only": chain(0)}, interventions={"only": cw.Hard("b")})
    assert not result.probabilities["b"].any()


@pytest.mark.parametrize("seed", [3, 4])
def test_sensors_that_nearly_determine_their_sources_are_not_taken_for_causes(seed):
    rng, weights = np.random.default_rng(seed), np.zeros((14, 14))
    weights[:4, 4:] = rng.uniform(0.3, 1, (4, 10))
    noise = rng.normal(size=(2000, 14)) * np.repeat([1, 0.05], [4, 10])
    assert ((cw.discover(noise + noise @ weights).adjacency != 0) == (weights != 0)).all(axis=None)
