"""Marks on matplotlib axes."""

from typing import Any

from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.path import Path

from causalweave.pictures.layout import POINTS_PER_INCH
from causalweave.pictures.marks import Box, Curve, Label, Polygon, Scene


def paint(scene: Scene, ax: Axes) -> None:
    ax.set(xlim=(scene.left, scene.left + scene.width), ylim=(scene.top + scene.height, scene.top), aspect="equal")
    ax.set_axis_off()
    # Matplotlib sizes text and lines in points, however large the axes are.
    zoom = min(ax.bbox.width / scene.width, ax.bbox.height / scene.height) * POINTS_PER_INCH / ax.figure.dpi
    for mark in (mark for group in scene.groups for mark in group.marks):
        if isinstance(mark, Label):
            ax.text(*mark.baseline, mark.text, size=mark.size * zoom, color=mark.colour, ha=mark.align, zorder=1)
        else:
            ax.add_artist(_patch(mark, zoom))  # not add_patch, which spends most of its time on the limits


def _patch(mark: Curve | Polygon | Box, zoom: float) -> patches.Patch:
    if isinstance(mark, Polygon):
        return patches.Polygon(mark.points, facecolor=mark.colour, linewidth=0)
    if isinstance(mark, Curve):
        path = Path(mark.points, [Path.MOVETO] + [Path.CURVE4] * (len(mark.points) - 1))
        return patches.PathPatch(path, fill=False, edgecolor=mark.colour, **_stroke(mark.width, mark.dashes, zoom))
    corner = mark.centre[0] - mark.width / 2, mark.centre[1] - mark.height / 2
    style = patches.BoxStyle("round", pad=0, rounding_size=mark.radius)
    colours: dict[str, Any] = {"facecolor": mark.fill, "edgecolor": mark.outline}
    return patches.FancyBboxPatch(
        corner, mark.width, mark.height, style, **colours, **_stroke(1, mark.dashes, zoom)
    )


def _stroke(width: float, dashes: tuple[float, ...], zoom: float) -> dict[str, Any]:
    """Matplotlib measures dashes in line widths."""
    return {"linewidth": width * zoom, "linestyle": (0, [dash / width for dash in dashes]) if dashes else "solid"}
