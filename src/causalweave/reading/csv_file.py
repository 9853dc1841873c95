"""Text files with a row on each line. The first lines give the layout, and pandas streams the rest."""

import csv
import warnings
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from causalweave.errors import listed
from causalweave.reading.columns import with_numbers
from causalweave.reading.header import TOP_ROWS
from causalweave.reading.layout import Layout, check_length, find_layout, uneven
from causalweave.reading.origin import Origin
from causalweave.reading.separator import split_lines
from causalweave.reading.spelling import MISSING

# A table holds too few words to tell code pages apart: given all, the library takes "µg" for Chinese.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
BLOCK = 1 << 18
NARROW = 200
SAVE_AS = "Save it as CSV in UTF-8, or as xlsx."


def read_csv(path: Path, origin: Origin) -> pd.DataFrame:
    encoding = _encoding(path, origin)
    try:
        with path.open(encoding=encoding) as text:
            layout = find_layout(list(islice(text, TOP_ROWS)), origin)
            frame = _parse(path, text, layout, origin)
    except UnicodeDecodeError as error:
        raise origin.refusal(f"its text is not all in one encoding ({encoding}). {SAVE_AS}") from error
    except (csv.Error, pd.errors.ParserError) as error:
        raise origin.refusal(f"a quotation mark is not closed ({error}). Close or remove it.") from error
    if encoding == "cp1252":
        names = listed(name for name in layout.names if not name.isascii()) or "its text"
        origin.note(f"it was read as Western European (Windows-1252). Check {names}; if garbled, save as UTF-8.")
    return with_numbers(frame, origin, layout.marks)


def _encoding(path: Path, origin: Origin) -> str:
    from charset_normalizer import from_bytes

    with path.open("rb") as stream:
        start = stream.read(BLOCK)
        while not start[-1:].isascii() and (more := stream.read(4)):  # so as not to stop inside a character
            start += more
    # The library's threshold and ranking expect prose, and would prefer garbled Windows text to valid UTF-8.
    matches = from_bytes(start, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise origin.refusal(f"it is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS}")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _parse(path: Path, text: TextIO, layout: Layout, origin: Origin) -> pd.DataFrame:
    places = list(map(str, range(len(layout.names))))  # pandas refuses repeated and empty names
    labels = [place for place, name in zip(places, layout.names, strict=True) if origin.is_labels(name)]
    missing = list(MISSING)
    # Given a path, pandas reads on several cores, but it shifts cells after a line that ends in a bare return.
    bare_returns = "\r" in (text.newlines if isinstance(text.newlines, tuple) else [text.newlines])
    # Given a mapping, even an empty one, it joins its pieces column by column: less memory, but slow if very wide.
    kinds = dict.fromkeys(labels, str) if labels or len(places) <= NARROW else None
    text.seek(0)
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                text if bare_returns else path,
                compression=None,
                encoding=text.encoding,
                sep=layout.separator,
                skipinitialspace=layout.padded,
                skiprows=layout.header_rows,
                names=places,
                decimal="," if layout.marks == {","} else ".",
                dtype=kinds,
                keep_default_na=False,
                na_values={place: [""] if place in labels else missing for place in places} if labels else missing,
            )
    except pd.errors.ParserError:
        _check_lengths(text, layout, origin)
        raise
    # pandas pads a short row without a word, which would put values under the wrong names.
    if _count_separators(path, layout.separator) != layout.header_separators + len(frame) * (len(places) - 1):
        _check_lengths(text, layout, origin)
    frame.columns = pd.Index(layout.names)
    return frame


def _count_separators(path: Path, separator: str) -> int:
    """How many stand outside quotes: far quicker than measuring each row."""
    count, inside = 0, False
    with path.open("rb") as stream:
        while block := stream.read(BLOCK):
            codes = np.frombuffer(block, np.uint8)
            found = codes == ord(separator)
            if inside or b'"' in block:
                quoted = np.logical_xor.accumulate(codes == ord('"')) ^ inside
                found, inside = found & ~quoted, quoted[-1]
            count += int(np.count_nonzero(found))
    return count


def _check_lengths(text: TextIO, layout: Layout, origin: Origin) -> None:
    text.seek(0)
    rows = enumerate(split_lines(text, layout.separator), start=1)
    for place, row in islice(rows, layout.header_rows, None):
        if len(row) > len(layout.names):
            raise origin.refusal(uneven(row, len(layout.names), place))
        check_length(row, layout.names, place, origin)
