"""Excel and OpenDocument workbooks, in which each sheet is a table."""

import zipfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from causalweave.errors import InputError, listed
from causalweave.limits import check_file_size
from causalweave.reading.columns import with_numbers
from causalweave.reading.header import TOP_ROWS, find_header, first_rows
from causalweave.reading.origin import Origin
from causalweave.reading.spelling import is_number, proven_marks

Cells = list[list[Any]]


def read_workbook(path: Path, origin: Origin) -> dict[str, pd.DataFrame]:
    """The sheet that `origin` names, or else every visible sheet that holds numbers."""
    sheets, hidden = _sheets(path, origin)
    tables = {name: cells for name, cells in sheets.items() if _holds_numbers(cells)} or sheets
    if not tables:
        raise origin.refusal("no visible sheet holds anything. Save or export the table again.")
    if skipped := [*hidden, *(name for name in sheets if name not in tables)]:
        origin.note(f"sheets that are hidden or hold no numbers were skipped: {listed(skipped)}.")
    try:
        return {name: _table(cells, replace(origin, sheet=name)) for name, cells in tables.items()}
    except InputError as error:
        if len(tables) == 1:
            raise
        raise InputError(f"{error} To read only some sheets, give each as {origin.path}#SHEET.") from error


def _sheets(path: Path, origin: Origin) -> tuple[dict[str, Cells], list[str]]:
    """The cells of the wanted sheets that are not empty, and the names of the hidden ones."""
    import python_calamine as calamine

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_file_size(sum(part.file_size for part in archive.infolist()), str(origin.path))
        book = calamine.CalamineWorkbook.from_filelike(BytesIO(path.read_bytes()))  # by content, not by ending
        worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        hidden = [sheet.name for sheet in worksheets if sheet.visible != calamine.SheetVisibleEnum.Visible]
        wanted = [sheet.name for sheet in worksheets if sheet.name not in hidden]
        if origin.sheet is not None:
            if origin.sheet not in book.sheet_names:
                raise origin.refusal(f"there is no such sheet. Choose one of {listed(book.sheet_names)}.")
            wanted, hidden = [origin.sheet], []
        # Not the library's default, which would leave out empty rows at the top and so shift the rows' numbers.
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in wanted
        }
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise origin.refusal(
            f"it is not a readable workbook ({error}). Save it again without a password or stray cells far from "
            "the table; if it is text, let its name end in .csv."
        ) from error
    return {name: cells for name, cells in sheets.items() if cells}, hidden


def _text(cell: object) -> str:
    """A workbook stores 7 as 7.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _holds_numbers(cells: Cells) -> bool:
    return any(is_number(_text(cell).strip()) for row in cells[:TOP_ROWS] for cell in row)


def _table(cells: Cells, origin: Origin) -> pd.DataFrame:
    header = find_header([[_text(cell) for cell in row] for row in cells[:TOP_ROWS]], origin)
    names, body = [_text(cell) for cell in cells[header]], cells[header + 1 :]
    # Beside numbers, pandas would take TRUE for 1.
    frame = pd.DataFrame(
        [[str(cell) if isinstance(cell, bool) else cell for cell in row] for row in body], columns=names
    )
    for place, name in enumerate(names):
        if origin.is_labels(name):
            frame.isetitem(place, pd.array([_text(row[place]) or None for row in body], dtype=object))
    typed = first_rows([[cell for cell in row if isinstance(cell, str)] for row in body[:TOP_ROWS]])
    return with_numbers(frame, origin, proven_marks(cell.strip() for row in typed for cell in row))
