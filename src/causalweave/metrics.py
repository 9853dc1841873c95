"""Scores of a found graph against the true one.

Each takes results, simulations or adjacency frames (rows are causes; anything but 0 is an edge), and aligns
them by name. Edges are directed: a reversed edge is one false and one missed.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats
from causalweave.errors import InputError, listed

if TYPE_CHECKING:
    from causalweave.simulate import Simulation

__all__ = ["by_data_set", "f1", "fdr", "order_recovered", "shd", "tpr", "weight_error"]


class HasAdjacency(Protocol):
    @property
    def adjacency(self) -> pd.DataFrame: ...


GraphLike = pd.DataFrame | HasAdjacency


def f1(found: GraphLike, truth: GraphLike) -> float:
    """The harmonic mean of precision and recall; 1 if both graphs are empty."""
    edges, true = _aligned(found, truth)
    return _share(2 * (edges & true).sum(), edges.sum() + true.sum(), of_nothing=1.0)


def fdr(found: GraphLike, truth: GraphLike) -> float:
    """The share of found edges that are false; 0 if none was found."""
    edges, true = _aligned(found, truth)
    return _share((edges & ~true).sum(), edges.sum(), of_nothing=0.0)


def tpr(found: GraphLike, truth: GraphLike) -> float:
    """The share of true edges that were found; 1 if there is none."""
    edges, true = _aligned(found, truth)
    return _share((edges & true).sum(), true.sum(), of_nothing=1.0)


def shd(found: GraphLike, truth: GraphLike) -> int:
    """Structural Hamming distance: the pairs with a missing, extra or reversed edge."""
    edges, true = _aligned(found, truth)
    differs = edges != true
    return int(np.triu(differs | differs.T).sum())


def weight_error(found: GraphLike, truth: GraphLike) -> float:
    """The sum of the squared differences between the weights."""
    weights, true = _aligned_weights(found, truth)
    return float(((weights - true) ** 2).sum())


def order_recovered(found: GraphLike, order: Sequence[str]) -> bool:
    """Whether no edge points backward in `order`, and there is an edge for every three variables."""
    _, edges = _aligned(pd.DataFrame(0, list(order), list(order)), found)
    return bool(not np.tril(edges).any() and 3 * edges.sum() >= len(order))


def by_data_set(score: Callable[[GraphLike, GraphLike], float], found: Any, truth: "Simulation") -> pd.Series:
    """A score of each data set's own graph. `found` is a result, or a mapping from data set to graph."""
    return pd.Series({name: score(found[name], truth[name]) for name in truth.data})


def _share(part: int, whole: int, of_nothing: float) -> float:
    return float(part / whole) if whole else of_nothing


def _aligned(found: GraphLike, truth: GraphLike) -> tuple[Bools, Bools]:
    first, second = _aligned_weights(found, truth)
    return first != 0, second != 0


def _aligned_weights(found: GraphLike, truth: GraphLike) -> tuple[Floats, Floats]:
    first, second = _adjacency(found), _adjacency(truth)
    if unmatched := set(first.index) ^ set(second.index):
        raise InputError(f"Only one of the graphs has {listed(sorted(unmatched))}. Give both the same variables.")
    names = first.index
    return first.loc[names, names].to_numpy(float), second.loc[names, names].to_numpy(float)


def _adjacency(graph: GraphLike) -> pd.DataFrame:
    frame = graph if isinstance(graph, pd.DataFrame) else getattr(graph, "adjacency", None)
    if not (
        isinstance(frame, pd.DataFrame)
        and frame.index.is_unique
        and sorted(map(str, frame.index)) == sorted(map(str, frame.columns))
        and frame.notna().to_numpy().all()
    ):
        raise InputError(
            "A graph must be a result, or a DataFrame without empty cells that has each variable's name once "
            "on its rows (causes) and once on its columns (effects)."
        )
    return frame.rename(index=str, columns=str)
