from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import causalweave as cw
from causalweave.suggestion import _best_sets, suggest


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(2, 5), st.integers(0, 1000))
def test_the_best_set_is_the_one_that_enumeration_finds(size, seed):
    gains = np.triu(np.random.default_rng(seed).exponential(size=(8, 8)) ** 2, 1)
    best = max(combinations(range(8), size), key=lambda chosen: gains[np.ix_(chosen, chosen)].sum())
    assert _best_sets(gains + gains.T, size)[0] == (best, pytest.approx(gains[np.ix_(best, best)].sum()))


def test_it_asks_for_the_pair_that_nobody_measured_together():
    a, b, c, d = np.random.default_rng(0).exponential(size=(4, 2000))
    table = pd.DataFrame({"a": a, "b": a + b, "c": c, "d": c + d})
    result = cw.discover([table[:1000].drop(columns="a"), table[1000:].drop(columns="b")])
    assert suggest(result, 2)[0] == ("a", "b")
    assert suggest(result, 9) == [("a", "b", "c", "d")]
    with pytest.raises(cw.InputError, match="size"):
        suggest(result, 1)


def test_it_intervenes_in_the_middle_of_an_undirected_chain():
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 1000))
    result = cw.discover(pd.DataFrame({"a": a, "b": a + b, "c": a + b + c, "d": d}))
    assert suggest(result, intervene=True)[0] == ("b",)


def test_a_single_fit_is_refused_even_without_edges():
    result = cw.discover(cw.simulate.cohorts(5, 2, 50).data, method=cw.GroupLasso(penalty=1e6), n_jobs=1)
    assert result.edges.empty
    with pytest.raises(cw.InputError, match="bootstrap"):
        suggest(result)
