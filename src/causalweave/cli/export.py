"""`causalweave export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from causalweave.cli.saved import DataSet, Saved, data_set_named

ENDINGS = "Ends in .csv, .xlsx, .graphml, .gml, .dot, .dagitty or, for Tetrad, .txt; or .png, .svg or .pdf."
PICTURES = {".png", ".svg", ".pdf"}


def export(result: Saved, path: Annotated[Path, Argument(help=ENDINGS)], data_set: DataSet = None) -> None:
    """Write the graph for another program, or as a picture."""
    from causalweave import exports, saving

    loaded = saving.load(result)
    graph = loaded if data_set is None else loaded[data_set_named(loaded, data_set)]
    if path.suffix.lower() in PICTURES:
        graph.plot(path=path)
    else:
        exports.export(graph, path)
