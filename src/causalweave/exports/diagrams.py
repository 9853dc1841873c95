"""Causal diagrams, in which hidden causes are nodes and open directions are marked: DOT, dagitty and Tetrad."""

import re
from typing import TYPE_CHECKING

from causalweave.exports.names import CONTROL, writable
from causalweave.result import Graph, Result

if TYPE_CHECKING:
    import networkx as nx

NOT_DOT = rf"\\|{CONTROL}"  # no quoted name can end in a backslash
NOT_DAGITTY = rf"{NOT_DOT}|^(?=(?:graph|node|constructor)$)."  # its parser refuses these three names
NOT_TETRAD = rf"[\s,;()\[\]]|{CONTROL}"


def causal_diagram(graph: Graph) -> "nx.DiGraph":
    """`to_networkx()` with each hidden cause as a node, as DoWhy and its kin need.

    Each node says whether it is `hidden`. Each edge says whether its direction is `arbitrary`: the data left it
    open, so anything that rests on it is an assumption.
    """
    diagram = graph.to_networkx()
    diagram.add_nodes_from(graph.adjacency.index, hidden=False)
    for confounder in graph.confounders if isinstance(graph, Result) else []:
        diagram.add_node(confounder.name, hidden=True)
        diagram.add_edges_from((row["cause"], row["effect"], row) for row in confounder.edges.to_dict("records"))
    for _, _, edge in diagram.edges(data=True):
        edge["arbitrary"] = edge.get("verdict") == "undirected"
    return diagram


def dot(graph: Graph) -> str:
    diagram = causal_diagram(graph)
    names = {name: _quoted(written) for name, written in writable(diagram, NOT_DOT).items()}
    lines = [
        f"{names[name]} [label={_label(name)}{', style=dashed' * hidden}];"
        for name, hidden in diagram.nodes(data="hidden")
    ]
    for cause, effect, edge in diagram.edges(data=True):
        # `weight` is Graphviz's own word, for how straight to draw an edge.
        attributes = {"label": f"{edge['weight']:.3g}", "coefficient": edge["weight"]}
        attributes |= {key: edge[key] for key in ("probability", "verdict") if key in edge}
        attributes |= {"dir": "none"} if edge["arbitrary"] else {}
        attributes |= {"style": "dashed"} if diagram.nodes[cause]["hidden"] else {}
        listing = ", ".join(f'{key}="{value}"' for key, value in attributes.items())
        lines.append(f"{names[cause]} -> {names[effect]} [{listing}];")
    return _block("digraph", lines)


def dagitty(graph: Graph) -> str:
    diagram = causal_diagram(graph)
    names = {name: _quoted(written) for name, written in writable(diagram, NOT_DAGITTY).items()}
    lines = [names[name] + " [latent]" * hidden for name, hidden in diagram.nodes(data="hidden")]
    edges = list(diagram.edges(data="arbitrary"))
    lines += [f"{names[cause]} {'--' if arbitrary else '->'} {names[effect]}" for cause, effect, arbitrary in edges]
    return _block("pdag" if any(arbitrary for *_, arbitrary in edges) else "dag", lines)


def tetrad(graph: Graph) -> str:
    diagram = causal_diagram(graph)
    names = writable(diagram, NOT_TETRAD)
    nodes = (f"({names[name]})" if hidden else names[name] for name, hidden in diagram.nodes(data="hidden"))
    edges = (
        f"{number}. {names[cause]} {'---' if arbitrary else '-->'} {names[effect]}\n"
        for number, (cause, effect, arbitrary) in enumerate(diagram.edges(data="arbitrary"), 1)
    )
    return f"Graph Nodes:\n{';'.join(nodes)}\n\nGraph Edges:\n{''.join(edges)}"


def _block(kind: str, lines: list[str]) -> str:
    return "\n  ".join([f"{kind} {{", *lines]) + "\n}\n"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', r"\"") + '"'


def _label(name: str) -> str:
    """In a label, Graphviz expands entities and backslash codes."""
    return _quoted(re.sub(CONTROL, " ", name.replace("&", "&amp;").replace("\\", r"\\").replace("\n", r"\n")))
