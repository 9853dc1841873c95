"""Comma-separated UTF-8 files whose first line names the columns."""

from collections.abc import Hashable
from io import BytesIO
from pathlib import Path

import pandas as pd

from causalweave.errors import InputError

EMPTY_CELLS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
REMEDY = "Save it as comma-separated UTF-8 text, with the names in the first line and one value under each."


def read_csv(name: Hashable, path: Path, labels: str | None = None) -> pd.DataFrame:
    """The file's table. The header, and the column called `labels`, stay exactly the text that they are."""
    problem = f"Data set {name!r}: cannot read {path}"
    try:
        # Read once: a pipe cannot be read again for the header.
        frame = _parse(path.expanduser().read_bytes(), labels)
    except OSError as error:
        raise InputError(f"{problem}: {error.strerror}. Give the path of a CSV file.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{problem}: it is not UTF-8 text. {REMEDY}") from error
    except (pd.errors.EmptyDataError, pd.errors.ParserError) as error:
        raise InputError(f"{problem}: {str(error).strip()}. {REMEDY}") from error
    if frame.shape[1] == 1 and {";", "\t"} & set(frame.columns[0]):
        raise InputError(f"{problem}: its columns are not separated by commas. {REMEDY}")
    return frame


def _parse(content: bytes, labels: str | None) -> pd.DataFrame:
    # The header is read apart, because pandas renames repeated and empty names. With it comes the first row,
    # so that one longer than the header is an error, where pandas would shift every name by a column.
    header = list(pd.read_csv(BytesIO(content), header=None, nrows=2, dtype=str, na_filter=False).iloc[0])
    places = [str(place) for place in range(len(header))]
    text = [place for place, column in zip(places, header, strict=True) if column == labels]
    frame = pd.read_csv(
        BytesIO(content),
        header=0,
        names=places,
        dtype=dict.fromkeys(text, str),
        keep_default_na=False,
        na_values={place: [""] if place in text else EMPTY_CELLS for place in places},
        low_memory=False,  # or a late text cell brings pandas' warning as well as our message
    )
    return frame.set_axis(header, axis="columns")
