"""Split one table into data sets by a column of labels."""

from collections.abc import Hashable

import pandas as pd

from causalweave.errors import InputError, listed
from causalweave.limits import check_data_sets


def split(name: Hashable, frame: pd.DataFrame, by: str) -> dict[Hashable, pd.DataFrame]:
    where = f"Data set {name!r}"
    count = list(frame.columns).count(by)
    if count == 0:
        raise InputError(f"{where} has no column {by!r} to split by. Choose one of {listed(frame.columns)}.")
    if count > 1:
        raise InputError(f"{where} has {count} columns named {by!r}. Rename all but the one to split by.")
    if len(frame) == 0:
        raise InputError(f"{where} has no rows to split by {by!r}. Give a table with rows.")
    labels = frame[by]
    if labels.isna().any():
        raise InputError(
            f"{where}, column {by!r}: row {labels.isna().argmax() + 1} names no data set. "
            "Label every row, or remove the rows without a label."
        )
    codes, names = labels.factorize()
    check_data_sets(len(names), f"{where}, split by {by!r}")
    groups = frame.drop(columns=by).groupby(codes)
    return {label: rows for label, (_, rows) in zip(names.tolist(), groups, strict=True)}
