"""Each property of the model description, on data where the answer is clear."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import causalweave as cw
from causalweave.marginal.engine import estimate
from causalweave.problem import Constraints, Run
from causalweave.study import assemble


def frames(weights, panels, *, rows=2000, gaussian=False, shifts=None, seed=0):
    rng, weights = np.random.default_rng(seed), np.array(weights, float)
    names, size = np.array(list("abcdefgh"[: len(weights)])), (rows, len(weights))
    data = {}
    for number, panel in enumerate(panels):
        noise = rng.normal(size=size) if gaussian else rng.exponential(size=size) - 1
        noise += 0 if shifts is None else np.array(shifts[number])
        data[number] = pd.DataFrame(noise @ np.linalg.inv(np.eye(len(weights)) - weights), columns=names)[
            list(panel)
        ]
    return data


def matrix(size, **edges):
    weights = np.zeros((size, size))
    for (cause, effect), weight in edges.items():
        weights["abcdefgh".index(cause), "abcdefgh".index(effect)] = weight
    return weights


def listed(result):
    return {cause + effect for cause, effect in zip(result.edges["cause"], result.edges["effect"], strict=True)}


def test_a_hidden_cause_is_found_and_a_second_one_stays_unused():
    data = frames(matrix(5, ab=0.6, cd=0.6, eb=0.7, ec=-0.7), ["abc", "bcd", "abcd"])
    problem = replace(assemble(data).problem, confounders=2)
    found = estimate(problem, Run())
    assert (found.hidden.probabilities > 0.5).tolist() == [[False, True, True, False]]
    assert found.hidden.weights[0, 1] * found.hidden.weights[0, 2] < 0
    assert ((found.edges.probabilities > 0.5) == (matrix(4, ab=1, cd=1) > 0)).all()


@pytest.mark.parametrize(
    "edges", [{"ab": 0.6, "bc": 0.6, "cb": -0.5, "cd": 0.7}, {"ab": 0.7, "bc": 0.6, "ca": 0.6, "cd": 0.5}]
)
def test_loops_are_found_in_their_stable_form(edges):
    result = cw.discover(frames(matrix(4, **edges), ["abc", "bcd", "abcd"]), cycles=True)
    assert listed(result) == set(edges)
    assert result.adjacency.to_numpy() == pytest.approx(matrix(4, **edges), abs=0.1)


def test_weights_that_differ_are_noticed_and_estimated():
    data = {
        name: frames(matrix(4, ab=weight, bc=0.6, cd=0.6), [panel], seed=seed)[0]
        for seed, (name, weight, panel) in enumerate(
            [("low", 0.3, "abc"), ("high", 0.9, "abd"), ("rest", 0.6, "bcd")]
        )
    }
    result = cw.discover(data)
    assert (result.weights, listed(result)) == ("separate", {"ab", "bc", "cd"})
    assert [result[name].adjacency.loc["a", "b"] for name in ("low", "high")] == pytest.approx([0.3, 0.9], abs=0.07)


def test_a_data_set_without_an_edge_does_not_list_it():
    cases = [(0.0, "abc"), (0.9, "abd"), (0.7, "abcd")]
    data = [
        frames(matrix(4, ab=weight, bc=0.6, cd=0.6), [panel], seed=9 + n)[0]
        for n, (weight, panel) in enumerate(cases)
    ]
    result = cw.discover(data)
    assert ["ab" in listed(result[n]) for n in range(3)] == [False, True, True]
    assert all("bc" in listed(result[n]) for n in range(3))


def test_equal_variances_orient_a_gaussian_chain():
    data = frames(matrix(4, ab=0.8, bc=0.8, cd=0.8), ["abc", "bcd"], gaussian=True)
    assert "sure" not in set(cw.discover(data).edges["verdict"])
    result = cw.discover(data, equal_variance=True)
    assert listed(result) == {"ab", "bc", "cd"}
    assert set(result.edges["verdict"]) == {"sure"}


def test_a_shift_in_means_orients_a_gaussian_chain():
    data = frames(matrix(4, ab=0.8, bc=0.8, cd=0.8), ["abcd", "abc"], gaussian=True, shifts=[[0] * 4, [0, 2, 0, 0]])
    problem = assemble(data).problem
    samples = []
    for sample in problem.samples:
        frame = data[int(len(sample.observed) == 3)]
        targets = np.array([1] if len(sample.observed) == 3 else [], int)
        samples.append(
            replace(sample, mean=frame.mean().to_numpy() / problem.scale[sample.observed], targets=targets)
        )
    probabilities = estimate(replace(problem, samples=tuple(samples)), Run()).edges.probabilities
    assert min(probabilities[0, 1], probabilities[1, 2]) > 0.9


def test_knowledge_binds_against_the_data():
    problem = assemble(frames(matrix(4, ab=0.8, bc=0.8, cd=0.8), ["abc", "bcd"])).problem
    knowledge = Constraints.none(4)
    knowledge.allowed[0, 1], knowledge.required[2, 3], knowledge.weights[2, 3] = False, True, 0.1
    edges = estimate(replace(problem, knowledge=knowledge), Run()).edges
    assert (edges.probabilities[0, 1], edges.probabilities[2, 3]) == (0, 1)
    assert edges.weights[2, 3] == pytest.approx(0.1, abs=1e-3)


def test_an_edge_that_no_data_set_can_see_is_unknown():
    result = cw.discover(frames(matrix(4, ab=0.8, cd=0.7), ["acd", "bcd"]))
    assert ("a", "b") in result.unknown_pairs
    assert listed(result) == {"cd"}


def test_a_common_cause_that_was_not_allowed_for_gives_no_sure_edge():
    result = cw.discover(frames(matrix(5, ab=0.6, cd=0.6, eb=0.9, ec=-0.9), ["abc", "bcd", "abcd"]))
    sure = result.edges[result.edges["verdict"] == "sure"]
    assert set(sure["cause"] + sure["effect"]) <= {"ab", "cd"}
    assert max(result.probabilities.loc["b", "c"], result.probabilities.loc["c", "b"]) < 0.5
