"""Check one data set's names and cells, and take its numbers."""

import re
from collections import Counter
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from causalweave.arrays import Floats
from causalweave.errors import InputError, listed

MIN_ROWS = 3
NUMERIC_KINDS = "iufb"
LABEL_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|date|timestamp)|id[\W_].*|unnamed: \d+|index"
    r"|(row|subject|patient|participant|sample|record)([\W_]?(id|no|nr|num|number))?)|.*[a-z]I[Dd]"
)
TIME_NAME = re.compile(r"t|time([\W_].*)?|.*[\W_]time|timestamp", re.IGNORECASE)
# Whole numbers are hardly ever consecutive, or all rising, by chance in this many rows.
CONSECUTIVE_ROWS, RISING_ROWS = 8, 12


def numbers(name: Hashable, frame: pd.DataFrame, insisted: Collection[str] = ()) -> tuple[list[str], Floats]:
    """The variables that the data set measured, sorted, and a copy of them: (variables, rows), NaN where empty.

    A column without any value is a variable that this data set did not measure. One that is `insisted` on is a
    variable even if it looks like an identifier.
    """
    labels, faults = frame.columns.tolist(), dict[str, str]()
    check_header(name, labels)
    if len(frame) < MIN_ROWS:
        raise InputError(
            f"Data set {name!r} has {len(frame)} row{'s' * (len(frame) != 1)}, and at least {MIN_ROWS} are "
            "needed. Add rows, or leave the data set out."
        )
    if all(dtype.kind in NUMERIC_KINDS for dtype in frame.dtypes):  # at once: pandas takes long over each column
        values = frame.to_numpy(np.float64, na_value=np.nan).T
    else:
        values = np.array([_column(frame[label], label, faults) for label in labels])
    faults = {label: why for label, why in _identifiers(labels, values).items() if label not in insisted} | faults
    if faults:
        first, *others = (label for label in labels if label in faults)
        also = f" Nor can {listed(others)} be used as {'they are' if len(others) > 1 else 'it is'}." * bool(others)
        remedy = "Leave it out with `ignore`, or give it as `adjust` or `by` if it names batches or data sets."
        raise column_error(name, first, f"{faults[first]} {remedy}{also}")
    measured = sorted(range(len(labels)), key=labels.__getitem__)
    if not np.isfinite(values).all():
        for column, row in np.argwhere(np.isinf(values)):
            raise column_error(
                name, labels[column], f"row {row + 1} is infinite. Correct the value, or empty the cell."
            )
        empty = np.isnan(values).all(axis=1)
        measured = [place for place in measured if not empty[place]]
    if not measured:
        raise InputError(f"Data set {name!r} holds no values. Leave it out.")
    return [labels[place] for place in measured], np.ascontiguousarray(values[measured])


def column_error(name: Hashable, column: str, message: str) -> InputError:
    return InputError(f"Data set {name!r}, column {column!r}: {message}")


def check_header(name: Hashable, header: list[str]) -> None:
    for place, label in enumerate(header, start=1):
        if not label.strip():
            raise InputError(
                f"Data set {name!r}: column {place} has no name. Name it, or remove it if it counts rows."
            )
    for label, count in Counter(header).items():
        if count > 1:
            raise column_error(name, label, f"the name appears {count} times. Rename or remove the duplicates.")


def _column(cells: pd.Series, label: str, faults: dict[str, str]) -> Floats:
    """The numbers. If some cell is none, the reason is added to `faults`."""
    if cells.dtype.kind not in NUMERIC_KINDS:
        # Through text, so that dates do not pass for numbers.
        text = cells.astype(str).where(cells.notna())
        cells = pd.to_numeric(text, errors="coerce")
        wrong = (cells.isna() & text.notna()).to_numpy()
        if wrong.any():
            row = int(wrong.argmax())
            slip = " Correct that, if the column is a measurement." * bool(cells.notna().any())
            faults[label] = f"row {row + 1} holds the text {text.iloc[row]!r}, not a number.{slip}"
    return cells.to_numpy(np.float64, na_value=np.nan)


def _identifiers(labels: list[str], values: Floats) -> dict[str, str]:
    """Columns that label the rows: whole numbers by their name or pattern, and a clock by both."""
    named, counting, head = [], [], np.nan_to_num(values[:, :RISING_ROWS])
    for place in np.flatnonzero(~(head - np.trunc(head) != 0).any(axis=1)):
        column = values[place][np.isfinite(values[place])]
        if len(column) and (np.trunc(column) == column).all() and np.abs(column).max() < 2**53:
            consecutive = len(column) >= CONSECUTIVE_ROWS and (np.diff(np.sort(column)) == 1).all()
            if LABEL_NAME.fullmatch(labels[place].strip()):
                named.append(labels[place])
            elif consecutive or (len(column) >= RISING_ROWS and (np.diff(column) > 0).all()):
                counting.append(labels[place])
    for label, column in zip(labels, values, strict=True):
        if TIME_NAME.fullmatch(label) and len(column) >= RISING_ROWS and (column[1:] > column[:-1]).all():
            named.append(label)
    ranks = len(counting) == len(labels)
    why = "it looks like an identifier, a date or a row counter (if it is a measurement, name it in `columns`)."
    return dict.fromkeys(named if ranks else named + counting, why)
