"""What surrounds the data in a table: empty rows and columns, row numbers and totals."""

import re

import numpy as np
import pandas as pd

from causalweave.reading.origin import Origin

# What pandas and readr call a column that had no name.
UNNAMED = re.compile(r"\s*|Unnamed: 0(\.\d+)*|\.\.\.1")
TOTALS = re.compile(r"((grand )?totals?|sum|mean|average|median|sd|std|stdev|sem|min|max):?", re.IGNORECASE)


def without_empty_margins(frame: pd.DataFrame) -> pd.DataFrame:
    """A named column without values stays: it is a variable that was not measured."""
    keep = [bool(name.strip()) or frame.iloc[:, at].notna().any() for at, name in enumerate(frame.columns.tolist())]
    if not all(keep):
        frame = frame.loc[:, keep]
    empty = np.full(len(frame), frame.shape[1] > 0)
    for _, cells in frame.items():  # a few columns usually settle it, and a mask of them all would be large
        empty &= cells.isna().to_numpy()
        if not empty.any():
            break
    return frame[~empty].reset_index(drop=True) if empty.any() else frame


def check_no_totals(frame: pd.DataFrame, origin: Origin) -> None:
    """Such a row would pass for an observation once its label's column is left out."""
    if frame.empty or origin.is_labels(frame.columns[0]):
        return
    labels = frame.iloc[:, 0]
    for label in labels.iloc[-3:].tolist():
        if isinstance(label, str) and TOTALS.fullmatch(label) and (labels == label).sum() == 1:
            if labels.isin(frame.columns).all():  # a square matrix, whose rows are variables
                return
            raise origin.refusal(f"the row {label!r} at the end looks like a summary of the others. Remove it.")


def without_row_labels(frame: pd.DataFrame, where: str, notes: list[str]) -> pd.DataFrame:
    while frame.shape[1] > 1 and UNNAMED.fullmatch(frame.columns[0]) and _labels_rows(frame.iloc[:, 0]):
        notes.append(f"{where}: the first column has no name and labels the rows, so it was left out.")
        frame = frame.iloc[:, 1:]
    return frame


def _labels_rows(cells: pd.Series) -> bool:
    """Text, or whole numbers that differ or mostly rise, as after filtering, shuffling or stacking."""
    if cells.dtype.kind not in "iuf":
        return True
    values = cells.to_numpy(np.float64, na_value=np.nan)
    return bool(
        (values == np.round(values)).all()
        and ((np.diff(values) > 0).sum() >= 0.75 * (len(values) - 1) or cells.is_unique)
    )
