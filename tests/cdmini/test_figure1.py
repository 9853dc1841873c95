"""The example in the layout of the paper's Figure 1."""

import pytest

import causalweave as cw
from examples import figure1


@pytest.mark.parametrize("method", ["bayes", "em"])
def test_the_graph_is_unique_though_two_variables_never_meet(method):
    result = cw.discover(figure1.labs(), method=method)
    edges = result.edges.set_index(["cause", "effect"])
    assert edges["weight"].to_dict() == pytest.approx(figure1.TRUTH, abs=0.1)
    assert not edges.loc[("x2", "x1"), "measured_together"]
    assert set(edges["verdict"]) == {"sure" if method == "bayes" else "unrated"}
    assert not len(result.unknown_pairs)
