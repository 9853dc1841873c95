"""The edges as a CSV file or a workbook."""

from io import BytesIO
from typing import Any

import pandas as pd

from causalweave.errors import InputError
from causalweave.exports.text import to_csv
from causalweave.result import Graph, Result

SHEET_ROWS = 2**20


def edge_table(graph: Graph) -> pd.DataFrame:
    """Always one row an edge, so that a script reads the same graph whichever weights were chosen."""
    if not isinstance(graph, Result) or graph.own is None:
        return graph.edges
    own = graph.own.edges.pivot(index=["cause", "effect"], columns="place", values="weight")
    own = own.reindex(
        pd.MultiIndex.from_frame(graph.edges[["cause", "effect"]]), columns=range(len(graph.data_sets))
    )
    own = own.reset_index(drop=True).set_axis([f"weight[{name}]" for name in graph], axis="columns")
    return pd.concat([graph.edges, own], axis="columns")


def csv(graph: Graph) -> str:
    return to_csv(edge_table(graph))


def xlsx(graph: Graph) -> bytes:
    from xlsxwriter import Workbook

    content = BytesIO()
    book = Workbook(content, {"in_memory": True})
    bold = book.add_format({"bold": True})
    for title, table in _sheets(graph).items():
        if len(table) >= SHEET_ROWS:
            raise InputError(f"The sheet {title!r} would have {len(table):,} rows, too many for xlsx. Use .csv.")
        sheet = book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, bold)
        sheet.set_column(0, table.shape[1] - 1, 18)
        for row, cells in enumerate([table.columns, *table.astype(object).to_numpy()]):
            for column, cell in enumerate(cells):
                _write_cell(sheet, row, column, cell)
    book.close()
    return content.getvalue()


def _sheets(graph: Graph) -> dict[str, pd.DataFrame]:
    sheets = {"edges": graph.edges}
    if not isinstance(graph, Result):
        return sheets
    if graph.own is not None:
        sheets["edges by data set"] = graph.edges_by_data_set
    if graph.confounders:
        sheets["hidden causes"] = pd.concat(confounder.edges for confounder in graph.confounders)
    if graph.unknown_pairs:
        sheets["unknown pairs"] = pd.DataFrame(graph.unknown_pairs, columns=["first", "second"])
    summary = pd.DataFrame({"summary": graph.summary().splitlines()})
    return sheets | {"checks": pd.DataFrame(graph.checks), "summary": summary}


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    """Never `sheet.write`, which takes some text for a formula or a link."""
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif pd.isna(cell) is True:
        return
    elif isinstance(cell, int | float):
        sheet.write_number(row, column, cell)
    elif (text := str(cell)).startswith("<r>"):
        sheet.write_rich_string(row, column, "<", "r", text[2:])  # in one piece, xlsxwriter takes it for markup
    else:
        sheet.write_string(row, column, text)
