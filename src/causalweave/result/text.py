"""A result's parts as text for people, shared by the repr and the command line."""

import numpy as np
import pandas as pd

from causalweave.errors import listed
from causalweave.structure import components

PREVIEW_EDGES, BRIEF = 30, 3
APART = "*"


def headline(edges: pd.DataFrame, variables: int, data_sets: int, weights: str) -> str:
    rating = "unrated" if (edges["verdict"] == "unrated").any() else f"{(edges['verdict'] == 'sure').sum()} sure"
    return (
        f"{counted(len(edges), 'edge')} ({rating}) among {variables} variables, "
        f"from {counted(data_sets, 'data set')} with {weights} weights."
    )


def remarks(unknown_pairs: list[tuple[str, str]]) -> list[str]:
    if not unknown_pairs:
        return []
    return [
        f"These data cannot speak on {counted(len(unknown_pairs), 'pair')}, where no edge is not evidence of "
        f"none: {listed(unknown_pairs)}."
    ]


def on_differences(edges: pd.DataFrame, noise: pd.DataFrame) -> list[str]:
    """The clearest few. Declared targets are no news."""
    sentences, noise = [], noise[~noise["declared"].astype(bool)]
    if len(edges):
        shown = [f"{_printable(e['cause'])} -> {_printable(e['effect'])}" for e in edges[:BRIEF].to_dict("records")]
        sentences.append(f"Weights differ between data sets for {_some(shown, len(edges))}.")
    if len(noise):
        shown = [
            f"{_printable(row['variable'])} in {row['data_set']!r} ("
            + ("" if np.isnan(row["mean_shift"]) else f"mean {row['mean_shift']:+.1f} sd, ")
            + f"variance x{row['variance_ratio']:.2g})"
            for row in noise[:BRIEF].to_dict("records")
        ]
        sentences.append(f"Noise shifted, with no intervention declared, for {_some(shown, len(noise))}.")
    return sentences


def _some(shown: list[str], count: int) -> str:
    return ", ".join(shown) + (f" and {count - len(shown)} more in `differences`" if count > len(shown) else "")


def on_cycles(adjacency: pd.DataFrame, disjoint: bool) -> str:
    group = components(adjacency.to_numpy() != 0)
    loops = [tuple(adjacency.index[group == loop]) for loop in np.flatnonzero(np.bincount(group) > 1)]
    if not loops:
        return "No feedback loop was found."
    kind = "disjoint, as a unique answer needs" if disjoint else "not disjoint, so other graphs may fit as well"
    return f"Stable feedback runs through {listed(loops)}. The cycles are {kind}."


def on_equivalents(count: int) -> str:
    return f"`equivalents` lists {counted(count, 'other model')} that the data fit equally well."


def headings(ranges: bool = False) -> list[str]:
    """With `ranges`, the weights sum up those of several data sets."""
    numbers = ["median", "range"] if ranges else ["weight", "95% interval"]
    return ["cause", "", "effect", *numbers, "prob.", "link", "verdict"]


def cells(edges: pd.DataFrame) -> list[list[str]]:
    """One row of text an edge, under `headings`."""
    return [
        [
            _printable(edge["cause"]),
            "--" if edge["verdict"] == "undirected" else "->",
            _printable(edge["effect"]),
            f"{edge['weight']:.3g}",
            "" if np.isnan(edge["low"]) else f"[{edge['low']:.3g}, {edge['high']:.3g}]",
            "" if edge["verdict"] == "unrated" else f"{edge['probability']:.2f}",
            "" if edge["verdict"] == "unrated" else f"{edge['link_probability']:.2f}",
            edge["verdict"] + ("" if edge["measured_together"] else APART),
        ]
        for edge in edges.to_dict("records")
    ]


def footnotes(edges: pd.DataFrame) -> list[str]:
    return [] if edges["measured_together"].all() else [f"{APART} No data set measured both variables."]


def preview(edges: pd.DataFrame, ranges: bool = False) -> str:
    if edges.empty:
        return "No edges."
    shown = edges.head(PREVIEW_EDGES)
    table = pd.DataFrame(cells(shown), columns=headings(ranges)).to_string(index=False)
    rest = [f"... and {len(edges) - len(shown)} more in .edges"] if len(edges) > len(shown) else []
    return "\n".join([table, *rest, *footnotes(shown)])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _printable(name: str) -> str:
    """Line breaks and terminal escapes in a name are shown, not obeyed."""
    return name if name.isprintable() else repr(name)
