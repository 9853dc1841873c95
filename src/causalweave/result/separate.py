"""Each data set's own part of the common graph."""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import Edges, Separate
from causalweave.result.listing import probable, stable_part
from causalweave.result.medians import median
from causalweave.study import Study


def own_edges(separate: Separate, causes: Ints, effects: Ints, size: int) -> Edges:
    """Every data set's version of these edges: (data sets, edges), and 0 for an edge that is not in play."""
    place = np.full((size, size), -1)
    place[separate.causes, separate.effects] = range(len(separate.causes))
    return Edges(
        *(np.pad(part, ((0, 0), (0, 1)))[:, place[causes, effects]] for part in vars(separate.edges).values())
    )


def own_links(separate: Separate, causes: Ints, effects: Ints, probabilities: Floats, links: Floats) -> Floats:
    """Every data set's link probabilities, with loops as frequent as in the common graph."""
    forward = own_edges(separate, causes, effects, len(links)).probabilities
    backward = own_edges(separate, effects, causes, len(links)).probabilities
    there, back = probabilities[causes, effects], probabilities[effects, causes]
    rarer = np.minimum(there, back)
    in_loops = np.divide(there + back - links[causes, effects], rarer, out=np.zeros(len(rarer)), where=rarer > 0)
    return np.minimum(forward + backward - np.minimum(forward, backward) * in_loops.clip(0, 1), 1)


def held_edges(own: Edges, links: Floats, causes: Ints, effects: Ints, study: Study) -> Bools:
    """Which of the listed edges each data set has. They keep the common direction, and so the common order."""
    size, required = study.problem.size, study.problem.constraints.required
    held = (probable(links) & (own.probabilities > 0) | required[causes, effects]) & ~study.severed[:, effects]
    if not study.problem.cycles:
        return held
    two_way = np.isin(causes * size + effects, effects * size + causes)
    held &= ~two_way | probable(own.probabilities) | required[causes, effects]
    return np.array([stable_part(causes, effects, weights, required) for weights in np.where(held, own.weights, 0)])


def overall(common: Edges, own: Edges, held: Bools) -> Edges:
    """The median and range of each weight over the data sets that have the edge; if none does, as estimated."""
    somewhere = held.any(axis=0)
    return Edges(
        common.probabilities,
        np.where(somewhere, median(own.weights, held), common.weights),
        np.where(somewhere, own.weights.min(axis=0, where=held, initial=np.inf), common.low),
        np.where(somewhere, own.weights.max(axis=0, where=held, initial=-np.inf), common.high),
    )
