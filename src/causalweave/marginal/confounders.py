"""A hidden cause has no name and no sign, so chains must agree on both before they are averaged."""

import numpy as np

from causalweave.arrays import Bools, Floats


def align(graph: Bools, parameters: Floats, reference: Floats, measured: int) -> None:
    """Reorder and flip the hidden causes in place, to match the weights in `reference`."""
    likeness = (
        reference[measured:, :measured] @ (parameters[-1, measured:-1, :measured] * graph[measured:, :measured]).T
    )
    left, order = np.abs(likeness), np.arange(len(graph))
    # Where nothing is alike, used ones come first.
    left += 1e-9 * graph[measured:].any(axis=1)
    signs = np.ones(len(likeness))
    for _ in likeness:
        place, hidden = np.unravel_index(left.argmax(), left.shape)
        order[measured + place], signs[place] = measured + hidden, -1.0 if likeness[place, hidden] < 0 else 1.0
        left[place], left[:, hidden] = -1.0, -1.0
    graph[:] = graph[order]
    parameters[:] = parameters[:, np.append(order, -1)[:, None], order]
    parameters[:, measured:-1] *= signs[:, None]
