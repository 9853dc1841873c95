"""The finding in plain words."""

from typing import Any

from causalweave.pictures import content
from causalweave.result import Result, text
from causalweave.result.text import counted

HIGHLIGHTS = 5


def headline(result: Result) -> str:
    links = counted(len(result.edges), "causal link") if len(result.edges) else "No probable causal link"
    return f"{links} among {len(result.order):,} variables"


def highlights(result: Result) -> list[dict[Any, Any]]:
    """The strongest of the sure edges, or failing those the most probable, each with the words for a sentence."""
    edges = result.edges[result.edges["verdict"] != "assumed"]
    strength = content.standardised(result, edges)["weight"].abs()
    sure = edges["verdict"] == "sure"
    ranked = edges.assign(rank=strength.where(sure, -1)).sort_values("rank", ascending=False, kind="stable")
    return [edge | _wording(edge, result.weights) for edge in ranked.head(HIGHLIGHTS).to_dict("records")]


def remarks(result: Result) -> list[str]:
    counts = result.edges["verdict"].value_counts()
    meanings = {
        "sure": "sure (at least 90% probable)",
        "likely": "likely",
        "undirected": "of open direction",
        "assumed": "assumed from prior knowledge",
        "unrated": "not rated for certainty",
    }
    tally = [
        f"{counts[verdict]:,} {'is' if counts[verdict] == 1 else 'are'} {meaning}"
        for verdict, meaning in meanings.items()
        if verdict in counts
    ]
    if len(tally) > 1:
        sentences = [f"Of these, {_joined(tally)}."]
    elif tally:
        sentences = [f"{'It is' if len(result.edges) == 1 else 'All are'} {meanings[counts.index[0]]}."]
    else:
        sentences = ["No link is more likely than not."]
    if apart := int((~result.edges["measured_together"]).sum()):
        sentences.append(f"For {counted(apart, 'link')}, no data set measured both variables.")
    if result.weights == "separate":
        sentences.append("Each data set has its own weights.")
    sentences += [f"Something that was not measured acts on {_joined(c.children)}." for c in result.confounders]
    if result.cycles:
        sentences.append(text.on_cycles(result.adjacency, result.disjoint_cycles))
    if result.unknown_pairs:
        sentences.append(f"On {counted(len(result.unknown_pairs), 'pair')} of variables, these data cannot speak.")
    return sentences


def _wording(edge: dict[Any, Any], weights: str) -> dict[str, str]:
    if edge["verdict"] == "undirected":
        return {"verb": "is linked with", "rest": ", in a direction that is still open"}
    hedge = "probably " * (edge["verdict"] == "likely")
    if weights == "separate" and edge["low"] < 0 < edge["high"]:
        return {"verb": f"{hedge}raises", "rest": " in some data sets, and lowers it in others"}
    return {"verb": hedge + ("lowers" if edge["weight"] < 0 else "raises"), "rest": ""}


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
