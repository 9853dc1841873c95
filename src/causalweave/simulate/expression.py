"""Gene expression at the steady state of Hill equations."""

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats
from causalweave.errors import InputError
from causalweave.simulate.simulation import Simulation, labelled

DECAY, NOISE = 0.8, 0.2
WEAKEST, STRONGEST = 0.5, 10.0


def expression(
    network: pd.DataFrame,
    data_sets: int = 10,
    rows: int = 100,
    *,
    hill: float = 2.0,
    changes: int = 10,
    seed: int = 0,
) -> Simulation:
    """Expression on an acyclic `network`, a table with the columns `cause` and `effect`.

    A gene that nothing regulates is produced at a rate from U(0.5, 10), drawn for each row. Otherwise the rate
    is the sum over regulators of |k| h for activators and |k| (1 - h) for repressors, where h is the Hill
    function of the regulator with exponent `hill`, half way at the regulator's mean. Each link keeps one k, from
    ±U(0.5, 10), which stands as its weight. Each data set adds `changes` edges that respect the order, and
    drops as many.
    """
    import networkx as nx

    graph = nx.DiGraph(zip(network["cause"].map(str), network["effect"].map(str), strict=True))
    if not nx.is_directed_acyclic_graph(graph):
        raise InputError(f"The network has a cycle: {nx.find_cycle(graph)}. Remove one of these edges.")
    rng = np.random.default_rng(seed)
    order = list(nx.topological_sort(graph))
    edges = nx.to_numpy_array(graph, order).astype(bool)
    strengths = rng.uniform(WEAKEST, STRONGEST, edges.shape) * rng.choice([-1, 1], edges.shape)
    names = sorted(order)
    data, graphs = {}, {}
    for number in range(1, data_sets + 1):
        weights = strengths * _changed(rng, edges, changes)
        data[f"cells_{number}"] = pd.DataFrame(_steady_state(rng, weights, rows, hill), columns=order)[names]
        graphs[f"cells_{number}"] = labelled(weights, order).loc[names, names]
    return Simulation.of_separate(data, graphs, order)


def _changed(rng: np.random.Generator, edges: Bools, changes: int) -> Bools:
    changed = edges.copy()
    for choices in (np.flatnonzero(edges), np.flatnonzero(np.triu(~edges, 1))):
        changed.flat[rng.choice(choices, min(changes, len(choices)), replace=False)] ^= True
    return changed


def _steady_state(rng: np.random.Generator, weights: Floats, rows: int, hill: float) -> Floats:
    values, response = np.zeros((2, rows, len(weights)))
    for gene, strengths in enumerate(weights.T):
        if strengths.any():
            production = response @ strengths.clip(0) + (1 - response) @ (-strengths).clip(0)
        else:
            production = rng.uniform(WEAKEST, STRONGEST, rows)
        level = rng.normal(production / DECAY, NOISE * np.sqrt(production / (2 * DECAY))).clip(0)
        values[:, gene] = level
        response[:, gene] = level**hill / (level.mean() ** hill + level**hill)
    return values
