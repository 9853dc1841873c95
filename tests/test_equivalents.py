from itertools import permutations

import numpy as np
import pytest

from causalweave.result.equivalence import equivalent_models
from causalweave.structure import cycles_are_disjoint, is_stable, mixing


def brute_force(weights, cycles):
    """Give every variable one of the noise terms, in every possible way."""
    effects, size = mixing(weights), weights.shape[1]
    for own in permutations(range(len(weights)), size):
        if abs(np.linalg.det(effects[list(own)])) < 1e-9:
            continue
        equations = np.linalg.inv(effects[list(own)])
        if np.abs(np.diag(equations)).min() > 1e-9:
            other = (np.eye(size) - equations / np.diag(equations)).round(9)
            if not np.linalg.matrix_power(other != 0, size).any() or (cycles and is_stable(other)):
                yield other


@pytest.mark.parametrize(("hidden", "cycles"), [(1, False), (2, False), (0, True), (1, True)])
def test_equivalents_are_every_valid_assignment_of_the_noise_terms(hidden, cycles):
    total = 0
    for seed in range(25 if hidden else 600):  # stable twins without a hidden cause are rare
        rng = np.random.default_rng(seed)
        weights = rng.uniform(0.4, 1.2, (4 + hidden, 4)) * rng.choice([-1, 1], (4 + hidden, 4))
        weights *= rng.random(weights.shape) < (0.8 if cycles and not hidden else 0.5)
        weights[:4] = weights[:4] * (1 - np.eye(4)) if cycles else np.triu(weights[:4], 1)
        if not is_stable(weights[:4]):
            continue
        found = equivalent_models(weights, cycles)
        graphs = [tuple((model[:4].round(5) + 0).flat) for model in [weights, *found]]
        assert sorted(graphs) == sorted(tuple((model.round(5) + 0).flat) for model in brute_force(weights, cycles))
        for model in found:
            rows = [
                mixing(m) / np.linalg.norm(mixing(m), axis=1, keepdims=True).clip(1e-9) for m in (model, weights)
            ]
            assert np.isin(np.abs(rows[0] @ rows[1].T).max(axis=1).round(7), [0, 1]).all()
        total += len(found)
    assert total > 0


def test_stable_disjoint_cycles_are_unique():
    weights = np.zeros((5, 5))
    weights[[0, 1, 1, 2, 3, 4], [1, 0, 2, 3, 4, 2]] = 0.8
    assert cycles_are_disjoint(weights != 0)
    assert equivalent_models(weights, cycles=True) == []


def test_the_list_is_capped():
    weights = np.vstack([np.zeros((20, 20)), np.kron(np.eye(10), [0.5, 0.7])])
    assert len(equivalent_models(weights, cycles=False)) == 100
