"""What the user knows of the graph, by name, and the arrays that bind an estimator to it."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from causalweave.arrays import Bools
from causalweave.errors import InputError, listed
from causalweave.problem import Constraints
from causalweave.structure import in_loops, is_stable
from causalweave.study.names import as_names, matched

Pair = tuple[str, str]


@dataclass(frozen=True)
class Knowledge:
    """What is known before the data. It always binds. In a name, `*` stands for any text.

    Attributes:
        required: Edges, as (cause, effect), that are in the graph.
        forbidden: Edges that are not. The other direction stays possible.
        tiers: Lists of variables, earliest first. None can cause one in an earlier tier; others are free.
        weights: Edges with their weights, in the data's own units. They are required, or forbidden if 0.
    """

    required: Sequence[Pair] = ()
    forbidden: Sequence[Pair] = ()
    tiers: Sequence[Sequence[str]] = ()
    weights: Mapping[Pair, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        tiers = () if self.tiers is None else self.tiers
        weights = {} if self.weights is None else self.weights
        if isinstance(tiers, str) or not isinstance(tiers, Iterable):
            raise InputError(f"Knowledge's tiers is {tiers!r}. Give lists of names, earliest first.")
        if not (isinstance(weights, Mapping) and all(_is_number(weight) for weight in weights.values())):
            raise InputError(f"Knowledge's weights is {weights!r}. Give finite numbers, as {{('a', 'b'): 0.5}}.")
        tidy = {
            "required": _pairs("required", self.required),
            "forbidden": _pairs("forbidden", self.forbidden),
            "tiers": [as_names("A tier", tier) for tier in tiers],
            "weights": dict(zip(_pairs("weights", weights), map(float, weights.values()), strict=True)),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)


def constraints(knowledge: Knowledge, variables: Sequence[str], cycles: bool) -> Constraints:
    """With weights in the data's own units."""
    names = _Names(variables)
    required, forbidden = names.edges(knowledge.required), names.edges(knowledge.forbidden)
    weights = np.full(required.shape, np.nan)
    for pair, weight in knowledge.weights.items():
        weights[names.edges([pair])] = weight
    forbidden |= weights == 0
    weights[weights == 0] = np.nan
    required |= ~np.isnan(weights)
    for cause, effect in [*knowledge.required, *knowledge.weights]:
        if cause == effect and cause in variables:
            raise InputError(f"knowledge requires that {cause!r} causes itself. Remove that edge.")

    backward = _against_tiers(knowledge.tiers, names)
    for against, reason in ((forbidden, "forbids it too"), (backward, "puts its cause in a later tier")):
        for ends in np.argwhere(required & against).tolist():
            edge = " -> ".join(repr(variables[end]) for end in ends)
            raise InputError(f"knowledge requires {edge}, but {reason}. Remove one of the two statements.")
    if (looped := in_loops(required)).any():
        loop = listed(variables[place] for place in np.flatnonzero(looped).tolist())
        if not cycles:
            raise InputError(f"knowledge requires a cycle through {loop}. Remove an edge, or allow `cycles`.")
        if not is_stable(np.nan_to_num(weights)):
            raise InputError(f"The known weights among {loop} feed back without bound. Give smaller weights.")
    allowed = ~(forbidden | backward | np.eye(len(variables), dtype=bool) | (required.T & (not cycles)))
    return Constraints(allowed, required, weights)


class _Names:
    def __init__(self, variables: Sequence[str]) -> None:
        self.variables = variables
        self.places = {variable: [place] for place, variable in enumerate(variables)}

    def find(self, name: str) -> list[int]:
        if name not in self.places:
            pattern = re.compile(".*".join(map(re.escape, re.split(r"\*+", name))), re.DOTALL)
            self.places[name] = [place for place, label in enumerate(self.variables) if pattern.fullmatch(label)]
        if not self.places[name]:
            self.places[name] = self.places[matched("knowledge", name, self.variables)]
        return self.places[name]

    def edges(self, pairs: Iterable[Pair]) -> Bools:
        edges = np.zeros((len(self.variables),) * 2, bool)
        for cause, effect in pairs:
            edges[np.ix_(self.find(cause), self.find(effect))] = True
        np.fill_diagonal(edges, False)
        return edges


def _against_tiers(tiers: Sequence[Sequence[str]], names: _Names) -> Bools:
    rank = np.full(len(names.variables), np.nan)
    for number, tier in enumerate(tiers):
        for place in (place for name in tier for place in names.find(name)):
            if rank[place] < number:
                raise InputError(f"knowledge puts {names.variables[place]!r} in two tiers. Keep it in one.")
            rank[place] = number
    return rank[:, None] > rank


def _pairs(option: str, given: Any) -> list[Pair]:
    pairs = []
    for item in given if isinstance(given, Iterable) else [] if given is None else [given]:
        pair = [] if isinstance(item, str | set) or not isinstance(item, Iterable) else list(item)
        if len(pair) != 2:
            raise InputError(f"Knowledge's {option} holds {item!r}. Give pairs (cause, effect), as [('a', 'b')].")
        pairs.append((str(pair[0]), str(pair[1])))
    return pairs


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
