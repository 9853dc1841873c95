import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

import causalweave as cw
from causalweave.api.estimator import CausalDiscovery

OPTIONS = {"method": cw.GroupLasso(penalty=0.1), "n_jobs": 1}
DATA = cw.simulate.cohorts(5, 2, 100).data


def test_it_clones_and_fits_as_discover_does():
    model = CausalDiscovery(**OPTIONS).set_params(seed=3).fit(DATA)
    check_is_fitted(model)
    pd.testing.assert_frame_equal(model.edges_, cw.discover(DATA, seed=3, **OPTIONS).edges)
    copy = clone(model)
    assert copy.get_params() == model.get_params()
    assert "seed=3" in repr(copy) and "cycles" not in repr(copy)
    with pytest.raises(NotFittedError):
        check_is_fitted(copy)


def test_it_ends_a_pipeline():
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), CausalDiscovery(**OPTIONS))
    pipeline.set_params(causaldiscovery__seed=1).fit(DATA["cohort_1"])
    assert list(pipeline[-1].feature_names_in_) == list(DATA["cohort_1"])
    assert pipeline[-1].seed == 1


def test_a_wrong_option_is_named():
    with pytest.raises(cw.InputError, match="no option 'cycle'"):
        CausalDiscovery(cycle=True)
