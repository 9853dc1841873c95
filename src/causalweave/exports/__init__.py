"""A graph as a file for another program."""

from collections.abc import Callable

from causalweave import atomic
from causalweave.errors import InputError
from causalweave.exports import diagrams, networks, tables
from causalweave.exports.diagrams import causal_diagram
from causalweave.result import Graph

__all__ = ["causal_diagram", "export"]

WRITERS: dict[str, Callable[[Graph], str | bytes]] = {
    ".csv": tables.csv,
    ".xlsx": tables.xlsx,
    ".graphml": networks.graphml,
    ".gml": networks.gml,
    ".dot": diagrams.dot,
    ".gv": diagrams.dot,
    ".dagitty": diagrams.dagitty,
    ".dag": diagrams.dagitty,
    ".tetrad": diagrams.tetrad,
    ".txt": diagrams.tetrad,
}


def export(graph: Graph, path: atomic.PathLike) -> None:
    """Write a result, or one data set's graph, in the format that the path's ending names."""
    ending = atomic.as_path(path).suffix.lower()
    if ending not in WRITERS:
        raise InputError(
            f"Cannot tell a format from the ending of {path}. Use one of {', '.join(WRITERS)}; "
            "for the whole result as JSON, use save."
        )
    atomic.write(path, WRITERS[ending](graph))
