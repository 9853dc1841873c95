"""Turn columns of numbers that are written another way into numbers, and leave text as text."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from causalweave.reading.origin import Origin
from causalweave.reading.spelling import MISSING, is_ambiguous, is_number, is_text, number, proven_marks, unescaped

JUDGED_CELLS = 200


def with_numbers(frame: pd.DataFrame, origin: Origin, marks: Collection[str] = ()) -> pd.DataFrame:
    """`marks` are the decimal marks that the file is known to use."""
    for place, (name, dtype) in enumerate(zip(frame.columns.tolist(), frame.dtypes, strict=True)):
        if dtype.kind == "O" and not origin.is_labels(name) and not _is_plain_text(frame.iloc[:, place]):
            codes, distinct = frame.iloc[:, place].factorize()
            cells = _converted(distinct.tolist(), name, origin, marks)
            values = pd.Series([*cells, np.nan]).take(codes)  # a missing cell's code is -1
            frame.isetitem(place, values.array)
    return frame


def _is_plain_text(cells: pd.Series) -> bool:
    """Whether converting would change nothing: a million sample names should not be visited one by one."""
    # One at a time, because a slice with a step would first copy all the text.
    spaced = (cells.array[row] for row in range(0, len(cells), 1 + len(cells) // JUDGED_CELLS))
    return (
        isinstance(cells.dtype, pd.StringDtype)
        and _mostly_text([cell for cell in spaced if isinstance(cell, str)])
        and not (cells.isin(MISSING) | cells.str.startswith(("'", " ")) | cells.str.endswith(" ")).any()
    )


def _mostly_text(cells: list[object]) -> bool:
    return 2 * sum(isinstance(cell, str) and is_text(cell) for cell in cells) > len(cells)


def _converted(cells: list[object], column: str, origin: Origin, marks: Collection[str]) -> list[object]:
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    if _mostly_text(cells[:JUDGED_CELLS]):
        return [_text(cell) for cell in cells]
    written = [cell for cell in cells if isinstance(cell, str) and is_number(cell)]
    mark = _mark(written, column, origin, marks)
    # Even beside text, so that a later refusal points to the cell that is really wrong.
    values: dict[object, float | None] = {text: number(text, mark) for text in written}
    return [values[cell] if cell in values else _text(cell) for cell in cells]


def _text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return np.nan if cell in MISSING else unescaped(cell)


def _mark(written: list[str], column: str, origin: Origin, marks: Collection[str]) -> str:
    """The column's own decimal mark, or else the file's."""
    proofs = proven_marks(written)
    if len(proofs) == 2:
        raise origin.refusal(
            f"column {column!r} has both decimal points ({proofs['.']}) and decimal commas ({proofs[',']}). "
            "Write all its numbers one way."
        )
    if proofs:
        [(mark, proof)] = proofs.items()
        if mark == "," and "." in marks:
            origin.note(f"in column {column!r}, {proof} was read as {number(proof, mark):g}.")
        return mark
    doubtful = next(filter(is_ambiguous, written), None)
    if doubtful is None:
        return "."
    if len(marks) != 1:
        raise origin.refusal(ambiguity(doubtful, column))
    [mark] = marks
    if mark not in doubtful:
        origin.note(f"in column {column!r}, {doubtful} was read as {number(doubtful, mark):g}.")
    return mark


def ambiguity(text: str, column: str) -> str:
    return (
        f"in column {column!r}, {text} could be {number(text, '.'):g} or {number(text, ','):g}. Save the file "
        "with commas between columns, decimal points and no thousands separators, or as xlsx with numeric cells."
    )
