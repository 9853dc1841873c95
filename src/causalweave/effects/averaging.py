"""What setting one variable does to another, averaged over the sampled graphs."""

from collections.abc import Hashable
from dataclasses import dataclass
from difflib import get_close_matches
from math import inf, isnan, nan

import numpy as np
import pandas as pd

from causalweave.arrays import Floats
from causalweave.effects.paths import direct_effects, total_effects
from causalweave.errors import InputError, listed
from causalweave.estimate import Draws
from causalweave.result import Result

TAIL = 0.025


@dataclass(frozen=True, repr=False)
class Effect:
    """How far `effect` moves when `cause` is set one unit higher, in the data's own units.

    Attributes:
        estimate: The mean over the sampled graphs, with values beyond the interval counted at its ends.
        low, high: Hold the central 95% of all the graphs, and of those with an effect. NaN for a single fit.
        probability: That there is any effect. NaN for a single fit.
        unknown: Whether the data cannot speak on this pair, so that the figures are mostly the prior's.
        notes: Sentences on how to read these figures.
    """

    cause: str
    effect: str
    direct: bool
    estimate: float
    low: float
    high: float
    probability: float
    unknown: bool
    notes: tuple[str, ...]

    @property
    def finding(self) -> str:
        kind = "Direct" if self.direct else "Total"
        text = f"{kind} effect of {self.cause!r} on {self.effect!r}: {self.estimate:.3g}"
        if isnan(self.low):
            return f"{text}."
        interval = f"95% interval {self.low:.3g} to {self.high:.3g}"
        return f"{text} ({interval}). Probability of any effect: {self.probability:.2f}."

    def __repr__(self) -> str:
        return "\n".join([self.finding, *self.notes])


def effect(
    result: Result, cause: str, effect: str, *, direct: bool = False, data_set: Hashable | None = None
) -> Effect:
    """The effect of `cause` on `effect`, along all paths, or with `direct` along their own edge alone.

    With cycles it is the new equilibrium while `cause` is held. `data_set` gives the effect within one data set.
    Without it, separate weights give the effect in a data set picked at random.
    """
    names = pd.Index(result.order)
    source, target = (_place(names, name) for name in (cause, effect))
    if source == target:
        raise InputError(f"The cause and the effect are both {cause!r}. Give two different variables.")
    measure = direct_effects if direct else total_effects
    graphs = _graphs(result, data_set)
    values = measure(graphs, source, target)
    severed = result.severed.get(data_set, []) if data_set is not None else []
    unknown = names[target] not in severed and _is_unknown(result, graphs, source, target)
    estimate, low, high, probability = _figures(values, result.draws is not None, unknown)
    notes = []
    if result.draws is None:
        notes.append("This is a single fit, so it has no interval: use bootstrap.")
    if values.shape[1] > 1:
        notes.append("The data sets have their own weights, and the interval spans them. Name one for its own.")
    if unknown:
        notes.append("These data cannot speak on this pair: an edge could go unnoticed. Measure the two together.")
    models = (edges[~edges["effect"].isin(severed)] for edges in _rivals(result))
    rivals = [measure(_single([edges], names), source, target).item() for edges in models]
    if rivals and not np.allclose(rivals, rivals[0], atol=0):
        notes.append(f"Models that fit equally well give from {min(rivals):.3g} to {max(rivals):.3g}.")
        low, high = float(np.min([low, *rivals])), float(np.max([high, *rivals]))
    if not result.converged:
        notes.append(result.notes[0])
    return Effect(names[source], names[target], direct, estimate, low, high, probability, unknown, tuple(notes))


def _figures(values: Floats, rated: bool, unknown: bool) -> tuple[float, float, float, float]:
    if not rated:
        return float(values.mean()), nan, nan, nan
    probability = float(values.any(axis=1).mean())
    ends = _central(values)
    # Zeros would crowd a possible effect's size out of the central 95%, and so miss it just when it is real.
    if probability > TAIL or unknown:
        ends += _central(values[values != 0]) if probability else [-inf, inf]
    low, high = min(ends), max(ends)
    # Clipped, since a loop that is close to unstable in one draw would carry a plain mean away.
    return float(values.clip(low, high).mean().clip(low, high)), low, high, probability


def _central(values: Floats) -> list[float]:
    return np.quantile(values, [TAIL, 1 - TAIL], method="weibull").tolist()  # unbiased even for few resamples


def _place(names: pd.Index, name: object) -> int:
    known = names.tolist()
    if str(name) not in known:
        close = get_close_matches(str(name), known, n=1)
        remedy = f"Did you mean {close[0]!r}?" if close else f"Choose from {listed(known)}."
        raise InputError(f"There is no variable {name!r}. {remedy}")
    return known.index(str(name))


def _graphs(result: Result, data_set: Hashable | None) -> Draws:
    """The graphs to average over, with variables as places in `result.order`."""
    names, draws = pd.Index(result.order), result.draws
    if data_set is not None and data_set not in result.data_sets:
        raise InputError(f"There is no data set {data_set!r}. Choose one of {listed(result.data_sets)}.")
    if draws is None:
        if data_set is None and result.own is None:
            return _single([result.edges], names)
        return _single([result[name].edges for name in (result if data_set is None else [data_set])], names)
    weights = draws.weights
    if data_set is not None:
        # A variable that an experiment set has no causes in that data set, whatever the shared draws say.
        caused = ~result.adjacency.columns.isin(result.severed.get(data_set, []))
        weights = (
            weights[:, [result.data_sets.index(data_set) if weights.shape[1] > 1 else 0]] * caused[draws.effects]
        )
    places = names.get_indexer(result.adjacency.index)
    return Draws(places[draws.causes], places[draws.effects], weights)


def _single(tables: list[pd.DataFrame], names: pd.Index) -> Draws:
    """Edge tables, one for each data set, as one draw."""
    weights = pd.concat([table.set_index(["cause", "effect"])["weight"] for table in tables], axis="columns")
    causes, effects = (names.get_indexer(weights.index.get_level_values(end)) for end in (0, 1))
    return Draws(causes, effects, weights.fillna(0).to_numpy(float).T[None])


def _is_unknown(result: Result, graphs: Draws, source: int, target: int) -> bool:
    pair = result.order[source], result.order[target]
    if pair not in result.unknown_pairs and pair[::-1] not in result.unknown_pairs:
        return False
    # Without cycles, a sure path the other way rules out even an edge that would go unnoticed.
    return result.cycles or bool(total_effects(graphs, target, source).any(axis=1).mean() < 1 - TAIL)


def _rivals(result: Result) -> list[pd.DataFrame]:
    """The listed edges, and those of each equivalent model that is as sparse. A chain can miss such a model."""
    if not result.confounders and result.disjoint_cycles:
        return []
    most = len(result.edges) + sum(len(confounder.children) for confounder in result.confounders)
    sparse = (m for m in result.equivalents if len(m.edges) + sum(map(len, m.hidden_children)) <= most)
    return [result.edges, *(model.edges for model in sparse)]
