from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import causalweave as cw
from causalweave.estimate import Draws, Edges, Estimate
from causalweave.robustness.cleaning import cleaned
from causalweave.robustness.doubt import doubted
from causalweave.study import assemble


def problem_of(frame):
    problem = assemble({0: frame}).problem
    mean = frame[sorted(frame)].mean().to_numpy() / problem.scale
    return replace(problem, samples=(replace(problem.samples[0], mean=mean),))


def table(flaw=None, seed=0, noise="strong"):
    return cw.simulate.overlapping(8, 8, data_sets=1, rows=2000, noise=noise, flaw=flaw, seed=seed).data["lab_1"]


def kinds(problem):
    return [treatment.kind for treatment in problem.treatments]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("noise", ["paper", "strong"])
def test_sound_data_pass_unchanged_even_if_positive_or_sorted(noise, seed):
    frame = table(seed=seed, noise=noise)
    for version in (frame, frame - frame.min() + 0.5, frame.sort_values("x0")):
        problem = problem_of(version)
        assert cleaned(problem) is problem


@pytest.mark.parametrize(
    ("flaw", "kind"),
    [
        ("outliers", "outliers"),
        ("shared-scale", "shared scale"),
        ("skewed", "logarithm"),
        ("autocorrelated", "autocorrelation"),
    ],
)
def test_each_flaw_gets_its_own_treatment_whatever_the_units(flaw, kind):
    frame = table(flaw)
    plain, rescaled = cleaned(problem_of(frame)), cleaned(problem_of(frame * [1e-6, -3, 1, 1, 1e8, 1, -1, 1]))
    assert kinds(plain) == kinds(rescaled) == [kind]
    assert np.abs(plain.samples[0].covariance) == pytest.approx(np.abs(rescaled.samples[0].covariance))


@pytest.mark.parametrize("flaw", ["outliers", "skewed"])
def test_treatment_restores_the_correlations(flaw):
    sound, flawed = table().corr().to_numpy(), problem_of(table(flaw))
    assert flawed.samples[0].covariance != pytest.approx(sound, abs=0.05)
    assert cleaned(flawed).samples[0].covariance == pytest.approx(sound, abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_linear_data_with_skewed_positive_noise_keep_their_scale(seed):
    mixing = np.linalg.inv(np.eye(8) - cw.simulate.overlapping(8, 8, seed=seed).adjacency.abs())
    frame = pd.DataFrame(
        np.random.default_rng(seed).lognormal(0, 0.7, (1000, 8)) @ mixing, columns=list("abcdefgh")
    )
    assert "logarithm" not in kinds(cleaned(problem_of(frame)))


def test_autocorrelated_rows_count_as_bartlett_says():
    assert cleaned(problem_of(table("autocorrelated"))).samples[0].rows == pytest.approx(
        2000 * 0.51 / 1.49, rel=0.1
    )


def test_one_absurd_cell_does_not_set_the_scale():
    frame = table()
    typo = frame.copy()
    typo.iloc[5, 0] = 1e7
    assert cleaned(problem_of(typo)).scale == pytest.approx(frame.std(), rel=0.01)


def certain(size, **weights):
    matrix = np.zeros((size, size))
    for (cause, effect), weight in weights.items():
        matrix["abc".index(cause), "abc".index(effect)] = weight
    return Estimate(Edges(1.0 * (matrix != 0), matrix, matrix, matrix), np.zeros((size, size), bool), True, False)


def test_a_direction_is_doubted_only_if_its_noise_depends_on_the_cause():
    cause, noise = np.random.default_rng(0).uniform(-2, 2, (2, 2000))
    draws = Draws(np.array([0]), np.array([1]), np.full((400, 1, 1), 0.7, np.float32))
    estimate = replace(certain(2, ab=0.7), draws=draws)
    assert doubted(problem_of(pd.DataFrame({"a": cause, "b": cause + noise})), estimate) is estimate
    fanned = doubted(problem_of(pd.DataFrame({"a": cause, "b": cause + noise * np.exp(cause / 2)})), estimate)
    assert fanned.edges.probabilities == pytest.approx(np.array([[0, 0.5], [0.5, 0]]), abs=0.02)
    assert (fanned.draws.weights != 0).mean(axis=(0, 1)) == pytest.approx([0.5, 0.5], abs=0.08)


def test_a_faint_edge_beside_a_bend_is_doubted():
    a, second, third = np.random.default_rng(0).normal(size=(3, 5000))
    frame = pd.DataFrame({"a": a, "b": a + second, "c": 2 * np.tanh(a + second) + third})
    after = doubted(problem_of(frame), certain(3, ab=0.7, bc=0.7, ac=0.02)).edges.probabilities
    assert after[0, 2] + after[2, 0] < 0.1
    assert after[1, 2] + after[2, 1] > 0.99


def test_a_doubted_link_stays_in_every_data_sets_graph():
    rng, data = np.random.default_rng(0), []
    for weight in (0.6, 1.5):
        cause, noise = rng.uniform(-2, 2, (2, 1000))
        data.append(pd.DataFrame({"a": cause, "b": weight * cause + noise * np.exp(cause / 3)}))
    result = cw.discover(data, weights="separate")
    assert [list(result[place].edges["verdict"]) for place in range(2)] == [["undirected"]] * 2


def test_an_undeclared_knockout_does_not_turn_the_edges_above_it():
    result = cw.discover("examples/experiments", ignore="well", adjust="batch")
    assert result.adjacency.loc["kinase", "factor"] > 0
    assert result.adjacency.loc["receptor", "kinase"] > 0
    assert any("'factor' nearly stopped varying" in note for note in result.notes)


@pytest.mark.parametrize("factor", [3, 10, 0.1])
def test_an_everyday_slip_in_units_leaves_the_edges_alone(factor):
    labs = {name: pd.read_csv(f"examples/lab_{name}.csv") for name in "abc"}
    slipped = labs | {"b": labs["b"].assign(x5=labs["b"]["x5"] * factor)}
    assert (cw.discover(slipped).adjacency != 0).equals(cw.discover(labs).adjacency != 0)
