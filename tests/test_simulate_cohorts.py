import numpy as np
import pandas as pd
import pytest

import causalweave as cw


def noise(truth, name):
    return truth.data[name] - truth.data[name] @ truth[name].adjacency


@pytest.mark.parametrize(("variables", "links", "children"), [(32, 120, 5), (64, 288, 6)])
def test_cohorts_take_a_third_of_the_links_in_one_order(variables, links, children):
    truth = cw.simulate.cohorts(variables, 32, 3)
    assert len(truth.edges) == links
    for name in truth.data:
        assert len(truth[name].edges) == links // 3
        assert truth[name].edges["cause"].value_counts().max() <= children
        assert truth[name].edges["weight"].abs().between(0.5, 2).all()
        assert cw.metrics.order_recovered(truth[name], truth.order)


def test_only_identifiable_cohorts_keep_unit_noise():
    truth = cw.simulate.cohorts(12, 2, 5000, identifiable=1)
    assert np.allclose(noise(truth, "cohort_1").cov(), np.eye(12), atol=0.08)
    assert noise(truth, "cohort_2").std().std() > 0.2


def test_units_change_nothing_else():
    plain, scaled = (cw.simulate.cohorts(8, 1, random_units=choice) for choice in (False, True))
    units = scaled.data["cohort_1"].std() / plain.data["cohort_1"].std()
    assert units.max() > 10 * units.min()
    assert np.allclose(noise(scaled, "cohort_1") / units, noise(plain, "cohort_1"))


def test_expression_follows_the_hill_equation():
    truth = cw.simulate.expression(pd.DataFrame({"cause": ["b"], "effect": ["a"]}), 1, 5000, changes=0)
    cells, strength = truth.data["cells_1"], truth.adjacency.at["b", "a"]
    response = cells["b"] ** 2 / (cells["b"].mean() ** 2 + cells["b"] ** 2)
    production = abs(strength) * (response if strength > 0 else 1 - response)
    assert ((cells["a"] - production / 0.8) / (0.2 * np.sqrt(production / 1.6))).std() == pytest.approx(1, abs=0.05)


def test_each_expression_data_set_adds_and_drops_edges():
    network = cw.simulate.cohorts(16, 1)
    truth = cw.simulate.expression(network.edges, 2, 5, changes=3)
    own, base = ({*zip(g.edges["cause"], g.edges["effect"], strict=True)} for g in (truth["cells_2"], network))
    assert len(own - base) == len(base - own) == 3
    assert cw.metrics.order_recovered(truth, truth.order)


def test_impossible_requests():
    with pytest.raises(cw.InputError, match="cycle"):
        cw.simulate.expression(pd.DataFrame({"cause": ["a", "b"], "effect": ["b", "a"]}))
    with pytest.raises(cw.InputError, match="1 to 3 links"):
        cw.simulate.cohorts(3, links=4)
    with pytest.raises(cw.InputError, match="noise is 'laplace'"):
        cw.simulate.cohorts(noise="laplace")
