"""The variables that a chain works on, with all the others summarised exactly.

While the other variables' equations stay fixed, the likelihood of the window's equations needs only matrices
of the window's size. So a move costs the same whether the graph has ten variables or a hundred.
"""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.lanes import grouped
from causalweave.inference.vectors import LANES
from causalweave.marginal.data import Data
from causalweave.marginal.priors import Priors


class Window(NamedTuple):
    """`k` free variables, then their other parents: `f` variables in all, in `M` data sets that form `G` groups.

    A row's *message* holds, for each of the f variables, its value if it was measured, and otherwise the
    linear term that the equations outside the window add to its log density.

    Parameters are arrays (M + 1, f + 1, k): each data set's deviations and then the shared values, of the
    weight of each cause and then the log noise variance, for each effect.
    """

    rows: Floats  # (G, LANES)
    hidden: Floats  # (G, f, LANES): 1 or 0
    obeys: Floats  # (G, k, LANES): 0 where a variable is cut off from its causes, else 1
    moments: Floats  # (G, f, f, LANES): second moments of the messages
    precision_given: Floats  # (G, f, f, LANES): what the outside says of the hidden variables, given a row
    precision_alone: Floats  # (G, f, f, LANES): what it says of all f, given nothing
    separate: bool  # whether weights may deviate
    centre: Floats  # prior mean of the parameters
    variance: Floats  # and their prior variance
    strength: Floats  # the typical size of weights


class Shapes(NamedTuple):
    """A window's rows that are kept for the shape statistics."""

    messages: Floats  # (f, rows), float32, one data set after another
    starts: Ints  # (G * LANES + 1,)
    longest: int
    moments: Floats  # (G, f, f, LANES): second moments of these rows alone
    rows: Floats  # (G, LANES): how many rows the statistics count as
    variance: Floats  # (odd and even, between data sets and shared): the prior; zeros if the noise is Gaussian


def whole_window(data: Data, priors: Priors, centre: Floats, variance: Floats) -> Window:
    """The window on all the variables: nothing is outside, and a message is the row itself."""
    moments = grouped(data.covariances)
    nothing = np.zeros_like(moments)
    return Window(
        rows=grouped(data.rows),
        hidden=grouped(data.hidden),
        obeys=grouped(data.obeys),
        moments=moments,
        precision_given=nothing,
        precision_alone=nothing,
        separate=bool(priors.spread_variance),
        centre=centre,
        variance=variance,
        strength=priors.strength,
    )


def whole_shapes(data: Data, priors: Priors) -> Shapes:
    starts = data.value_starts
    return Shapes(
        messages=data.values,
        starts=np.append(starts, [starts[-1]] * (-len(data.rows) % LANES)).astype(int),
        longest=int(np.diff(starts).max()),
        moments=grouped(data.value_covariances),
        rows=grouped(data.shape_rows * priors.shape_weight),
        variance=priors.shape_variance,
    )
