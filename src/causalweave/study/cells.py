"""Check one data set's names and cells, and take its numbers."""

from collections import Counter
from collections.abc import Hashable

import numpy as np
import pandas as pd

from causalweave.arrays import Floats
from causalweave.errors import InputError

MIN_ROWS = 3
NUMERIC_KINDS = "iuf"


def numbers(name: Hashable, frame: pd.DataFrame) -> tuple[list[str], Floats]:
    """The variables that the data set measured, sorted, and a finite copy of them: (variables, rows).

    A column without any value is a variable that this data set did not measure.
    """
    _check_header(name, list(frame.columns))
    if len(frame) < MIN_ROWS:
        raise InputError(
            f"Data set {name!r} has {len(frame)} row{'s' * (len(frame) != 1)}, and at least {MIN_ROWS} are "
            "needed. Add rows, or leave the data set out."
        )
    if all(dtype.kind in NUMERIC_KINDS for dtype in frame.dtypes):  # at once: pandas takes long over each column
        columns = dict(zip(frame.columns, frame.to_numpy(np.float64, na_value=np.nan).T, strict=True))
    else:
        columns = {label: _column(name, label, frame[label]) for label in frame.columns}
    measured = {label: values for label, values in columns.items() if _is_measured(name, label, values)}
    if not measured:
        raise InputError(f"Data set {name!r} holds no values. Leave it out.")
    variables = sorted(measured)
    return variables, np.array([measured[label] for label in variables])


def column_error(name: Hashable, column: str, message: str) -> InputError:
    return InputError(f"Data set {name!r}, column {column!r}: {message}")


def _check_header(name: Hashable, header: list[str]) -> None:
    for place, label in enumerate(header, start=1):
        if not label.strip():
            raise InputError(
                f"Data set {name!r}: column {place} has no name. Name it, or remove it if it counts rows."
            )
    for label, count in Counter(header).items():
        if count > 1:
            raise column_error(name, label, f"the name appears {count} times. Rename or remove the duplicates.")


def _column(name: Hashable, label: str, cells: pd.Series) -> Floats:
    if cells.dtype.kind not in NUMERIC_KINDS:
        # Through text, so that dates and truth values do not pass for numbers.
        text = cells.astype(str).where(cells.notna())
        cells = pd.to_numeric(text, errors="coerce")
        wrong = (cells.isna() & text.notna()).to_numpy()
        if wrong.any():
            row = int(wrong.argmax())
            raise column_error(
                name,
                label,
                f"row {row + 1} holds the text {text.iloc[row]!r}, not a number. Correct it or remove the "
                "column; if the column names each row's data set, give it as `by`.",
            )
    return cells.to_numpy(np.float64, na_value=np.nan)


def _is_measured(name: Hashable, label: str, values: Floats) -> bool:
    if np.isfinite(values).all():
        return True
    empty = np.isnan(values)
    if empty.all():
        return False
    if np.isinf(values).any():
        row = np.isinf(values).argmax() + 1
        raise column_error(name, label, f"row {row} is infinite. Correct the value, or remove the row.")
    raise column_error(
        name,
        label,
        f"{empty.sum()} of {len(values)} cells are empty, first in row {empty.argmax() + 1}. Remove those "
        "rows or the column; if the table stacks data sets with different variables, split it with `by`.",
    )
