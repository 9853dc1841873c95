"""What the commands print and write."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from rich.cells import cell_len
from typer import echo, style

from causalweave.errors import InputError
from causalweave.result import Result, export, text

STYLES: dict[str, dict[str, Any]] = {"sure": {"bold": True}, "undirected": {"dim": True}}
NUMBERS = range(3, 7)  # the columns that align to the right


def show(result: Result, form: str) -> None:
    """The edges on standard output, and the summary on standard error."""
    remarks = [result.summary()]
    if form == "table":
        for table in _tables(result):
            echo(table)
        remarks = text.footnotes(result.edges) + remarks
    else:
        sys.stdout.buffer.write(
            {"csv": export.to_csv, "json": export.to_json}[form](_edges_with_own_weights(result)).encode()
        )
        sys.stdout.flush()
    print(*remarks, sep="\n", file=sys.stderr)


def make_folder(folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def write_result(result: Result, folder: Path) -> None:
    write_csv(_edges_with_own_weights(result), folder / "edges.csv")
    write_csv(result.edges_by_data_set, folder / "edges_by_data_set.csv")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with _writing(path):
        path.write_bytes(export.to_csv(table).encode())


def _edges_with_own_weights(result: Result) -> pd.DataFrame:
    """Always one row an edge, so that a script reads the same graph whichever weights were chosen."""
    if result.own is None:
        return result.edges
    places = range(len(result.data_sets))
    own = result.own.edges.pivot(index=["cause", "effect"], columns="place", values="weight").reindex(
        columns=places
    )
    own = own.reindex(pd.MultiIndex.from_frame(result.edges[["cause", "effect"]])).reset_index(drop=True)
    return pd.concat(
        [result.edges, own.set_axis([f"weight[{name}]" for name in result], axis="columns")], axis="columns"
    )


def _tables(result: Result) -> Iterator[str]:
    if result.own is None:
        yield _table(result.edges, text.HEADINGS)
        return
    yield f"Common graph\n{_table(result.edges, text.RANGE_HEADINGS)}"
    for place, name in enumerate(result):
        yield f"\nData set {name!r}\n{_table(result.own.edges[result.own.edges['place'] == place], text.HEADINGS)}"


def _table(edges: pd.DataFrame, headings: list[str]) -> str:
    """Laid out here, since rich takes a millisecond a row and there can be 100,000."""
    rows = text.cells(edges)
    widths = [max(map(cell_len, column)) for column in zip(headings, *rows, strict=True)]

    def line(cells: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        padded = (gaps[at] + cell if at in NUMBERS else cell + gaps[at] for at, cell in enumerate(cells))
        return "  ".join(padded).rstrip()

    body = [
        style(line(row), **STYLES.get(verdict, {})) for row, verdict in zip(rows, edges["verdict"], strict=True)
    ]
    return "\n".join([line(headings), line(["-" * width for width in widths]), *body])


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give --out another folder.") from error
