"""A variable that some data sets recorded in other units.

Other units scale a variable's bulk, noise and mean alike, and leave its correlations. Other weights leave its
noise, an experiment on it changes its correlations, and a wild cell leaves its bulk.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.errors import listed
from causalweave.study.data_set import DataSet

LEAST_FACTOR, PLAIN_FACTOR = 2.5, 40.0  # real differences between conditions reach ten or twenty
# A variable's lead over the ratio of any other: enough if its correlations match, enough anyway, and, with a
# plain factor, enough even with few rows. Others of a plain size are not counted.
STANDS_OUT, FAR_OUT, PLAINLY_STANDS_OUT = 2.0, 5.0, 10.0
CLEAR_CORRELATION, LEAST_ROWS = 0.3, 100
MOST_PREDICTORS = 5
GAUSSIAN_DECILE = 1.28


def in_common_units(
    data_sets: Mapping[Hashable, DataSet], targets: Mapping[Hashable, Collection[str]], variables: list[str]
) -> tuple[dict[Hashable, DataSet], list[str]]:
    """The data sets in the units that most of them use, and a note for each change."""
    names, sets, places = list(data_sets), list(data_sets.values()), {v: at for at, v in enumerate(variables)}
    levels = np.full((len(sets), len(variables)), np.nan)
    for row, name, data_set in zip(levels, names, sets, strict=True):
        row[[places[label] for label in data_set.variables]] = np.where(
            data_set.deviations, data_set.deviations, np.nan
        )
        row[[places[label] for label in targets[name]]] = np.nan
    levels = np.log(levels)
    gaps = np.diff(np.sort(levels, axis=0), axis=0) > np.log(LEAST_FACTOR)
    suspects, converted, notes = gaps.any(axis=0), dict(data_sets), []
    for place in np.flatnonzero(suspects):
        label, ordered = variables[place], np.argsort(levels[:, place])[: np.isfinite(levels[:, place]).sum()]
        groups = np.split(ordered, np.flatnonzero(gaps[:, place]) + 1)
        usual = max(groups, key=lambda group: (len(group), sum(sets[k].rows for k in group)))
        for odd in (group for group in groups if group is not usual):
            one, other = _best_pair(odd, usual, levels, sets)
            ratios = np.abs(levels[one] - levels[other])
            others = ~(ratios > np.log(PLAIN_FACTOR)) & (np.arange(len(variables)) != place)
            lead = np.exp(ratios[place] - np.nanmax(ratios[others], initial=0))
            plain = lead > PLAINLY_STANDS_OUT and ratios[place] > np.log(PLAIN_FACTOR)
            far_out = lead > FAR_OUT or (lead > STANDS_OUT and _correlations_match(label, sets[one], sets[other]))
            if not (plain or (far_out and min(sets[one].worth, sets[other].worth) >= LEAST_ROWS)):
                continue
            typical = np.exp(np.median(levels[odd, place]) - np.median(levels[usual, place]))
            if factor := _factor(label, sets[one], sets[other], typical):
                converted |= {names[k]: _divided(converted[names[k]], label, factor) for k in odd}
                action = f"divided by {factor:,.4g}" if factor > 1 else f"multiplied by {1 / factor:,.4g}"
                notes.append(
                    f"{label!r} seems to be in other units in {listed(names[k] for k in sorted(odd))}, so it was "
                    f"{action} there, to the units of {listed(names[k] for k in sorted(usual))}. If the factor is "
                    "another, convert it yourself; if an experiment caused this, name it in `interventions`."
                )
    return converted, notes


def _best_pair(odd: Ints, usual: Ints, levels: Floats, sets: list[DataSet]) -> tuple[int, int]:
    """One data set of each group, with the most variables in common and then the most rows."""
    common = np.isfinite(levels[odd]).astype(float) @ np.isfinite(levels[usual]).T
    rows = np.minimum.outer([sets[k].rows for k in odd], [sets[k].rows for k in usual])
    one, other = np.unravel_index(np.lexsort((rows.ravel(), common.ravel()))[-1], common.shape)
    return int(odd[one]), int(usual[other])


def _in_common(label: str, odd: DataSet, usual: DataSet) -> list[Ints]:
    """In each of the two, the places of the variable and then of the others that both measured."""
    labels = np.array([label, *sorted(set(odd.variables) & set(usual.variables) - {label})], object)
    return [np.searchsorted(np.array(data_set.variables, object), labels) for data_set in (odd, usual)]


def _correlations_match(label: str, odd: DataSet, usual: DataSet) -> bool:
    """Whether the variable has a clear correlation, and all of its correlations are the same in both."""
    common = _in_common(label, odd, usual)
    if len(common[0]) == 1:
        return False
    here, there = (
        np.arctanh(data_set.correlation[places[0], places[1:]].clip(-0.999, 0.999))
        for data_set, places in zip((odd, usual), common, strict=True)
    )
    weaker = np.minimum(np.abs(here), np.abs(there))
    # Noise levels differ between labs anyway, which moves a correlation by up to a third.
    allowed = 3 * np.sqrt(1 / odd.worth + 1 / usual.worth) + weaker / 3
    return bool(weaker.max() > CLEAR_CORRELATION and (np.abs(here - there) < allowed).all())


def _factor(label: str, odd: DataSet, usual: DataSet, ratio: float) -> float | None:
    """By how much `odd` has larger numbers, if only its units can explain that. `ratio` is of the deviations."""
    strengths, noises, bulks, means = [], [], [], []
    for data_set, places in zip((odd, usual), _in_common(label, odd, usual), strict=True):
        own = places[0]
        strengths.append(np.arctanh(np.abs(data_set.correlation[own, places[1:]]).max(initial=0).clip(max=0.999)))
        noises.append(_noise_share(data_set.correlation, places, min(MOST_PREDICTORS, data_set.rows // 4)))
        scores = data_set.scores[own]
        bulks.append(np.ptp(np.quantile(scores, [0.1, 0.9])) / 2 if len(scores) else GAUSSIAN_DECILE)
        means.append(0 if data_set.means is None else data_set.means[own] / data_set.deviations[own])
    chance = 3 * np.sqrt(1 / odd.worth + 1 / usual.worth)
    if max(strengths) - min(strengths) > max(chance, max(strengths) * 2 / 3):
        return None
    larger = 0 if ratio > 1 else 1
    if noises[larger] < noises[1 - larger] / 8 or bulks[larger] < bulks[1 - larger] / 4:
        return None
    tolerance = 2.5 if abs(np.log(ratio)) > np.log(PLAIN_FACTOR) else 1.7
    if odd.means is not None and usual.means is not None and min(np.abs(means)) > 2:
        by_means = odd.means[odd.variables.index(label)] / usual.means[usual.variables.index(label)]
        if 1 / 2 < by_means < 2:
            return None
        if 1 / 2 < by_means / ratio < 2:
            ratio, tolerance = by_means, 1.5
    power = 10.0 ** np.round(np.log10(ratio))
    return float(power if 1 / tolerance < ratio / power < tolerance else ratio)


def _noise_share(correlation: Floats, places: Ints, predictors: int) -> float:
    """The share of the first variable's deviation that the best few of the others leave unexplained."""
    left, cross = np.diag(correlation)[places].copy(), correlation[places[0], places].copy()
    taken = np.zeros((0, len(places)))
    for _ in range(min(max(predictors, 1), len(places) - 1)):
        best = 1 + np.argmax(cross[1:] ** 2 / np.maximum(left[1:], 1e-9))
        if left[best] < 1e-9:
            break
        part = (correlation[places[best], places] - taken[:, best] @ taken) / np.sqrt(left[best])
        taken, left, cross = np.vstack([taken, part]), left - part**2, cross - part[0] * part
    return float(np.sqrt(max(left[0], 0)))


def _divided(data_set: DataSet, label: str, factor: float) -> DataSet:
    divisors = np.where([variable == label for variable in data_set.variables], factor, 1)
    means = None if data_set.means is None else data_set.means / divisors
    return replace(data_set, means=means, deviations=data_set.deviations / divisors)
