"""One valid data set, in terms that do not depend on its units."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalweave.arrays import Floats
from causalweave.errors import listed
from causalweave.study.cells import column_error, numbers
from causalweave.study.collinearity import dependent_columns

ROUNDING = 8 * np.finfo(float).eps


@dataclass(frozen=True)
class DataSet:
    variables: list[str]  # sorted
    scores: Floats  # (variables, rows), each with mean 0 and variance 1
    means: Floats  # in the variables' own units
    deviations: Floats
    correlation: Floats

    @property
    def rows(self) -> int:
        return self.scores.shape[1]


def validated(name: Hashable, frame: pd.DataFrame) -> DataSet:
    variables, values = numbers(name, frame)
    low, high = values.min(axis=1), values.max(axis=1)
    magnitude = np.maximum(high, -low)
    constant = high <= low + ROUNDING * magnitude
    if constant.any():
        message = "it is constant, so it says nothing about any edge. Remove it from this data set."
        raise column_error(name, variables[constant.argmax()], message)

    values /= magnitude[:, None]  # before any square, which could overflow or vanish
    means = values.mean(axis=1)
    values -= means[:, None]
    covariance = values @ values.T / (len(frame) - 1)
    spread = np.sqrt(np.diag(covariance))
    values /= spread[:, None]
    correlation = covariance / np.outer(spread, spread)

    if dependent := {variables[place] for place in dependent_columns(correlation, len(frame))}:
        # A derived column usually stands to the right of its sources.
        *sources, derived = [label for label in frame.columns if label in dependent]
        relation = "a multiple" if len(sources) == 1 else "a weighted sum"
        message = f"up to a constant, it is {relation} of {listed(sources)}. Remove one of these columns."
        raise column_error(name, derived, message)
    return DataSet(variables, values, magnitude * means, magnitude * spread, correlation)
