"""Find the row of names among the first rows of a text file or a sheet."""

import re
from collections.abc import Sequence

from causalweave.errors import listed
from causalweave.limits import check_variables
from causalweave.reading.origin import Origin
from causalweave.reading.spelling import MISSING, is_number, is_text

TOP_ROWS = 300  # titles and export details may take up to half of these
JUDGED_CELLS = 1000
Row = Sequence[str]


def find_header(rows: Sequence[Row], origin: Origin) -> int:
    """The place of the names. Rows above them that are narrower than the table, or set apart, are titles."""
    filled = [place for place, row in enumerate(rows) if any(cell.strip() for cell in row)]
    if not filled:
        raise origin.refusal("it is empty. Save or export the table again.")
    body = first_rows(rows[filled[len(filled) // 2] :])  # surely below the header, unless there is nothing else
    width = max(map(len, body))
    columns = [_cells_of_column(body, column) for column in range(width)]
    check_variables(sum(map(any, columns)), str(origin))
    numeric = [place for place, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > _count(cells)]
    # Without the first column, because row numbers have no name.
    used = [place for place, cells in enumerate(columns) if any(cells) and place > 0] or [0]

    wide = (place for place in filled if 2 * sum(map(bool, _cells(rows[place], used))) > len(used))
    header = next(wide, filled[0])
    if numeric:
        header = _last_before_numbers(rows, [place for place in filled if place >= header], numeric, origin)
        _check_names(rows[header], numeric, columns, header, origin)
    if titles := [" ".join(" ".join(rows[place]).split())[:40] for place in filled if place < header]:
        origin.note(f"the names are in row {header + 1}, and the text above them was skipped: {listed(titles)}.")
    return header


def first_rows(rows: Sequence[Row]) -> list[Row]:
    """Enough rows with content to judge a table by."""
    filled = [row for row in rows if any(cell.strip() for cell in row)]
    count = max(3, JUDGED_CELLS // max(map(len, filled), default=1))
    return filled[:count]


def _cells(row: Row, columns: Sequence[int]) -> list[str]:
    return [row[column].strip() if column < len(row) else "" for column in columns]


def _cells_of_column(rows: Sequence[Row], column: int) -> list[str]:
    return [row[column].strip() for row in rows if column < len(row)]


def _count(cells: Row) -> int:
    return sum(cell not in MISSING for cell in cells)


def _last_before_numbers(rows: Sequence[Row], places: list[int], numeric: list[int], origin: Origin) -> int:
    """Of several rows of text, the last is the header only if those above it cannot be."""
    header = places[0]
    for place in places[1:]:
        cells, above = _cells(rows[place], numeric), _cells(rows[header], numeric)
        if any(map(is_number, cells)) or not _count(cells):
            break
        reaches_the_end = bool(above[-1]) and (place == header + 1 or len(numeric) > 2)
        if reaches_the_end or not all(cells):
            raise origin.refusal(
                f"rows {header + 1} ({listed(above)}) and {place + 1} ({listed(cells)}) both hold text where the "
                "rows below hold numbers. Keep one row of names, and remove a row of units or of group names."
            )
        header = place
    return header


def _check_names(row: Row, numeric: list[int], columns: list[list[str]], place: int, origin: Origin) -> None:
    names = dict(zip(numeric, _cells(row, numeric), strict=True))
    numbers = {column: name for column, name in names.items() if is_number(name)}
    if len(numbers) <= sum(map(is_text, names.values())):
        return
    if not _are_codes(list(numbers.values()), [columns[column] for column in numbers]):
        raise origin.refusal(
            f"row {place + 1} holds numbers ({listed(names.values())}), and no row above it has a name for each "
            "column. Add a row of names; if these numbers are the names, put a letter before each."
        )
    origin.note(f"the numbers in row {place + 1} were taken as the names: {listed(names.values())}.")


def _are_codes(numbers: list[str], columns: list[list[str]]) -> bool:
    """Numbers pass for names only if they are unlike values: 007, 0 1 2 3, or whole numbers above decimals."""
    if not all(map(str.isdecimal, numbers)) or len(set(numbers)) < len(numbers):
        return False
    return (
        any(re.match(r"0\d\d", number) for number in numbers)
        or numbers == [str(count) for count in range(max(3, len(numbers)))]
        or all(2 * sum(cell.lstrip("-").isdecimal() for cell in cells) < _count(cells) for cells in columns)
    )
