"""Pictures of a result. The graph is laid out once, as marks, which both SVG and matplotlib then draw."""

from typing import TYPE_CHECKING

from causalweave.atomic import PathLike
from causalweave.pictures.scene import graph_scene
from causalweave.pictures.vector import to_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from causalweave.result import Graph

__all__ = ["plot", "svg"]


def plot(result: "Graph", kind: str = "graph", path: PathLike | None = None, ax: "Axes | None" = None) -> "Figure":
    """Draw a result, or one data set's graph.

    Args:
        kind: "graph"; "measured", which data set measured what; "probabilities" of all edges; or "weights".
        path: Where to save the picture. The ending gives the format, such as .png, .svg or .pdf.
        ax: The matplotlib axes to draw on. By default a new figure is made, sized to fit.
    """
    from causalweave.pictures.figure import draw

    return draw(result, kind, path, ax)


def svg(result: "Graph") -> str:
    """The graph and its legend as an SVG document."""
    return to_svg(graph_scene(result))
