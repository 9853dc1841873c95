"""Align the data sets by name, in standard units and an order that the input's order cannot change."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats, Ints
from causalweave.errors import InputError, listed
from causalweave.problem import Constraints, Problem, Sample
from causalweave.study.data_set import DataSet
from causalweave.study.intake import take_in
from causalweave.study.interventions import Targets, targets_by_data_set
from causalweave.study.knowledge import constraints
from causalweave.study.knowledge_file import as_knowledge
from causalweave.study.overlap import check_connected, check_measured
from causalweave.study.preparation import Preparation
from causalweave.study.units import in_common_units

KEY_DIGITS = 6  # coarser than the rounding that a change of units brings
KEY_ROWS = 64  # of a covariance; all of a wide one would be slow
TWO_VALUED_ROWS = 10  # in fewer, a count can have two values by chance


@dataclass(frozen=True)
class Study:
    """A problem, and the names that turn its answer back into the user's terms."""

    problem: Problem
    variables: tuple[str, ...]  # in the problem's order: by name
    display_order: tuple[str, ...]  # as they first appear in the input
    data_sets: tuple[Hashable, ...]  # as given, which is not the order of the problem's samples
    sample_places: Ints  # each data set's place among those samples
    rows: tuple[int, ...]  # that each data set gave
    notes: tuple[str, ...] = ()  # on what was done with the data
    known_weights: Floats | None = None  # (d, d), exactly as given; NaN elsewhere
    standardised: bool = False  # the data are a correlation matrix

    @cached_property
    def display_places(self) -> Ints:
        """Each variable's place in `display_order`."""
        places = {label: place for place, label in enumerate(self.display_order)}
        return np.array([places[label] for label in self.variables])

    @property
    def samples(self) -> list[Sample]:
        """In the order of `data_sets`."""
        return [self.problem.samples[place] for place in self.sample_places]

    @cached_property
    def panels(self) -> Bools:
        """(data sets as given, variables): what each measured."""
        return self._marked([sample.observed for sample in self.samples])

    @cached_property
    def severed(self) -> Bools:
        """Likewise, what was cut off from its causes in each."""
        return self._marked([sample.severed for sample in self.samples])

    @cached_property
    def measured_together(self) -> Bools:
        return self.panels.T.astype(np.float32) @ self.panels > 0

    def _marked(self, places: list[Ints]) -> Bools:
        return np.array([np.bincount(own, minlength=self.problem.size) > 0 for own in places])


def assemble(
    frames: Mapping[Hashable, pd.DataFrame],
    *,
    connected: bool = True,
    preparation: Preparation | None = None,
    interventions: Any = None,
    knowledge: Any = None,
    paths: Mapping[Hashable, str | None] | None = None,
    **model: Any,
) -> Study:
    """`model` holds the fields of `Problem` that describe the model. A fit needs `connected` data sets."""
    intake = take_in(frames, preparation or Preparation())
    measured = {name: data_set.variables for name, data_set in intake.data_sets.items()}
    check_measured(intake.columns, measured)
    if connected:
        check_connected(measured)
    variables = sorted(intake.columns)
    places = {label: place for place, label in enumerate(variables)}
    by_table, on_targets = targets_by_data_set(interventions, paths or dict.fromkeys(frames), places)
    targets = {name: by_table[source] for name, source in intake.sources.items()}
    known = (
        None if knowledge is None else constraints(as_knowledge(knowledge), variables, bool(model.get("cycles")))
    )
    data_sets, on_units = in_common_units(intake.data_sets, targets, variables)

    aligned = [(d, np.array([places[label] for label in d.variables])) for d in data_sets.values()]
    scale = _pooled_deviations(aligned, variables)
    on_two_values = _two_valued(aligned, variables, known)
    samples = [_sample(*pair, scale, targets[name], places) for name, pair in zip(data_sets, aligned, strict=True)]
    order = sorted(range(len(samples)), key=lambda given: _content(samples[given]))
    standard = known and replace(known, weights=known.weights * scale[:, None] / scale)
    return Study(
        problem=Problem(tuple(samples[given] for given in order), scale, knowledge=standard, **model),
        variables=tuple(variables),
        display_order=tuple(intake.columns),
        data_sets=tuple(data_sets),
        sample_places=np.argsort(order),
        rows=tuple(data_set.rows for data_set in data_sets.values()),
        notes=(*on_units, *intake.notes, *on_targets, *on_two_values),
        known_weights=None if known is None else known.weights,
        standardised=intake.standardised,
    )


def _pooled_deviations(aligned: list[tuple[DataSet, Ints]], variables: list[str]) -> Floats:
    deviations, freedom = np.zeros((2, len(aligned), len(variables)))
    for row, (data_set, observed) in enumerate(aligned):
        deviations[row, observed] = data_set.deviations
        freedom[row, observed] = (data_set.rows - 1) * (data_set.deviations > 0)
    largest = deviations.max(axis=0)
    if constant := [variables[place] for place in np.flatnonzero(largest == 0)]:
        raise InputError(
            f"Column {listed(constant)} is constant within every data set that has it, so it says nothing about "
            "any edge. Leave it out with `ignore`."
        )
    # Sorted, so that not even the rounding of the sum depends on the order of the data sets.
    squares = np.sort(freedom * (deviations / largest) ** 2, axis=0)
    return largest * np.sqrt(squares.sum(axis=0) / freedom.sum(axis=0))


def _two_valued(aligned: list[tuple[DataSet, Ints]], variables: list[str], known: Constraints | None) -> list[str]:
    """A two-valued variable fits a linear model as a cause. As an effect it would fake directions."""
    rows, graded = np.zeros(len(variables), int), np.zeros(len(variables), bool)
    for data_set, observed in aligned:
        if at_hand := data_set.scores.shape[1]:
            rows[observed] += at_hand * (data_set.deviations > 0)
            graded[observed] |= [label not in data_set.two_valued for label in data_set.variables]
    binary = ~graded & (rows >= TWO_VALUED_ROWS)
    open_to_causes = binary if known is None else binary & known.allowed[~binary].any(axis=0)
    if refused := [variables[place] for place in np.flatnonzero(open_to_causes)]:
        raise InputError(
            f"Column {listed(refused)} has only two values, which a linear model cannot explain as an effect. "
            "Give it as `adjust` or `by`, or leave it out with `ignore`. If nothing here causes it, say so in "
            f"`knowledge`: forbidden=[('*', {refused[0]!r})]."
        )
    used = listed(variables[place] for place in np.flatnonzero(binary))
    return [f"Used the two-valued {used} as a cause, as the knowledge allows."] if used else []


def _sample(
    data_set: DataSet, observed: Ints, scale: Floats, declared: Targets, places: Mapping[str, int]
) -> Sample:
    spread = data_set.deviations / scale[observed]
    targets = declared | dict.fromkeys(data_set.constant, True)
    return Sample(
        observed,
        data_set.worth,
        covariance=data_set.correlation * np.outer(spread, spread),
        values=np.multiply(data_set.scores.T, spread, order="C"),
        mean=None if data_set.means is None else data_set.means / scale[observed],
        targets=np.array(sorted(places[label] for label in targets), int),
        severed=np.array(sorted(places[label] for label, hard in targets.items() if hard), int),
    )


def _content(sample: Sample) -> tuple[Any, ...]:
    """A sort key free of names, positions, units and signs. The first row parts equal covariances."""
    numbers = np.abs(np.vstack([sample.covariance[:KEY_ROWS], sample.values[:1]])).round(KEY_DIGITS).tobytes()
    means = [] if sample.mean is None else np.abs(sample.mean).round(KEY_DIGITS).tolist()
    return sample.observed.tolist(), sample.rows, numbers, sample.targets.tolist(), sample.severed.tolist(), means
