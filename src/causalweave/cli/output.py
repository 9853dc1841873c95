"""What the commands print and write."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from rich.cells import cell_len
from typer import echo, style

from causalweave import atomic, saving
from causalweave.errors import InputError
from causalweave.exports.tables import edge_table
from causalweave.exports.text import to_csv, to_json
from causalweave.result import Result, text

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
        print_table(edge_table(result), form)
    print(*remarks, sep="\n", file=sys.stderr)


def print_table(table: pd.DataFrame, form: str) -> None:
    """For another program, and so in UTF-8 whatever the terminal's encoding."""
    echo({"csv": to_csv, "json": to_json}[form](table).encode(), nl=False)


def make_folder(folder: Path) -> None:
    try:
        atomic.as_path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}. Give --out another folder.") from error


def write_result(result: Result, folder: Path) -> None:
    saving.save(result, folder / "result.json")
    write_csv(edge_table(result), folder / "edges.csv")
    write_csv(result.edges_by_data_set, folder / "edges_by_data_set.csv")
    result.report(folder / "report.html")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    atomic.write(path, to_csv(table))


def _tables(result: Result) -> Iterator[str]:
    if result.own is None:
        yield _table(result.edges)
        return
    yield f"Common graph\n{_table(result.edges, result.has_ranges)}"
    for place, name in enumerate(result):
        yield f"\nData set {name!r}\n{_table(result.own.edges[result.own.edges['place'] == place])}"


def _table(edges: pd.DataFrame, ranges: bool = False) -> str:
    """Laid out here, since rich takes a millisecond a row and there can be 100,000."""
    headings, rows = text.headings(ranges), text.cells(edges)
    widths = [max(map(cell_len, column)) for column in zip(headings, *rows, strict=True)]

    def line(cells: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        padded = (gaps[at] + cell if at in NUMBERS else cell + gaps[at] for at, cell in enumerate(cells))
        return "  ".join(padded).rstrip()

    body = [
        style(line(row), **STYLES.get(verdict, {})) for row, verdict in zip(rows, edges["verdict"], strict=True)
    ]
    return "\n".join([line(headings), line(["-" * width for width in widths]), *body])
