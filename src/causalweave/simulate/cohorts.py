"""Cohorts whose graphs share a causal order and many edges, but not their weights."""

import math
from typing import Literal

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from causalweave.arrays import Floats, Ints
from causalweave.errors import InputError
from causalweave.simulate.simulation import Simulation, labelled

GRAPH_DRAWS = 100_000


def cohorts(
    variables: int = 32,
    data_sets: int = 8,
    rows: int = 20,
    *,
    links: int | None = None,
    share: float = 1 / 3,
    noise: Literal["gaussian", "uniform"] = "gaussian",
    noise_spread: tuple[float, float] = (0.0, 0.0),
    identifiable: int | None = None,
    random_units: bool = False,
    seed: int = 0,
) -> Simulation:
    """Data sets that each take a `share` of `links` ordered pairs, with weights from ±U(0.5, 2) drawn afresh.

    With p variables there are 0.75 p log2(p) links by default, and no variable has more than log2(p) children in
    one data set. Noise has variance 1, unless:

    noise_spread: the log standard deviation of noise levels between variables, and between data sets.
    identifiable: only so many data sets keep equal noise. In the rest, each standard deviation is between 1/2
        and 2, so that none of them can tell its own order.
    random_units: each variable is recorded in a unit between 1/1000 and 1000.
    """
    pairs = variables * (variables - 1) // 2
    links = min(round(0.75 * variables * math.log2(max(variables, 1))), pairs) if links is None else links
    if not (0 < links <= pairs and 0 < share <= 1 and data_sets > 0):
        raise InputError(
            f"Ask for two variables or more, a data set or more, 1 to {pairs} links and a share above 0, up to 1."
        )
    if noise not in ("gaussian", "uniform"):
        raise InputError(f"noise is {noise!r}. Choose gaussian or uniform.")
    # Streams of their own, so that an option changes nothing but what it names.
    graph_rng, level_rng, noise_rng, unit_rng = np.random.default_rng(seed).spawn(4)
    causes, effects = np.array(np.triu_indices(variables, 1))[:, graph_rng.choice(pairs, links, replace=False)]
    places = graph_rng.permutation(variables)
    names = [f"x{number}" for number in range(variables)]
    levels = _noise_levels(level_rng, (data_sets, variables), noise_spread, identifiable)
    units = 10 ** unit_rng.uniform(-3, 3, variables) if random_units else np.ones(variables)
    data, graphs = {}, {}
    for number, level in enumerate(levels, start=1):
        weights = np.zeros((variables, variables))
        kept = _kept_links(graph_rng, causes, variables, share)
        sizes = graph_rng.uniform(0.5, 2, len(kept))
        weights[causes[kept], effects[kept]] = sizes * graph_rng.choice([-1, 1], len(kept))
        shape = (rows, variables)
        terms = noise_rng.uniform(-(3**0.5), 3**0.5, shape) if noise == "uniform" else noise_rng.normal(size=shape)
        values = solve_triangular(-weights, (terms * level).T, trans="T", unit_diagonal=True).T
        data[f"cohort_{number}"] = pd.DataFrame(values[:, places] * units, columns=names)
        graphs[f"cohort_{number}"] = labelled(weights[np.ix_(places, places)] * units / units[:, None], names)
    return Simulation.of_separate(data, graphs, [names[place] for place in np.argsort(places)])


def _kept_links(rng: np.random.Generator, causes: Ints, variables: int, share: float) -> Ints:
    count = max(round(share * len(causes)), 1)
    if count == len(causes):
        return np.arange(count)
    most_children = max(math.ceil(math.log2(variables)), math.ceil(4 * count / variables))
    for _ in range(GRAPH_DRAWS):
        kept = rng.choice(len(causes), count, replace=False)
        if np.bincount(causes[kept]).max() <= most_children:
            return kept
    raise InputError(f"No graph keeps every variable to {most_children} children. Ask for a smaller share.")


def _noise_levels(
    rng: np.random.Generator, shape: tuple[int, int], spread: tuple[float, float], identifiable: int | None
) -> Floats:
    levels = np.exp(spread[0] * rng.normal(size=shape[1]) + spread[1] * rng.normal(size=shape))
    if identifiable is not None:
        levels[identifiable:] *= 2 ** rng.uniform(-1, 1, shape)[identifiable:]
    return levels
