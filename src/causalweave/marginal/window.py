"""The variables that a chain works on, with all the others summarised exactly.

While the other variables' equations stay fixed, the likelihood of the window's equations needs only matrices
of the window's size. So a move costs the same whether the graph has ten variables or a hundred.
"""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.linalg import padded
from causalweave.marginal.data import Data
from causalweave.marginal.priors import Priors


class Window(NamedTuple):
    """`k` free variables, then their other parents: `f` variables in all, in `M` data sets.

    A row's *message* holds, for each of the f variables, its value if it was measured, and otherwise the
    linear term that the equations outside the window add to its log density.

    Parameters are arrays (M + 1, f + 1, k): each data set's deviations and then the shared values, of the
    weight of each cause and then the log noise variance, for each effect.
    """

    rows: Floats  # (M,)
    hidden: Bools  # (M, f)
    obeys: Floats  # (M, k): 0 where a variable is cut off from its causes, else 1
    moments: Floats  # (M, f, f padded): second moments of the messages
    precision_given: Floats  # (M, f, f padded): what the outside says of the hidden variables, given a row
    precision_alone: Floats  # (M, f, f padded): what it says of all f, given nothing
    separate: bool  # whether weights may deviate
    centre: Floats  # prior mean of the parameters
    variance: Floats  # and their prior variance
    strength: Floats  # the typical size of weights
    messages: Floats  # (f, rows kept for the shape statistics), float32, one data set after another
    message_starts: Ints  # (M + 1,)
    message_moments: Floats  # (M, f, f padded): second moments of those rows alone
    shape_rows: Floats  # (M,): how many rows the shape statistics count as
    shape_variance: Floats  # (odd and even, between data sets and shared)


def whole_window(data: Data, priors: Priors, centre: Floats, variance: Floats) -> Window:
    """The window on all the variables: nothing is outside, and a message is the row itself."""
    nothing = _pad(np.zeros_like(data.covariances))
    return Window(
        rows=data.rows,
        hidden=data.hidden,
        obeys=data.obeys,
        moments=_pad(data.covariances),
        precision_given=nothing,
        precision_alone=nothing,
        separate=bool(priors.spread_variance),
        centre=centre,
        variance=variance,
        strength=priors.strength,
        messages=data.values,
        message_starts=data.value_starts,
        message_moments=_pad(data.value_covariances),
        shape_rows=data.shape_rows * priors.shape_weight,
        shape_variance=priors.shape_variance,
    )


def _pad(matrices: Floats) -> Floats:
    result = np.zeros((*matrices.shape[:-1], padded(matrices.shape[-1])))
    result[..., : matrices.shape[-1]] = matrices
    return result
