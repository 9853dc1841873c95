import numpy as np
import pandas as pd
import pytest

from causalweave.estimate import Edges, Estimate, Separate
from causalweave.result import label
from causalweave.study import assemble

NAMES = ["p44/42", 'say "x"', "<i>IL-6</i>", "=1+1", "Größe $m^2$", "007", "</script>"]


def edges_of(probabilities, weights):
    return Edges(probabilities, weights, weights - 0.1, weights + 0.1)


def build(names, edges, units=1.0, unknown=(), hidden=(), own=None, panels=None, rated=True, **model):
    """A result without a fit. `edges` maps pairs of places in `names` to a probability and a standard weight."""
    rng, size = np.random.default_rng(0), len(names)
    frame = pd.DataFrame(rng.normal(size=(60, size)), columns=names) * units
    panels = panels or {"first": slice(None), "_<b>$second$": slice(None)}
    frames = {name: frame.iloc[30 * k : 30 * k + 30, panel] for k, (name, panel) in enumerate(panels.items())}
    study = assemble(frames, **model)
    at = pd.Index(study.variables).get_indexer(names)
    probabilities, weights, open_pairs = np.zeros((3, size, size))
    for (cause, effect), numbers in edges.items():
        probabilities[at[cause], at[effect]], weights[at[cause], at[effect]] = numbers
    for one, other in unknown:
        open_pairs[at[one], at[other]] = open_pairs[at[other], at[one]] = 1
    children = np.isin(range(size), at[list(hidden)])[None] * 1.0
    pairs, separate = np.nonzero(probabilities), None
    if own is not None:
        factors = np.array(own)[np.argsort(study.sample_places)]
        separate = Separate(
            *pairs, edges_of(np.tile(probabilities[pairs], (2, 1)), np.outer(factors, weights[pairs]))
        )
    parts = {"rated": rated, "separate": separate, "hidden": edges_of(children, children / 2)}
    return label(study, Estimate(edges_of(probabilities, weights), open_pairs > 0, True, False, **parts))


@pytest.fixture
def made():
    return build


@pytest.fixture
def names():
    return NAMES


@pytest.fixture
def awkward():
    """Awkward names, with every verdict, a hidden cause, an improbable link and a pair never measured together."""
    edges = {(0, 1): (1, 0.9), (1, 2): (0.95, -0.3), (2, 3): (0.7, 0.5), (3, 4): (0.45, 0.2), (4, 3): (0.4, 0.2)}
    edges |= {(0, 6): (0.97, -0.6), (1, 5): (0.2, 0.1)}
    panels = {"first": slice(6), "_<b>$second$": slice(1, 7)}

    def make(**options):
        return build(NAMES, edges, unknown=[(5, 6)], hidden=[4, 5], panels=panels, **options)

    return make
