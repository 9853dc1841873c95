"""Text files with a row on each line. The first lines give the layout, and pandas streams the rest."""

import csv
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from io import TextIOWrapper
from itertools import islice
from typing import IO

import pandas as pd

from causalweave.errors import listed
from causalweave.reading.columns import ambiguity, with_numbers
from causalweave.reading.header import TOP_ROWS, Row, find_header, first_rows
from causalweave.reading.origin import Origin
from causalweave.reading.separator import find_separator, split_lines
from causalweave.reading.spelling import MISSING, is_ambiguous, is_number, proven_marks, unescaped

# A table holds too few words to tell code pages apart: given all, the library takes "µg" for Chinese.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
BLOCK = 1 << 20
SAVE_AS = "Save it as CSV in UTF-8, or as xlsx."


@dataclass(frozen=True)
class Layout:
    separator: str
    header_rows: int  # titles included
    names: list[str]  # "" for a column without one
    marks: frozenset[str]  # the decimal marks that the first rows prove


def read_csv(stream: IO[bytes], origin: Origin) -> pd.DataFrame:
    encoding = _encoding(stream, origin)
    with TextIOWrapper(stream, encoding) as text:
        try:
            layout = _layout(text, origin)
            frame = _parse(text, layout, origin)
        except UnicodeDecodeError as error:
            raise origin.refusal(f"its text is not all in one encoding ({encoding}). {SAVE_AS}") from error
        except (csv.Error, pd.errors.ParserError) as error:
            raise origin.refusal(f"a quotation mark is not closed ({error}). Close or remove it.") from error
    if encoding == "cp1252":
        names = listed(name for name in layout.names if not name.isascii()) or "its text"
        origin.note(
            f"the file was read as Western European (Windows-1252). Check {names}; if garbled, save as UTF-8."
        )
    return with_numbers(frame, origin, layout.marks)


def _encoding(stream: IO[bytes], origin: Origin) -> str:
    from charset_normalizer import from_bytes

    start = stream.read(BLOCK)
    while not start[-1:].isascii() and (more := stream.read(4)):  # so as not to stop inside a character
        start += more
    stream.seek(0)
    # The library's threshold and ranking expect prose, and would prefer garbled Windows text to valid UTF-8.
    matches = from_bytes(start, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise origin.refusal(f"it is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS}")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _layout(text: IO[str], origin: Origin) -> Layout:
    lines = list(islice(text, TOP_ROWS))
    separator = find_separator(lines)
    rows = list(split_lines(lines, separator))
    if _lacks_a_name_for_row_labels(rows, lines):
        rows[0].insert(0, "")
    header = find_header(rows, origin)
    names = [unescaped(name) for name in rows[header]]
    names += [""] * (max(map(len, rows[header:])) - len(names))
    for place, row in enumerate(rows[header + 1 : -1], start=header + 2):  # the last may be cut inside quotes
        _check_length(row, len(rows[header]), rows[header], place, origin)
    marks = _marks(first_rows(rows[header + 1 :]), names, separator, origin)
    return Layout(separator, header + 1, names, marks)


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


def _parse(text: IO[str], layout: Layout, origin: Origin) -> pd.DataFrame:
    places = list(map(str, range(len(layout.names))))  # pandas refuses repeated and empty names
    labels = [place for place, name in zip(places, layout.names, strict=True) if origin.is_labels(name)]
    missing = list(MISSING)
    _go_to_body(text, layout)
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                text,
                sep=layout.separator,
                names=places,
                decimal="," if layout.marks == {","} else ".",
                skipinitialspace=True,
                dtype=dict.fromkeys(labels, str) or None,
                keep_default_na=False,
                na_values={place: [""] if place in labels else missing for place in places} if labels else missing,
            )
    except pd.errors.ParserError:
        _check_lengths(text, layout, origin)
        raise
    # pandas pads a short row without a word, which would put values under the wrong names.
    if _separators(text, layout) != len(frame) * (len(places) - 1):
        _check_lengths(text, layout, origin)
    frame.columns = pd.Index(layout.names)
    return frame


def _go_to_body(text: IO[str], layout: Layout) -> None:
    text.seek(0)
    list(islice(split_lines(text, layout.separator), layout.header_rows))


def _separators(text: IO[str], layout: Layout) -> int:
    """How many stand outside quotes: far quicker than measuring each row."""
    _go_to_body(text, layout)
    count = inside = 0
    while block := text.read(BLOCK):
        parts = block.split('"') if '"' in block else [block]
        count += "".join(parts[inside::2]).count(layout.separator)
        inside = (inside + len(parts) - 1) % 2
    return count


def _check_lengths(text: IO[str], layout: Layout, origin: Origin) -> None:
    _go_to_body(text, layout)
    width = len(layout.names)
    for place, row in enumerate(split_lines(text, layout.separator), start=layout.header_rows + 1):
        if len(row) > width:
            raise origin.refusal(_uneven(row, width, place))
        if len(row) < width:
            _check_length(row, width, layout.names, place, origin)


def _check_length(row: Row, width: int, names: Row, place: int, origin: Origin) -> None:
    """Separators at the end of a line, and lines without values, do no harm."""
    if len(row) != width and any(cell.strip() for cell in row) and any([*names[len(row) :], *row[width:]]):
        raise origin.refusal(_uneven(row, width, place))


def _uneven(row: Row, width: int, place: int) -> str:
    return (
        f"row {place} has {len(row)} cell{'s' * (len(row) != 1)} ({listed(cell[:20] for cell in row)}), but the "
        f"header has {width}. Give each row one cell under each name, with quotes around a cell that holds the "
        "separator, and remove any notes below the table."
    )
