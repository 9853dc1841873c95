import networkx as nx
import numpy as np
import pytest

import causalweave as cw
from causalweave.simulate.flaws import FLAWS


@pytest.mark.parametrize("seed", range(5))
def test_a_cyclic_graph_has_one_cycle_of_three_or_more(seed):
    (cycle,) = nx.simple_cycles(nx.DiGraph(cw.simulate.overlapping(cycle=True, rows=3, seed=seed).adjacency))
    assert len(cycle) >= 3


def test_only_the_children_of_a_hidden_cause_have_correlated_residuals():
    truth = cw.simulate.overlapping(6, 6, data_sets=1, rows=20_000, hidden_causes=1)
    values = truth.data["lab_1"]
    correlations = (values - values @ truth.adjacency).corr() - np.eye(6)
    assert set(correlations.index[correlations.abs().max() > 0.05]) == truth.hidden_children[0]


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_changes_the_data_and_not_the_graph(flaw):
    sound, flawed = cw.simulate.overlapping(), cw.simulate.overlapping(flaw=flaw)
    assert sound.adjacency.equals(flawed.adjacency)
    assert not sound.data["lab_1"].equals(flawed.data["lab_1"])
    assert np.isfinite(flawed.data["lab_1"]).all(axis=None)


def test_an_unknown_noise_is_named():
    with pytest.raises(cw.InputError, match="noise is 'normal'"):
        cw.simulate.overlapping(noise="normal")
