from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from handmade import edges_of, result_of

import causalweave as cw
from causalweave.effects import effect, paths
from causalweave.estimate import Draws


def graph(**weights):
    matrix = np.zeros((4, 4))
    for (cause, target), weight in weights.items():
        matrix["abcd".index(cause), "abcd".index(target)] = weight
    return matrix


def figures(found):
    return pytest.approx([found.estimate, found.low, found.high, found.probability], nan_ok=True)


def as_draws(weights):
    pairs = np.nonzero(weights.any(axis=(0, 1)))
    return Draws(*pairs, weights[:, :, *pairs])


@pytest.mark.parametrize("seed", range(3))
def test_total_effects_are_sums_over_paths_in_any_units(seed, monkeypatch):
    monkeypatch.setattr(paths, "CELLS_AT_ONCE", 100)
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.normal(size=(9, 2, 7, 7)) * (rng.random((9, 2, 7, 7)) < 0.5), 1)
    for drawn in weights:
        order = rng.permutation(7)
        drawn[:] = drawn[:, order][:, :, order]
    units = 10.0 ** rng.uniform(-40, 40, 7)
    found = paths.total_effects(as_draws(weights * units / units[:, None]), 2, 5) * units[2] / units[5]
    for matrix, value in zip(weights.reshape(-1, 7, 7), found.ravel(), strict=True):
        routes = nx.all_simple_paths(nx.DiGraph(matrix), 2, 5)
        assert value == pytest.approx(sum(matrix[r[:-1], r[1:]].prod() for r in routes), rel=1e-9, abs=0)


def test_with_cycles_the_cause_is_held_while_the_rest_settles():
    result = result_of([[graph(ab=0.5, bc=0.8, cb=0.5, cd=2, da=0.1)]], cycles=True)
    assert effect(result, "a", "d").estimate == pytest.approx(0.5 * 0.8 * 2 / (1 - 0.8 * 0.5))
    assert effect(result, "b", "d").estimate == pytest.approx(0.8 * 2)


def test_graphs_without_an_effect_count_as_zero():
    result = result_of([[graph(ab=2, bc=3, ac=1)]] * 30 + [[graph(ba=2, bc=3)]] * 10)
    assert figures(effect(result, "a", "c")) == [5.25, 0, 7, 0.75]
    assert figures(effect(result, "a", "c", direct=True)) == [0.75, 0, 1, 0.75]
    assert figures(effect(result, "c", "a")) == figures(effect(result, "d", "a")).expected == [0, 0, 0, 0]
    assert "5.25 (95% interval 0 to 7)" in repr(effect(result, "a", "c"))


def test_the_interval_holds_an_improbable_effects_whole_size():
    possible = [[graph(ab=weight)] for weight in np.linspace(1, 2, 10)]
    assert figures(effect(result_of([[graph()]] * 190 + possible), "a", "b")) == [0.075, 0, 2, 0.05]
    assert figures(effect(result_of([[graph()]] * 990 + possible), "a", "b")) == [0, 0, 0, 0.01]


@pytest.mark.parametrize("rated", [True, False])
def test_separate_weights_give_each_data_set_its_own_effect(rated):
    result = result_of([[graph(ab=1, bc=2), graph(ab=3, bc=2), graph(ab=1)]], data_sets=["x", 0, "z"], rated=rated)
    assert [effect(result, "a", "c", data_set=name).estimate for name in result] == pytest.approx([2, 6, 0])
    assert figures(effect(result, "a", "c")) == ([8 / 3, 0, 6, 1] if rated else [8 / 3, np.nan, np.nan, np.nan])


def test_a_hard_intervention_cuts_paths_in_its_data_set_alone():
    result = replace(result_of([[graph(ab=1, bc=2)]], data_sets="xy"), severed={"y": ["b"]})
    assert effect(result, "a", "c").estimate == pytest.approx(2)
    assert [effect(result, "a", "c", data_set=name).estimate for name in result] == pytest.approx([2, 0])
    assert effect(result, "b", "c", data_set="y").estimate == pytest.approx(2)


@pytest.mark.parametrize("rated", [True, False])
def test_an_empty_graph_has_no_effects(rated):
    assert effect(result_of([[graph()]], rated=rated), "a", "b").estimate == 0


def test_an_unknown_pair_is_never_called_free_of_effect():
    unknown = graph(ad=1, da=1, ac=1, ca=1) != 0
    result = result_of([[graph(ab=1, bc=1)]] * 99 + [[graph(ab=1, bc=1, ad=0.5)]], unknown=unknown)
    assert figures(effect(result, "a", "d")) == [0.005, 0, 0.5, 0.01]
    assert figures(effect(result, "d", "a")) == [0, -np.inf, np.inf, 0]
    assert "cannot speak" in repr(effect(result, "d", "a"))
    assert not effect(result, "c", "a").unknown  # it would close a cycle


def test_the_interval_spans_models_that_fit_equally_well():
    result = result_of([[graph(ab=0.5)]], hidden=edges_of([[[1, 1, 0, 0]]]))
    found = effect(result, "a", "b")
    assert figures(found) == [0.5, 0.5, 1.5, 1]
    assert "equally well" in repr(found)


@pytest.mark.parametrize(
    ("pair", "data_set", "message"),
    [
        ("aa", None, "different"),
        (["a", "bb"], None, "mean 'b'"),
        ("az", None, "Choose"),
        ("ab", 3, "no data set 3"),
    ],
)
def test_wrong_names_are_explained(pair, data_set, message):
    with pytest.raises(cw.InputError, match=message):
        effect(result_of([[graph(ab=1)]]), *pair, data_set=data_set)


def test_neither_a_rival_model_nor_an_unknown_pair_reaches_a_severed_variable():
    unknown, hidden = graph(ab=1, ba=1) != 0, edges_of([[[1, 1, 0, 0]]])
    result = result_of([[graph(ab=0.5)]], data_sets="xy", hidden=hidden, unknown=unknown)
    found = effect(replace(result, severed={"y": ["b"]}), "a", "b", data_set="y")
    assert figures(found) == [0, 0, 0, 0] and not found.unknown
