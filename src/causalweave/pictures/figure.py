"""A picture as a matplotlib figure, and as a file."""

import io
from typing import Any, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from causalweave import atomic
from causalweave.errors import InputError, listed
from causalweave.pictures import charts
from causalweave.pictures.layout import POINTS_PER_INCH
from causalweave.pictures.painting import paint
from causalweave.pictures.scene import graph_scene
from causalweave.result import Graph

DPI = 200
MOST_PIXELS = 5000  # along either side
CHARTS = {"measured": charts.measured, "probabilities": charts.probabilities, "weights": charts.weights}
STYLE: Any = {
    "text.parse_math": False,  # a name may hold dollar signs
    "text.usetex": False,
    "font.size": 9,
    "axes.grid": False,
    "svg.fonttype": "none",  # text stays editable, as journals ask
    "pdf.fonttype": 42,
}


class Picture(Figure):
    """A figure that shows itself in a notebook without pyplot, which would keep every figure alive."""

    def _repr_png_(self) -> bytes:
        return _rendered(self, "png", DPI / 2)


def draw(graph: Graph, kind: str, path: atomic.PathLike | None, ax: Axes | None) -> Figure:
    if kind not in ("graph", *CHARTS):
        raise InputError(f"There is no picture of kind {kind!r}. Choose one of {listed(['graph', *CHARTS])}.")
    ending = "" if path is None else _format(path)
    with matplotlib.rc_context(STYLE):
        axes = ax or Picture(layout=None if kind == "graph" else "constrained").add_subplot()
        figure = cast(Figure, axes.figure.figure)  # twice, to get past a subfigure

        def canvas(width: float, height: float) -> Axes:
            if ax is None:
                figure.set_size_inches(width / POINTS_PER_INCH, height / POINTS_PER_INCH)
            return axes

        if kind == "graph":
            scene = graph_scene(graph)
            if ax is None:
                axes.set_position((0, 0, 1, 1))
            paint(scene, canvas(scene.width, scene.height))
        else:
            CHARTS[kind](graph, canvas)
    if path is not None:
        atomic.write(path, _rendered(figure, ending, DPI))
    return figure


def _format(path: atomic.PathLike) -> str:
    ending = atomic.as_path(path).suffix.lower().removeprefix(".")
    if ending not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"Cannot tell which kind of picture {path} is to be. End it in .png, .svg or .pdf.")
    return ending


def _rendered(figure: Figure, ending: str, dpi: float) -> bytes:
    file = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        figure.savefig(file, format=ending, dpi=min(dpi, MOST_PIXELS / max(figure.get_size_inches())))
    return file.getvalue()
