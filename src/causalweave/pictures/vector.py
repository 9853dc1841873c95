"""Marks as SVG."""

from html import escape

from causalweave.arrays import Floats
from causalweave.pictures.marks import WHITE, Box, Curve, Group, Mark, Polygon, Scene

PIXELS_PER_POINT = 4 / 3


def to_svg(scene: Scene) -> str:
    frame = f'x="{scene.left:.1f}" y="{scene.top:.1f}" width="{scene.width:.1f}" height="{scene.height:.1f}"'
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Causal graph" '
            f'viewBox="{scene.left:.1f} {scene.top:.1f} {scene.width:.1f} {scene.height:.1f}" '
            f'width="{scene.width * PIXELS_PER_POINT:.0f}" height="{scene.height * PIXELS_PER_POINT:.0f}" '
            'style="max-width:100%;height:auto" font-family="Helvetica, Arial, sans-serif">',
            f'<rect {frame} fill="{WHITE}"/>',
            *map(_group, scene.groups),
            "</svg>",
        ]
    )


def _group(group: Group) -> str:
    title = f"<title>{escape(group.title)}</title>" if group.title else ""
    facts = f'data-nodes="{" ".join(map(str, group.nodes))}" data-probability="{group.probability:.9f}"'
    return f'<g class="{group.kind}" {facts}>{title}{"".join(map(_mark, group.marks))}</g>'


def _mark(mark: Mark) -> str:
    if isinstance(mark, Curve):
        return (
            f'<path d="M{_points(mark.points[:1])}C{_points(mark.points[1:])}" fill="none" '
            f'stroke="{mark.colour}" stroke-width="{mark.width:.2f}"{_dashes(mark.dashes)}/>'
        )
    if isinstance(mark, Polygon):
        return f'<polygon points="{_points(mark.points)}" fill="{mark.colour}"/>'
    if isinstance(mark, Box):
        return (
            f'<rect x="{mark.centre[0] - mark.width / 2:.1f}" y="{mark.centre[1] - mark.height / 2:.1f}" '
            f'width="{mark.width:.1f}" height="{mark.height:.1f}" rx="{mark.radius}" fill="{mark.fill}" '
            f'stroke="{mark.outline}"{_dashes(mark.dashes)}/>'
        )
    x, y = mark.baseline
    anchor = "start" if mark.align == "left" else "middle"
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{mark.size}" fill="{mark.colour}" text-anchor="{anchor}">'
        f"{escape(mark.text)}</text>"
    )


def _points(points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def _dashes(dashes: tuple[float, ...]) -> str:
    return f' stroke-dasharray="{" ".join(map(str, dashes))}"' if dashes else ""
