"""A result's parts as text for people, shared by the repr and the command line."""

import pandas as pd

from causalweave.errors import listed

PREVIEW_EDGES = 30
HEADINGS = ["cause", "", "effect", "weight", "95% interval", "prob.", "link", "verdict"]
APART = "*"


def headline(edges: pd.DataFrame, variables: int, data_sets: int, weights: str) -> str:
    sure = (edges["verdict"] == "sure").sum()
    return (
        f"{_count(len(edges), 'edge')} ({sure} sure) among {variables} variables, "
        f"from {_count(data_sets, 'data set')} with {weights} weights."
    )


def remarks(unknown_pairs: list[tuple[str, str]]) -> list[str]:
    if not unknown_pairs:
        return []
    return [
        f"These data cannot speak on {_count(len(unknown_pairs), 'pair')}, where no edge is not evidence of "
        f"none: {listed(unknown_pairs)}."
    ]


def cells(edges: pd.DataFrame) -> list[list[str]]:
    """One row of text an edge, under `HEADINGS`."""
    return [
        [
            _printable(edge["cause"]),
            "--" if edge["verdict"] == "undirected" else "->",
            _printable(edge["effect"]),
            f"{edge['weight']:.3g}",
            f"[{edge['low']:.3g}, {edge['high']:.3g}]",
            f"{edge['probability']:.2f}",
            f"{edge['link_probability']:.2f}",
            edge["verdict"] + ("" if edge["measured_together"] else APART),
        ]
        for edge in edges.to_dict("records")
    ]


def footnotes(edges: pd.DataFrame) -> list[str]:
    return [] if edges["measured_together"].all() else [f"{APART} No data set measured both variables."]


def preview(edges: pd.DataFrame) -> str:
    if edges.empty:
        return "No edges."
    shown = edges.head(PREVIEW_EDGES)
    table = pd.DataFrame(cells(shown), columns=HEADINGS).to_string(index=False)
    rest = [f"... and {len(edges) - len(shown)} more in .edges"] if len(edges) > len(shown) else []
    return "\n".join([table, *rest, *footnotes(shown)])


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _printable(name: str) -> str:
    """Line breaks and terminal escapes in a name are shown, not obeyed."""
    return name if name.isprintable() else repr(name)
