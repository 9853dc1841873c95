"""What differs between data sets, given the listed graph: the weights of edges, and the noise of variables.

Either can be judged only in a data set that measured the variable and all its causes.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats, Ints
from causalweave.result.differences.edge_list import EdgeList
from causalweave.result.differences.noise import shifted_noise
from causalweave.result.differences.tables import EDGE_COLUMNS, NOISE_COLUMNS
from causalweave.result.differences.weights import differing_weights, edge_slopes
from causalweave.study import Study


@dataclass(frozen=True, eq=False)
class Differences:
    """Clearest first. A `p_value` allows for the number of tests, but not for having chosen the graph.

    Attributes:
        edges: The edges whose weights differ: `cause`, `effect`, the `lowest` and `highest` weight by regression,
            the data sets `lowest_in` and `highest_in`, and `p_value`.
        noise: The variables whose own noise shifted: `data_set`, `variable`, `mean_shift` in standard deviations
            of its usual noise, `variance_ratio`, whether it was `declared` a target, and `p_value`.
    """

    edges: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=EDGE_COLUMNS))
    noise: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=NOISE_COLUMNS))


def differences(study: Study, causes: Ints, effects: Ints, weights: Floats, plain: Bools) -> Differences:
    """`weights` is (data sets as given, edges), in standard units. `plain` is that of `Fitted`."""
    if len(study.data_sets) == 1:
        return Differences()
    size, order = study.problem.size, np.lexsort((causes, effects))
    graphs = [EdgeList(causes[order], effects[order], own[order], size).where(own[order] != 0) for own in weights]
    visible = study.panels & [
        graph.total(~panel[graph.causes]) == 0 for panel, graph in zip(study.panels, graphs, strict=True)
    ]
    tested = visible[:, effects] & study.panels[:, causes] & ~study.severed[:, effects] & plain[effects]
    fits = [
        edge_slopes(*own, causes, effects) for own in zip(study.samples, graphs, weights != 0, tested, strict=True)
    ]
    edges, differing = differing_weights(study, causes, effects, *np.swapaxes(fits, 0, 1))
    varying = [EdgeList(causes, effects, own, size).where(differing) for own in weights]
    return Differences(edges, shifted_noise(study, graphs, varying, visible))
