"""Chains mend each other. In a large graph each is stuck in a few places, and rarely in the same ones."""

from dataclasses import replace

import numpy as np

from causalweave.arrays import Ints
from causalweave.factored.bits import edge_count, is_own_ancestor, unpacked
from causalweave.factored.chain import Chain
from causalweave.factored.data import Data
from causalweave.factored.priors import Priors
from causalweave.factored.regression import Fit
from causalweave.factored.score import survey
from causalweave.inference.graph_prior import log_prior_by_edges

# A smaller gain could be the luck of a draw, and taking it would hide a real doubt.
CLEARLY_BETTER = 8.0


def recombined(data: Data, priors: Priors, chains: list[Chain]) -> list[Chain]:
    """Each chain, with every part of the others' graphs that is clearly better than its own."""
    size, fit = len(data.response), Fit.blank(data)
    edge_prior, edges = log_prior_by_edges(size), edge_count(chains[0].graph)
    scores = [
        survey(data, priors, fit, np.arange(size), chain.graph).evidence
        + (edge_prior[edges + 1] - edge_prior[edges]) * edge_count(chain.graph[:, None])
        for chain in chains
    ]
    mended, room = [], np.empty((2, chains[0].graph.shape[1]), int)
    for chain, own in zip(chains, scores, strict=True):
        graph = chain.graph
        for donor, other in zip(chains, scores, strict=True):
            if np.maximum(other - own, 0).sum() <= CLEARLY_BETTER:
                continue
            parts = _parts(graph, donor.graph)
            for part in np.flatnonzero(np.bincount(parts, other - own) > CLEARLY_BETTER):
                taken = parts == part
                trial = np.where(taken[:, None], donor.graph, graph)
                if not any(is_own_ancestor(trial, variable, room) for variable in np.flatnonzero(taken).tolist()):
                    graph, own = trial, np.where(taken, other, own)
        mended.append(replace(chain, trail=graph[None], quiet=chain.quiet * (graph == chain.graph).all(axis=1)))
    return mended


def _parts(graph: Ints, other: Ints) -> Ints:
    """Labels that join two variables wherever the graphs disagree on which is the other's parent."""
    causes, effects = np.nonzero(unpacked(graph) & unpacked(other).T)
    labels = np.arange(len(graph))
    while (labels[causes] != labels[effects]).any():
        np.minimum.at(labels, causes, labels[effects])
        np.minimum.at(labels, effects, labels[causes])
    return labels
