"""How nodes and edges look. Heads and dashes carry sign, direction and certainty, so they show in grey too."""

import numpy as np

from causalweave.arrays import Floats
from causalweave.pictures.layout import NODE_HEIGHT
from causalweave.pictures.marks import (
    BLUE,
    GREY,
    INK,
    PALE,
    VERMILION,
    WHITE,
    Box,
    Curve,
    Label,
    Mark,
    Polygon,
    text_width,
)

NAME_SIZE, SMALL_SIZE = 12, 10
CLEARANCE = 3.0  # between an edge's head and its node
DASHES = {"likely": (6.0, 3.5), "undirected": (2.0, 2.5), "assumed": (12.0, 2.5, 2.0, 2.5)}
LOOP_FILL = "#fdf0c2"
FAINT = "#a9b2bd"


def node_width(name: str) -> float:
    return max(text_width(name, NAME_SIZE) + 18, 40)


def node(centre: Floats, name: str, hidden: bool = False, in_loop: bool = False) -> list[Mark]:
    size = centre, node_width(name), NODE_HEIGHT
    if hidden:
        return [Box(*size, NODE_HEIGHT / 2, WHITE, GREY, (3, 2)), Label(centre, name, NAME_SIZE, GREY)]
    ring = [Box(centre, size[1] + 5, NODE_HEIGHT + 5, 7, WHITE, INK)] if in_loop else []
    return [*ring, Box(*size, 5, LOOP_FILL if in_loop else PALE, INK), Label(centre, name, NAME_SIZE)]


def colour_of(weight: float) -> str:
    return VERMILION if weight < 0 else BLUE


def line_width(standard_weight: float) -> float:
    """Beyond 1.25 standard deviations, a wider line would only hide others."""
    return 0.8 + 3.2 * min(abs(standard_weight), 1.25)


def edge(route: Floats, colour: str, width: float, verdict: str = "sure") -> list[Mark]:
    """An arrow; a bar for a negative edge, as biologists draw inhibition; no head if the direction is open."""
    dashes = DASHES.get(verdict, ())
    if verdict == "undirected":
        return [Curve(route, colour, width, dashes)]
    length, half = (2.5, 3.5 + width) if colour == VERMILION else (6 + 1.3 * width, 2.6 + 0.8 * width)
    shaft = _shortened(route, length + CLEARANCE)
    along = (route[-1] - shaft[-1]) / max(np.linalg.norm(route[-1] - shaft[-1]), 1e-9)
    across = half * np.array([-along[1], along[0]])
    base, tip = shaft[-1] - 0.3 * along, shaft[-1] + length * along
    front = [tip - across, tip + across] if colour == VERMILION else [tip]
    return [Curve(shaft, colour, width, dashes), Polygon(np.array([base + across, base - across, *front]), colour)]


def apart(route: Floats, colour: str, share: float = 0.5) -> list[Mark]:
    return [Box(_point_along(route, share), 8, 8, 4, WHITE, colour)]


def unknown(route: Floats) -> list[Mark]:
    return [Curve(route, FAINT, 0.8), *tag(route, "?", GREY)]


def tag(route: Floats, text: str, colour: str) -> list[Mark]:
    middle = _point_along(route, 0.5)
    return [Box(middle, text_width(text, SMALL_SIZE) + 5, 13, 4, WHITE), Label(middle, text, SMALL_SIZE, colour)]


def _samples(route: Floats) -> Floats:
    t = np.linspace(0, 1, 16)[:, None]
    basis = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([basis @ route[first : first + 4] for first in range(0, len(route) - 1, 3)])


def _point_along(route: Floats, share: float, further: float = 0) -> Floats:
    points = _samples(route)
    travelled = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1).cumsum()
    return np.array([np.interp(share * travelled[-1] + further, travelled, axis) for axis in points.T])


def _shortened(route: Floats, by: float) -> Floats:
    """The end moves back along the curve, and its control point with it."""
    shortened = route.copy()
    shortened[-2:] += _point_along(route, 1, -by) - route[-1]
    return shortened
