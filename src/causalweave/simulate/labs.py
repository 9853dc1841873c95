"""Labs that measured different, overlapping variables of one linear system."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from causalweave.arrays import Bools, Floats
from causalweave.errors import InputError
from causalweave.simulate.noise import STRONG_FAMILIES, family_noise, paper_noise
from causalweave.simulate.simulation import Simulation, labelled

PANEL_DRAWS = 100_000


def overlapping(
    variables: int = 6,
    measured: int = 4,
    *,
    data_sets: int = 3,
    rows: int = 1000,
    noise: Literal["paper", "strong", "gaussian"] = "paper",
    seed: int = 0,
) -> Simulation:
    """Data sets that each hold `measured` of the `variables`, and share one set of weights.

    The graph is a random DAG of expected degree 2 with weights from ±U(0.3, 0.8). Noise is drawn afresh for
    each variable and data set; `strong` noise keeps one family for each variable.
    """
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, variables)
    panels = random_panels(rng, variables, measured, data_sets)
    families = rng.choice(STRONG_FAMILIES if noise == "strong" else [noise], variables)
    names = [f"x{number}" for number in range(variables)]
    mixing = np.linalg.inv(np.eye(variables) - weights)
    data = {}
    for number, panel in enumerate(panels, start=1):
        terms = [paper_noise(rng, rows) if f == "paper" else family_noise(rng, rows, f) for f in families]
        data[f"lab_{number}"] = pd.DataFrame(np.column_stack(terms) @ mixing, columns=names).loc[:, panel]
    return Simulation(data, labelled(weights, names))


def random_weights(rng: np.random.Generator, variables: int) -> Floats:
    """A DAG in a random order with at least one edge, so that F1 is defined."""
    shape = (variables, variables)
    edges = np.zeros(shape, bool)
    while not edges.any():
        edges = np.triu(rng.random(shape) < 2 / (variables - 1), 1)
    order = rng.permutation(variables)
    return (edges * rng.uniform(0.3, 0.8, shape) * rng.choice([-1, 1], shape))[np.ix_(order, order)]


def random_panels(rng: np.random.Generator, variables: int, measured: int, data_sets: int) -> Bools:
    """Panels that cover every variable, connected by overlaps of two (of one, where two is impossible)."""
    overlap = 2 if measured + (data_sets - 1) * (measured - 2) >= variables else 1
    first = np.tile(np.arange(variables) < measured, (data_sets, 1))
    for _ in range(PANEL_DRAWS):
        panels = rng.permuted(first, axis=1)
        if panels.any(axis=0).all() and connected_components(panels.astype(int) @ panels.T >= overlap)[0] == 1:
            return panels
    raise InputError(
        f"{data_sets} random data sets of {measured} variables do not cover {variables} variables and overlap. "
        "Ask for more data sets, or more measured variables in each."
    )
