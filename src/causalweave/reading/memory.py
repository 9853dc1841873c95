"""Tables that are already in memory: pandas and Polars frames, and arrays."""

import sys
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from causalweave.errors import InputError


def as_frame(name: Hashable, table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table.set_axis([str(label) for label in table.columns.tolist()], axis="columns")
    if isinstance(table, np.ndarray):
        if table.ndim != 2:
            raise InputError(
                f"Data set {name!r} is an array of shape {table.shape}. "
                "Give a 2-D array, with a row for each observation and a column for each variable."
            )
        return pd.DataFrame(table, columns=[f"x{place}" for place in range(table.shape[1])], copy=False)
    # Whoever holds a Polars frame has imported Polars, so nobody else needs to.
    if (polars := sys.modules.get("polars")) and isinstance(table, polars.DataFrame | polars.LazyFrame):
        return pd.DataFrame({column.name: column.to_numpy() for column in table.lazy().collect().get_columns()})
    raise InputError(
        f"Data set {name!r} is of type {type(table).__name__}. "
        "Give a pandas or Polars DataFrame, a 2-D NumPy array or the path of a file."
    )
