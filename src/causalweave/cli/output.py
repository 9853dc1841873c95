"""What the commands print and write."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Column, Table

from causalweave.errors import InputError
from causalweave.result import Result, export, text

STYLES = {"sure": "bold", "undirected": "dim"}
NUMBERS = {"weight", "95% interval", "prob.", "link"}
UNLIMITED_WIDTH = 1_000_000  # a terminal wraps a long line, where rich would cut names short


def show(result: Result, form: str) -> None:
    """The edges on standard output, and the summary on standard error."""
    remarks = [result.summary()]
    if form == "table":
        Console(width=UNLIMITED_WIDTH, markup=False, emoji=False, highlight=False).print(_table(result.edges))
        remarks = text.footnotes(result.edges) + remarks
    else:
        sys.stdout.buffer.write({"csv": export.to_csv, "json": export.to_json}[form](result.edges).encode())
        sys.stdout.flush()
    print(*remarks, sep="\n", file=sys.stderr)


def make_folder(folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with _writing(path):
        path.write_bytes(export.to_csv(table).encode())


def _table(edges: pd.DataFrame) -> Table:
    columns = (Column(heading, justify="right" if heading in NUMBERS else "left") for heading in text.HEADINGS)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for cells, verdict in zip(text.cells(edges), edges["verdict"], strict=True):
        table.add_row(*cells, style=STYLES.get(verdict))
    return table


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give --out another folder.") from error
