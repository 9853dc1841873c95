"""Where the nodes stand, and how the lines run between them. Nodes are numbers, so no name reaches Graphviz."""

import math
from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Floats, Ints

NODE_HEIGHT = 24.0
GAP = 12.0
MOST_LAYERED = 200  # lines; with more, layers grow very tall and Graphviz slow
WIDEST_LAYERED = 2200  # long chains of causes would make a thin strip
POINTS_PER_INCH = 72

Pair = tuple[int, int]


@dataclass(frozen=True)
class Layout:
    centres: Floats  # (nodes, 2)
    routes: list[Floats]  # a chain of cubic Bezier curves for each line, from the rim of one node to the other's


def lay_out(widths: Floats, lines: list[Pair], roomy: bool) -> Layout:
    """Causes stand left of their effects if the graph is small enough. Nodes with no line go in rows below."""
    linked = np.unique(np.array(lines, int))
    centres = np.zeros((len(widths), 2))
    routes: list[Floats] = []
    if 0 < len(lines) <= MOST_LAYERED:
        centres[linked], routes = _in_layers(widths, lines, linked.tolist(), roomy)
    if len(lines) > MOST_LAYERED or np.ptp(centres[:, 0]) > WIDEST_LAYERED:
        centres[linked] = _on_grid(np.searchsorted(linked, lines), widths[linked])
        routes = [arc(centres, widths, line) for line in lines]
    drawn = np.vstack([centres, *routes])
    alone = np.setdiff1d(np.arange(len(widths)), linked)
    left = (centres[linked, 0] - widths[linked] / 2).min() if lines else 0
    corner = np.array([left, drawn[:, 1].max() + 2 * NODE_HEIGHT])
    centres[alone] = corner + flow(widths[alone], np.ptp(drawn[:, 0]), NODE_HEIGHT + GAP)
    return Layout(centres, routes)


def arc(centres: Floats, widths: Floats, line: Pair) -> Floats:
    """A gentle bend to one side, so that the two edges of a loop stay apart, and nodes in a row are passed by."""
    start, end = centres[list(line)]
    along = end - start
    bend = (start + end) / 2 + 0.16 * np.array([along[1], -along[0]])
    start, end = (_rim(centres[node], widths[node], bend) for node in line)
    return np.array([start, (start + 2 * bend) / 3, (end + 2 * bend) / 3, end])


def flow(widths: Floats, room: float, spacing: float) -> Floats:
    """The centres of boxes set like words, in rows of about `room` that widen rather than pile up."""
    room = max(room, 420, math.sqrt(2 * spacing * (widths + GAP).sum()))
    centres, x, y = np.zeros((len(widths), 2)), 0.0, 0.0
    for place, width in enumerate(widths):
        if x and x + width > room:
            x, y = 0, y + spacing
        centres[place] = x + width / 2, y
        x += width + GAP
    return centres


def _rim(centre: Floats, width: float, towards: Floats) -> Floats:
    along = towards - centre
    return centre + along / np.abs(along / [width / 2, NODE_HEIGHT / 2]).max()


def _in_layers(widths: Floats, lines: list[Pair], nodes: list[int], roomy: bool) -> tuple[Floats, list[Floats]]:
    import pygraphviz  # type: ignore[import-untyped]

    spacing = {"ranksep": 1.25, "nodesep": 0.5} if roomy else {"ranksep": 0.95, "nodesep": 0.12}
    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR", nslimit=20, **spacing)
    graph.node_attr.update(label="", shape="box", fixedsize="true", height=NODE_HEIGHT / POINTS_PER_INCH)
    graph.edge_attr.update(dir="none")
    for node in nodes:
        graph.add_node(node, width=widths[node] / POINTS_PER_INCH)
    graph.add_edges_from(lines)
    graph.layout("dot")
    centres = np.vstack([_points(graph.get_node(node).attr["pos"]) for node in nodes])
    return centres, [_points(graph.get_edge(*line).attr["pos"]) for line in lines]


def _points(text: str) -> Floats:
    return np.array([point.split(",") for point in text.split()], float) * [1, -1]


def _on_grid(lines: Ints, widths: Floats) -> Floats:
    """Classical scaling of the path lengths, with each node then given a cell of its own so that none overlap."""
    from scipy.linalg import eigh
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import shortest_path
    from scipy.spatial.distance import cdist

    size = len(widths)
    steps = shortest_path(csr_array((np.ones(len(lines)), lines.T), (size, size)), directed=False)
    squares = np.minimum(steps, steps[np.isfinite(steps)].max()) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    ranks = eigh(squares, subset_by_index=[0, 1])[1].argsort(axis=0).argsort(axis=0) / (size - 1)

    cell = np.array([widths.max() + 6 * GAP, NODE_HEIGHT + 5 * GAP])
    columns = math.ceil(math.sqrt(1.3 * size * cell[1] / cell[0]))
    row, column = np.divmod(np.arange(columns * math.ceil(size / columns)), columns)
    cells = np.column_stack([column + row % 2 / 2, row])
    return cells[linear_sum_assignment(cdist(ranks, cells / cells.max(axis=0), "sqeuclidean"))[1]] * cell
