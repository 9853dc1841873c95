"""Which study to do next."""

from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from causalweave.arrays import Floats
from causalweave.errors import InputError, is_a

if TYPE_CHECKING:
    from causalweave.result import Result

SHOWN = 5
BEAM = 50
# A pair that was measured together and is still in doubt gains only more rows, which settle less than a first look.
SECOND_LOOK = 0.6


class Suggestion(tuple[str, ...]):
    """The variables to measure together, or the one to intervene on.

    Attributes:
        doubt: The number of wrong or missing edges to be expected among the pairs that this study would test.
        share: That number as a share of the whole graph's.
    """

    doubt: float
    share: float

    def __new__(cls, variables: Iterable[str], doubt: float = 0.0, share: float = 0.0) -> "Suggestion":
        suggestion = super().__new__(cls, variables)
        suggestion.doubt, suggestion.share = doubt, share
        return suggestion

    def __repr__(self) -> str:
        return f"Suggestion({list(self)}, doubt={self.doubt:.2f}, share={self.share:.2f})"


def suggest(result: "Result", size: int = 4, *, intervene: bool = False) -> list[Suggestion]:
    """The studies that would settle the most doubt, best first.

    Args:
        size: How many variables the next study can measure; all of them, if there are fewer.
        intervene: Rank single variables to intervene on instead, in a study that measures their neighbours.
    """
    if not is_a(size, Integral) or size < 2:
        raise InputError(f"size is {size!r}. Give the number of variables to measure together, 2 or more.")
    if result.method != "bayes" and result.draws is None:
        raise InputError(
            f"method={result.method!r} gave no probabilities, so no doubt to settle. Fit again with `bootstrap`."
        )
    names = sorted(result.adjacency.index)  # so that the columns' order breaks no tie
    probabilities = result.probabilities.loc[names, names].to_numpy()
    wrong = np.where(result.adjacency.loc[names, names] != 0, 1 - probabilities, probabilities)
    if intervene:
        # Whether a neighbour moves tests every edge out of the target, and the direction of every edge into it.
        gains = wrong.sum(axis=1) + np.minimum(wrong, wrong.T).sum(axis=0)
        ranked: list[tuple[tuple[int, ...], float]] = [((v,), gains[v]) for v in np.argsort(-gains, kind="stable")]
    else:
        measured = result.measured[names].to_numpy(np.float32)
        ranked = _best_sets(
            (wrong + wrong.T) * np.where(measured.T @ measured, SECOND_LOOK, 1), min(size, len(names))
        )
    total = max(wrong.sum(), 1e-12)
    return [
        Suggestion([names[v] for v in chosen], float(gain), float(gain / total)) for chosen, gain in ranked[:SHOWN]
    ]


def _best_sets(gains: Floats, size: int) -> list[tuple[tuple[int, ...], float]]:
    """The sets whose pairs gain the most together, by a beam search that adds one variable at a time."""
    beam: list[tuple[tuple[int, ...], float]] = [((variable,), 0.0) for variable in range(len(gains))]
    for _ in range(size - 1):
        totals = np.array([gain + gains[list(chosen)].sum(axis=0) for chosen, gain in beam])
        for row, (chosen, _gain) in zip(totals, beam, strict=True):
            row[list(chosen)] = -np.inf
        grown: dict[tuple[int, ...], float] = {}
        for place in np.argsort(-totals.round(9), axis=None, kind="stable"):
            parent, variable = divmod(int(place), len(gains))
            if len(grown) == BEAM or totals[parent, variable] == -np.inf:
                break
            grown.setdefault(tuple(sorted((*beam[parent][0], variable))), totals[parent, variable])
        beam = list(grown.items())
    return beam
