"""`discover` as a scikit-learn-style estimator. scikit-learn itself is not needed."""

from inspect import Parameter, signature
from typing import Any, Self

import numpy as np

from causalweave.api.discovery import discover
from causalweave.errors import InputError, listed

DEFAULTS = {p.name: p.default for p in signature(discover).parameters.values() if p.kind is Parameter.KEYWORD_ONLY}


class CausalDiscovery:
    """Takes every option of `discover`, by the same name and with the same default.

    Attributes:
        result_: What `discover` returned.
        edges_, adjacency_, probabilities_, order_: The result's. Rows are causes.
        feature_names_in_: The variables of all the data sets, as in `adjacency_`.
        n_features_in_: Their number.
    """

    def __init__(self, **options: Any) -> None:
        self.set_params(**DEFAULTS | options)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DEFAULTS}

    def set_params(self, **options: Any) -> Self:
        if wrong := [name for name in options if name not in DEFAULTS]:
            raise InputError(f"There is no option {listed(wrong)}. Choose from {', '.join(DEFAULTS)}.")
        vars(self).update(options)
        return self

    def fit(self, X: Any, y: None = None) -> Self:
        """`X` is anything that `discover` takes as data. `y` is ignored."""
        self.result_ = result = discover(X, **self.get_params())
        self.edges_, self.adjacency_, self.probabilities_ = result.edges, result.adjacency, result.probabilities
        self.order_ = result.order
        self.feature_names_in_ = np.array(result.adjacency.index, dtype=object)
        self.n_features_in_ = len(result.order)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags  # type: ignore[import-untyped]

        return Tags(estimator_type=None, target_tags=TargetTags(required=False))

    def __repr__(self) -> str:
        given = (f"{name}={v!r}" for name, v in self.get_params().items() if repr(v) != repr(DEFAULTS[name]))
        return f"{type(self).__name__}({', '.join(given)})"
