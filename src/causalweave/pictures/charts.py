"""The pictures with axes: what was measured, the edges' probabilities, and their weights."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from causalweave.errors import InputError
from causalweave.pictures import content, symbols
from causalweave.pictures.marks import BLUE, GREY, INK, PALE, VERMILION, WHITE, printable, text_width
from causalweave.result import Graph, Result

MOST_NAMED = 120  # rows or columns; of more, evenly spaced ones are named
MOST_NUMBERED = 12
MOST_WEIGHTS = 60
DATA_SET_STYLES = [(BLUE, "o"), (VERMILION, "s"), ("#009e73", "^"), ("#cc79a7", "D"), ("#e69f00", "v"), (INK, "P")]

Canvas = Callable[[float, float], Axes]  # gives the axes for a picture that wants this many points each way


def measured(result: Graph, canvas: Canvas) -> None:
    if not isinstance(result, Result):
        raise InputError("One data set's graph does not say what was measured. Plot the whole result instead.")
    table = result.measured
    # Variables of the same data sets stand together, so that the overlaps show as blocks.
    table = table.iloc[:, np.lexsort(~table.to_numpy()[::-1])]
    table = table.set_axis([f"{name} ({result.rows[name]:,} rows)" for name in result.data_sets])
    ax = _grid(table, canvas, "Which data set measured what", 40)
    ax.imshow(table, cmap=ListedColormap([PALE, BLUE]), vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    _key(ax, [Patch(color=BLUE, label="measured"), Patch(color=PALE, label="not measured")])


def probabilities(graph: Graph, canvas: Canvas) -> None:
    order = graph.order if isinstance(graph, Result) else list(graph.probabilities.index)
    table = graph.probabilities.loc[order, order]
    ax = _grid(table, canvas, "Probability of each edge", 110)
    ax.set(ylabel="cause", xlabel="effect")
    image = ax.imshow(
        np.ma.array(table, mask=np.eye(len(table), dtype=bool)), cmap="Blues", vmin=0, vmax=1, aspect="auto"
    )
    ax.figure.colorbar(image, ax=ax, shrink=min(1, 20 / min(len(table), 60)), label="probability")
    if len(table) <= MOST_NUMBERED:
        for row, column in np.argwhere(table.to_numpy() >= 0.005):
            value = table.to_numpy()[row, column]
            ax.text(column, row, f"{value:.2f}", ha="center", va="center", color=WHITE if value > 0.55 else INK)
    if isinstance(graph, Result) and len(table) <= MOST_NAMED:
        _flag_pairs(ax, graph, table.index)


def weights(graph: Graph, canvas: Canvas) -> None:
    edges = graph.edges.head(MOST_WEIGHTS)
    names = [content.edge_name(*edge) for edge in edges[["cause", "effect", "verdict"]].to_numpy()]
    separate = isinstance(graph, Result) and graph.weights == "separate"
    ax = canvas(380 + _longest(names), 120 + (26 if separate else 17) * max(len(edges), 3))
    part_shown = f" (the {len(edges)} most probable of {len(graph.edges):,} edges)" * (
        len(edges) < len(graph.edges)
    )
    ax.set_title(("Weights in each data set" if separate else "Weights") + part_shown)
    ax.axvline(0, color=GREY, linewidth=0.8)
    for row in range(0, len(edges), 2):
        ax.axhspan(row - 0.5, row + 0.5, color=PALE, linewidth=0, zorder=0)
    if isinstance(graph, Result) and separate:
        _own_weights(ax, graph, edges)
    else:
        for colour, part in content.standardised(graph, edges).groupby(edges["weight"].map(symbols.colour_of)):
            _intervals(ax, part, part.index.to_numpy(), str(colour), "o")
    if edges.empty:
        ax.text(0.5, 0.5, "No edges", transform=ax.transAxes, ha="center", backgroundcolor=WHITE)
    _name(ax.yaxis, names)
    ax.set(ylim=(max(len(edges), 1) - 0.5, -0.5), xlabel="weight in standard deviations, with any 95% interval")
    ax.spines[["left", "top", "right"]].set_visible(False)


def _own_weights(ax: Axes, result: Result, edges: pd.DataFrame) -> None:
    rows = edges[["cause", "effect"]].assign(row=range(len(edges)))
    own = content.standardised(result, result.edges_by_data_set.merge(rows))
    count = len(result.data_sets)
    places = own["data_set"].map({name: place for place, name in enumerate(result.data_sets)}.get).to_numpy(int)
    heights = own["row"].to_numpy() + 0.8 * ((places + 0.5) / count - 0.5)
    if count > len(DATA_SET_STYLES):
        _intervals(ax, own, heights, BLUE, ".")
        _key(
            ax, [Line2D([], [], color=BLUE, marker=".", label=f"one of the {count} data sets, if it has the edge")]
        )
        return
    handles = []
    for place, (name, (colour, marker)) in enumerate(zip(result.data_sets, DATA_SET_STYLES, strict=False)):
        _intervals(ax, own[places == place], heights[places == place], colour, marker)
        handles.append(Line2D([], [], color=colour, marker=marker, markersize=4.5, label=printable(name)))
    _key(ax, handles)


def _intervals(ax: Axes, edges: pd.DataFrame, heights: np.ndarray, colour: str, marker: str) -> None:
    ax.hlines(heights, edges["low"], edges["high"], color=colour, linewidth=1.2)
    ax.plot(edges["weight"], heights, marker, color=colour, markersize=4.5)


def _flag_pairs(ax: Axes, result: Result, order: pd.Index) -> None:
    panels = result.measured[order].to_numpy(float)
    unknown = np.zeros((len(order), len(order)), bool)
    for one, other in result.unknown_pairs:
        unknown[order.get_loc(one), order.get_loc(other)] = True
    unknown |= unknown.T
    shift = 0.33 if len(order) <= MOST_NUMBERED else 0  # into a corner, clear of the number
    style: dict = {"linestyle": "none", "markersize": 4 if len(order) <= 40 else 2, "markeredgewidth": 0.7}
    handles = []
    for pairs, marker, colour, label in [
        ((panels.T @ panels == 0) & ~unknown, "o", GREY, "never measured together"),
        (unknown, "x", VERMILION, "the data cannot tell"),
    ]:
        rows, columns = np.nonzero(pairs)
        if len(rows):
            handles += ax.plot(columns + shift, rows - shift, marker, color=colour, mfc=WHITE, label=label, **style)
    if handles:
        _key(ax, handles)


def _grid(table: pd.DataFrame, canvas: Canvas, title: str, beside: float) -> Axes:
    cell = float(np.clip(420 / max(table.shape), 8.5, 38))
    height, width = np.minimum(table.shape, MOST_NAMED) * cell
    upright = _longest(table.columns) > cell - 4
    below = _longest(table.columns) if upright else 10
    ax = canvas(max(width + _longest(table.index) + beside, 330), height + below + 85)
    for axis, names in [(ax.xaxis, table.columns), (ax.yaxis, table.index)]:
        _name(axis, names)
        if len(names) <= MOST_NAMED:
            axis.set_ticks(np.arange(len(names) + 1) - 0.5, minor=True)
    ax.grid(which="minor", color=WHITE, linewidth=cell / 16)
    ax.tick_params(which="both", length=0, labelsize=min(9, cell - 1.5))
    ax.tick_params("x", labelrotation=90 * upright)
    ax.spines[:].set_visible(False)
    ax.set_title(title)
    return ax


def _name(axis: Axis, names: Iterable[object]) -> None:
    labels = list(map(printable, names))
    step = len(labels) // (MOST_NAMED + 1) + 1
    axis.set_ticks(range(0, len(labels), step), labels[::step], parse_math=False)


def _longest(names: Iterable[object]) -> float:
    return max((text_width(printable(name), 9) for name in names), default=0)


def _key(ax: Axes, handles: list) -> None:
    """Between the title and the axes."""
    labels = [handle.get_label() for handle in handles]
    ax.legend(handles, labels, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    ax.set_title(ax.get_title(), pad=12 + 15 * -(-len(handles) // 3))
