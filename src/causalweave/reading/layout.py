"""What the first lines of a text file say about the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from causalweave.errors import listed
from causalweave.reading.columns import ambiguity
from causalweave.reading.header import Row, find_header, first_rows
from causalweave.reading.origin import Origin
from causalweave.reading.separator import find_separator, split_lines
from causalweave.reading.spelling import is_ambiguous, is_number, proven_marks, unescaped


@dataclass(frozen=True)
class Layout:
    separator: str
    padded: bool  # whether spaces follow the separators
    header_rows: int  # titles included
    header_separators: int  # in those rows
    names: list[str]  # "" for a column without one
    marks: frozenset[str]  # the decimal marks that the first rows prove


def find_layout(lines: list[str], origin: Origin) -> Layout:
    separator = find_separator(lines)
    padded = separator == " " or any(separator + " " in line for line in lines)
    rows = list(split_lines(lines, separator))
    separators = [len(row[1:]) for row in rows]
    if _lacks_a_name_for_row_labels(rows, lines):
        rows[0].insert(0, "")
    header = find_header(rows, origin)
    body = header + 1
    for place, row in enumerate(rows[body:-1], start=body + 1):  # the last may be cut inside quotes
        check_length(row, rows[header], place, origin)
    names = [unescaped(name) for name in rows[header]]
    names += [""] * (max(map(len, rows[header:])) - len(names))
    marks = _marks(first_rows(rows[body:]), names, separator, origin)
    return Layout(separator, padded, body, sum(separators[:body]), names, marks)


def _lacks_a_name_for_row_labels(rows: list[list[str]], lines: list[str]) -> bool:
    """R's write.table begins every line but the first with the row's number or quoted name."""
    if len(rows) < 3 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) + 1 for row in rows[1:]):
        return False
    counting = all(row[0] == str(count) for count, row in enumerate(rows[1:], start=1))
    quoted = all(line.startswith('"') and not line.rstrip().endswith('"') for line in lines[1:])
    return (counting or quoted) and any(row[-1] for row in rows[1:]) and any(map(is_number, rows[1][1:]))


def _marks(body: Sequence[Row], names: list[str], separator: str, origin: Origin) -> frozenset[str]:
    cells = [
        (name, cell.strip())
        for row in body
        for name, cell in zip(names, row, strict=False)
        if not origin.is_labels(name)
    ]
    if marks := frozenset(proven_marks(cell for _, cell in cells)):
        return marks
    if separator == ";":  # where semicolons are usual, so are points between thousands
        whole = {name for name, cell in cells if cell.isdecimal()}
        for name, cell in cells:
            if name in whole and is_ambiguous(cell):
                raise origin.refusal(ambiguity(cell, name))
    return frozenset("." if separator == "," and any("." in cell and is_number(cell) for _, cell in cells) else "")


def check_length(row: Row, names: Row, place: int, origin: Origin) -> None:
    """Separators at the end of a line, and lines without values, do no harm."""
    width = len(names)
    if len(row) != width and any(cell.strip() for cell in row) and any([*names[len(row) :], *row[width:]]):
        raise origin.refusal(uneven(row, width, place))


def uneven(row: Row, width: int, place: int) -> str:
    return (
        f"row {place} has {len(row)} cell{'s' * (len(row) != 1)} ({listed(cell[:20] for cell in row)}), but the "
        f"header has {width}. Give each row one cell under each name, with quotes around a cell that holds the "
        "separator, and remove any notes below the table."
    )
