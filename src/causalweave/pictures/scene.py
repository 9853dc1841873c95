"""A graph as marks, ready for any way of drawing them."""

from typing import Any

import numpy as np
import pandas as pd

from causalweave.arrays import Floats
from causalweave.pictures import content, symbols
from causalweave.pictures.layout import MOST_LAYERED, arc, lay_out
from causalweave.pictures.legend import legend
from causalweave.pictures.marks import GREY, Box, Curve, Group, Label, Mark, Scene, printable, text_width
from causalweave.result import Graph, Result
from causalweave.structure import in_loops

MOST_EDGES = 1000
MOST_TAGGED = 16  # edges that can each carry their weight as a number
MOST_UNKNOWN = 6
MOST_CANDIDATES = 200
MARGIN = 14


def graph_scene(graph: Graph, with_candidates: bool = False) -> Scene:
    """Candidates are the links too improbable to be listed. They move no node, so picture and page agree."""
    hidden = content.hidden_edges(graph)
    table = pd.concat([graph.edges.head(MOST_EDGES), *hidden])
    edges = table.assign(standard=content.standardised(graph, table)["weight"].to_numpy()).to_dict("records")
    hidden_names = [part["cause"].iloc[0] for part in hidden]
    names = [*sorted(graph.adjacency.index), *hidden_names]  # sorted, so that the columns' order moves nothing
    place = {name: number for number, name in enumerate(names)}
    widths = np.array([symbols.node_width(printable(name)) for name in names])
    lines = [(place[edge["cause"]], place[edge["effect"]]) for edge in edges]
    open_pairs = [(place[one], place[other]) for one, other in _open_pairs(graph)]
    drawn_open = open_pairs if len(open_pairs) <= MOST_UNKNOWN else []
    tagged = len(edges) <= MOST_TAGGED
    layout = lay_out(widths, lines + drawn_open, roomy=tagged)
    in_loop = set(graph.adjacency.index[in_loops(graph.adjacency.to_numpy() != 0)])

    groups = []
    if with_candidates and isinstance(graph, Result):
        for one, other, probability in content.candidates(graph, MOST_CANDIDATES):
            line = place[one], place[other]
            title = printable(f"{one} — {other}: not listed, link probability {probability:.2f}")
            curve = Curve(arc(layout.centres, widths, line), GREY, 1, (1, 2.5))
            groups.append(Group("candidate", [curve], title, line, probability))
    for line, route in zip(drawn_open, layout.routes[len(lines) :], strict=True):
        title = printable(f"{names[line[0]]} — {names[line[1]]}: these data cannot tell")
        groups.append(Group("unknown", symbols.unknown(route), title, line))
    for edge, line, route in reversed(list(zip(edges, lines, layout.routes, strict=False))):
        groups.append(Group("edge", _edge(edge, route, len(edges)), _title(edge), line, edge["link_probability"]))
    for number, (name, centre) in enumerate(zip(names, layout.centres, strict=True)):
        marks = symbols.node(centre, printable(name), name in hidden_names, name in in_loop)
        groups.append(Group("node", marks, printable(name), (number,)))

    shown = {
        "apart": not table["measured_together"].all(),
        "unknown": drawn_open,
        "hidden": hidden,
        "loop": in_loop,
    }
    used = {key for key, present in shown.items() if present} | set(table["verdict"])
    used |= {"negative" if weight < 0 else "positive" for weight in table["weight"]}
    low, high = _bounds([group for group in groups if group.kind != "candidate"])
    captions = _captions(graph, tagged, len(open_pairs) - len(drawn_open))
    key = legend(used, captions, np.array([low[0], high[1] + 30]), high[0] - low[0])
    return _framed([*groups, Group("legend", key)])


def _open_pairs(graph: Graph) -> list[tuple[str, str]]:
    """Pairs without an edge on which the data cannot speak."""
    if not isinstance(graph, Result):
        return []
    linked = set(map(frozenset, zip(graph.edges["cause"], graph.edges["effect"], strict=True)))
    return [pair for pair in graph.unknown_pairs if frozenset(pair) not in linked]


def _edge(edge: dict[Any, Any], route: Floats, among: int) -> list[Mark]:
    tagged = among <= MOST_TAGGED
    width = symbols.line_width(edge["standard"]) * (0.5 if among > MOST_LAYERED else 1)
    colour = symbols.colour_of(edge["weight"])
    marks = symbols.edge(route, colour, width, edge["verdict"])
    if not edge["measured_together"]:
        marks += symbols.apart(route, colour, 0.2 if tagged else 0.5)
    if tagged:
        marks += symbols.tag(route, f"{edge['weight']:+.2g}".replace("-", "\N{MINUS SIGN}"), colour)
    return marks


def _title(edge: dict[Any, Any]) -> str:
    rating = "" if edge["verdict"] == "unrated" else f", probability {edge['probability']:.2f}"
    name = content.edge_name(edge["cause"], edge["effect"], edge["verdict"])
    return printable(f"{name}: weight {edge['weight']:.3g}{rating} ({edge['verdict']})")


def _captions(graph: Graph, tagged: bool, undrawn_pairs: int) -> list[str]:
    captions = ["Width: weight in standard deviations." + " Number: weight in the data's own units." * tagged]
    if graph.edges.empty:
        captions = ["No edge between these variables is more likely than not."]
    elif isinstance(graph, Result) and graph.weights == "separate":
        captions.append("Each weight is the median over the data sets that have the edge, whose signs may differ.")
    if isinstance(graph, Result) and graph.confounders:
        captions.append("Turning all of a hidden cause's signs round would fit as well.")
    if len(graph.edges) > MOST_EDGES:
        captions.append(f"Only the {MOST_EDGES:,} most probable of {len(graph.edges):,} edges are drawn.")
    if undrawn_pairs:
        captions.append(
            f"On {undrawn_pairs:,} pairs without a line, the data cannot tell whether there is an edge."
        )
    return captions


def _bounds(groups: list[Group]) -> tuple[Floats, Floats]:
    points = np.vstack([_extent(mark) for group in groups for mark in group.marks])
    return points.min(axis=0), points.max(axis=0)


def _extent(mark: Mark) -> Floats:
    if isinstance(mark, Box):
        return mark.centre + np.outer([-0.5, 0.5], [mark.width, mark.height])
    if isinstance(mark, Label):
        sides = [0, 1] if mark.align == "left" else [-0.5, 0.5]
        return mark.at + np.outer(sides, [text_width(mark.text, mark.size), 0])
    return mark.points


def _framed(groups: list[Group]) -> Scene:
    low, high = _bounds(groups)
    (left, top), (width, height) = low - MARGIN, high - low + 2 * MARGIN
    return Scene(left, top, width, height, groups)
