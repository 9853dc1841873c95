"""`causalweave export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from causalweave.cli.saved import DataSet, Saved, data_set_named

ENDINGS = "Ends in .csv, .xlsx, .graphml, .gml, .dot, .dagitty or, for Tetrad, .txt."


def export(result: Saved, path: Annotated[Path, Argument(help=ENDINGS)], data_set: DataSet = None) -> None:
    """Write the graph for another program."""
    from causalweave import exports, saving

    loaded = saving.load(result)
    exports.export(loaded if data_set is None else loaded[data_set_named(loaded, data_set)], path)
