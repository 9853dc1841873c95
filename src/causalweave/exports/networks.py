"""GraphML and GML: the variables as nodes, and each row of `edges` as one directed edge."""

import json
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import pandas as pd

from causalweave.exports.names import CONTROL, writable
from causalweave.result import Graph

NOT_XML = rf"(?![\t\n]){CONTROL}"
GRAPHML_TYPES = {"f": "double", "b": "boolean"}


def graphml(graph: Graph) -> bytes:
    """Not networkx's writer, whose `True` and `nan` are not the schema's `true` and `NaN`."""
    names = writable(graph.adjacency.index, NOT_XML)
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for column, dtype in zip(graph.edges.columns, graph.edges.dtypes, strict=True):
        kind = GRAPHML_TYPES.get(dtype.kind, "string")
        SubElement(root, "key", {"id": column, "for": "edge", "attr.name": column, "attr.type": kind})
    body = SubElement(root, "graph", edgedefault="directed")
    for name in names.values():
        SubElement(body, "node", id=name)
    for row in graph.edges.to_dict("records"):
        row |= {"cause": names[row["cause"]], "effect": names[row["effect"]]}
        edge = SubElement(body, "edge", source=row["cause"], target=row["effect"])
        for key, value in row.items():
            SubElement(edge, "data", key=str(key)).text = _schema_text(value)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"


def gml(graph: Graph) -> str:
    import networkx as nx

    network = graph.to_networkx()
    for _, _, attributes in network.edges(data=True):
        for key in [key for key, value in attributes.items() if pd.isna(value)]:
            del attributes[key]  # GML has no NaN
    return "\n".join(nx.generate_gml(network)) + "\n"


def _schema_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
