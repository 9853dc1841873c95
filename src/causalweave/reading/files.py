"""Open a file, and send it to the reader for its ending."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from causalweave.limits import check_file_size, check_variables
from causalweave.reading.csv_file import BLOCK, read_csv
from causalweave.reading.margins import check_no_totals, without_empty_margins
from causalweave.reading.memory import as_frame
from causalweave.reading.origin import Origin
from causalweave.reading.workbook import read_workbook

PACKED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
TEXT = {".csv", ".tsv", ".tab", ".txt"}
WORKBOOKS = {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
PARQUET = {".parquet", ".pq"}
TABLES = TEXT | WORKBOOKS | PARQUET


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKED else path


def is_table(path: Path) -> bool:
    return path.is_file() and _ending(path) in TABLES


def bare_name(path: Path) -> str:
    """The name without a table's ending. In dose_0.5, the .5 is no ending."""
    return unpacked_name(path).stem if _ending(path) in TABLES else path.name


def split_sheet(path: Path) -> tuple[Path, str | None]:
    """book.xlsx#May is one sheet of a workbook."""
    for place, character in enumerate(path.name):
        if character == "#" and _ending(Path(path.name[:place])) in WORKBOOKS:
            return path.with_name(path.name[:place]), path.name[place + 1 :]
    return path, None


def read_file(origin: Origin) -> dict[str, pd.DataFrame]:
    """The file's tables by sheet. A file without sheets has one, called ""."""
    ending = _ending(origin.path)
    try:
        with _plain(origin.path.expanduser()) as path:
            if ending in PARQUET:
                return {"": _read_parquet(path, origin)}
            tables = read_workbook(path, origin) if ending in WORKBOOKS else {"": read_csv(path, origin)}
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise origin.refusal(
            f"{cause}. Give the path of a whole CSV, xlsx or Parquet file, or of a folder."
        ) from error
    tables = {sheet: without_empty_margins(frame) for sheet, frame in tables.items()}
    for sheet, frame in tables.items():
        check_no_totals(frame, replace(origin, sheet=sheet))
    return tables


def _ending(path: Path) -> str:
    return unpacked_name(path).suffix.lower()


@contextmanager
def _plain(path: Path) -> Iterator[Path]:
    """A file with the plain content, within the size limit. Unlike a pipe, it can be read twice."""
    check_file_size(path.stat().st_size, str(path))
    unpack = PACKED.get(path.suffix.lower())
    if unpack is None and path.is_file():
        yield path
        return
    with TemporaryDirectory() as folder:
        plain = Path(folder, unpacked_name(path).name)
        with (unpack or open)(path, "rb") as source, plain.open("wb") as copy:
            while block := source.read(BLOCK):
                check_file_size(copy.tell() + len(block), str(path))
                copy.write(block)
        yield plain


def _read_parquet(path: Path, origin: Origin) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(path)
        check_variables(file.metadata.num_columns, str(origin))
        check_file_size(8 * file.metadata.num_rows * file.metadata.num_columns, str(origin.path))
        return as_frame(origin.name, file.read().to_pandas())
    except pyarrow.ArrowException as error:
        raise origin.refusal(f"it is not a readable Parquet file ({error}). Export it again.") from error
