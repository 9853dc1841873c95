"""The prior on graphs. It depends on the number of edges alone, and learns their density from that number."""

from functools import cache

import numpy as np

from causalweave.arrays import Floats

# The guess of one parent for each variable counts as this many edges seen.
GUESS_WEIGHT = 3.0


@cache
def log_prior_by_edges(size: int) -> Floats:
    """The log prior of one graph with 0, 1, 2, ... edges: beta-binomial over the ordered pairs."""
    pairs = size * (size - 1)
    density = min(1 / (size - 1), 0.25)
    edges = np.arange(pairs)
    odds = (GUESS_WEIGHT + edges) / (GUESS_WEIGHT * (1 / density - 1) + pairs - 1 - edges)
    return np.append(0.0, np.cumsum(np.log(odds)))
