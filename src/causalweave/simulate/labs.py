"""Labs that measured different, overlapping variables of one linear system."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from causalweave.arrays import Bools, Floats
from causalweave.errors import InputError
from causalweave.simulate.flaws import FLAWS, Flaw, flawed_values
from causalweave.simulate.noise import STRONG_FAMILIES, family_noise, paper_noise
from causalweave.simulate.simulation import Simulation, labelled

PANEL_DRAWS = 100_000
Noise = Literal["paper", "strong", "gaussian"]


@dataclass(frozen=True)
class _System:
    weights: Floats  # hidden causes last
    names: list[str]
    families: list[str]
    levels: Floats | float
    rows: int
    flaw: Flaw | None
    weight_spread: float

    def sample(self, rng: np.random.Generator) -> pd.DataFrame:
        terms = [
            paper_noise(rng, self.rows) if f == "paper" else family_noise(rng, self.rows, f) for f in self.families
        ]
        factors = (
            rng.uniform(1 - self.weight_spread, 1 + self.weight_spread, self.weights.shape)
            if self.weight_spread
            else 1.0
        )
        values = flawed_values(rng, np.column_stack(terms) * self.levels, self.weights * factors, self.flaw)
        return pd.DataFrame(values[:, : len(self.names)], columns=self.names)

    def labs(self, rng: np.random.Generator, panels: Bools) -> dict[str, pd.DataFrame]:
        return {f"lab_{number}": self.sample(rng).loc[:, panel] for number, panel in enumerate(panels, start=1)}


@dataclass(frozen=True)
class LabSimulation(Simulation):
    hidden_children: tuple[frozenset[str], ...] = field(default=(), kw_only=True)  # of each hidden cause
    system: _System = field(kw_only=True, repr=False)

    def another_lab(self, seed: int = 0) -> pd.DataFrame:
        """One more data set from the same system, with every variable."""
        return self.system.sample(np.random.default_rng([seed, len(self.data)]))


def overlapping(
    variables: int = 6,
    measured: int = 4,
    *,
    data_sets: int = 3,
    rows: int = 1000,
    noise: Noise = "paper",
    hidden_causes: int = 0,
    cycle: bool = False,
    flaw: Flaw | None = None,
    weight_spread: float = 0.0,
    seed: int = 0,
) -> LabSimulation:
    """Data sets that each hold `measured` of the `variables`.

    The graph is a random DAG of expected degree 2 with weights from ±U(0.3, 0.8). Noise is drawn afresh for
    each variable and data set; `strong` noise keeps one family for each variable.

    Args:
        hidden_causes: Common causes of two variables each, which no data set measures.
        cycle: Add an edge that closes one cycle of three variables or more.
        flaw: One way in which the data break the model. A "common-cause" has three children.
        weight_spread: Each data set multiplies each weight by its own factor from 1 ± this.
    """
    broods = [2] * hidden_causes + [3] * (flaw == "common-cause")
    if flaw not in (None, *FLAWS):
        raise InputError(f"flaw is {flaw!r}. Choose one of {', '.join(FLAWS)}.")
    if variables < max([2, 3 * cycle, *broods]):
        raise InputError(f"{variables} variables are too few for this kind of graph. Ask for more.")
    rng = np.random.default_rng(seed)
    weights = np.pad(cyclic_weights(rng, variables) if cycle else random_weights(rng, variables), (0, len(broods)))
    for hidden, children in enumerate(broods, start=variables):
        weights[hidden, rng.choice(variables, children, replace=False)] = _signed_weights(rng, children)
    names = [f"x{number}" for number in range(variables)]
    panels = random_panels(rng, variables, measured, data_sets)
    system = _System(weights, names, _families(rng, noise, len(weights)), 1.0, rows, flaw, weight_spread)
    hidden_children = tuple(frozenset(names[j] for j in np.flatnonzero(row)) for row in weights[variables:])
    return LabSimulation(
        system.labs(rng, panels),
        labelled(weights[:variables, :variables], names),
        hidden_children=hidden_children,
        system=system,
    )


def overlapping_from(
    adjacency: pd.DataFrame,
    noise_variances: pd.Series,
    measured: int,
    *,
    data_sets: int = 6,
    rows: int = 1000,
    noise: Noise = "strong",
    weight_spread: float = 0.0,
    seed: int = 0,
) -> Simulation:
    """As `overlapping`, on a given network (rows are causes) whose noise keeps its own levels."""
    rng, names = np.random.default_rng(seed), list(adjacency.index)
    weights, levels = adjacency[names].to_numpy(float), np.sqrt(noise_variances[names].to_numpy(float))
    panels = random_panels(rng, len(names), measured, data_sets)
    system = _System(weights, names, _families(rng, noise, len(names)), levels, rows, None, weight_spread)
    return Simulation(system.labs(rng, panels), labelled(weights, names))


def _families(rng: np.random.Generator, noise: Noise, count: int) -> list[str]:
    if noise not in (*get_args(Noise), *STRONG_FAMILIES):
        raise InputError(f"noise is {noise!r}. Choose one of {', '.join(get_args(Noise))}.")
    return rng.choice(STRONG_FAMILIES if noise == "strong" else [noise], count).tolist()


def _signed_weights(rng: np.random.Generator, shape: int | tuple[int, int]) -> Floats:
    return rng.uniform(0.3, 0.8, shape) * rng.choice([-1, 1], shape)


def cyclic_weights(rng: np.random.Generator, variables: int) -> Floats:
    """A random DAG with one more edge, against a pair that is joined by one path and not directly."""
    while True:
        weights = random_weights(rng, variables)
        paths = np.linalg.inv(np.eye(variables) - (weights != 0)) - np.eye(variables)
        if len(pairs := np.argwhere((paths.round() == 1) & (weights == 0))):
            first, last = rng.choice(pairs)
            weights[last, first] = _signed_weights(rng, 1)[0]
            return weights


def random_weights(rng: np.random.Generator, variables: int) -> Floats:
    """A DAG in a random order with at least one edge, so that F1 is defined."""
    shape = (variables, variables)
    edges = np.zeros(shape, bool)
    while not edges.any():
        edges = np.triu(rng.random(shape) < 2 / (variables - 1), 1)
    order = rng.permutation(variables)
    return (edges * _signed_weights(rng, shape))[np.ix_(order, order)]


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
