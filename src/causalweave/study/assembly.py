"""Align the data sets by name, in standard units and an order that the input's order cannot change."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Problem, Sample
from causalweave.study.data_set import DataSet, validated
from causalweave.study.overlap import check_connected, check_variables

KEY_DIGITS = 6  # coarser than the rounding that a change of units brings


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

    @cached_property
    def display_places(self) -> Ints:
        """Each variable's place in `display_order`."""
        return pd.Index(self.display_order).get_indexer(pd.Index(self.variables))

    @cached_property
    def panels(self) -> Bools:
        """(data sets as given, variables): what each measured."""
        every = np.arange(self.problem.size)
        return np.array([np.isin(every, self.problem.samples[place].observed) for place in self.sample_places])

    @cached_property
    def measured_together(self) -> Bools:
        return self.panels.T.astype(np.float32) @ self.panels > 0


def assemble(frames: Mapping[Hashable, pd.DataFrame], *, connected: bool = True, **model: Any) -> Study:
    """`model` holds the fields of `Problem` that describe the model. A fit needs `connected` data sets."""
    data_sets = {name: validated(name, frame) for name, frame in frames.items()}
    display_order = list(dict.fromkeys(label for frame in frames.values() for label in frame.columns))
    measured = {name: data_set.variables for name, data_set in data_sets.items()}
    check_variables(display_order, measured)
    if connected:
        check_connected(measured)

    places = {label: place for place, label in enumerate(sorted(display_order))}
    aligned = [(d, np.array([places[label] for label in d.variables])) for d in data_sets.values()]
    scale = _pooled_deviations(aligned, len(places))
    samples = [_sample(data_set, observed, scale) for data_set, observed in aligned]
    order = sorted(range(len(samples)), key=lambda given: _content(samples[given]))
    problem = Problem(tuple(samples[given] for given in order), scale, **model)
    rows = tuple(data_set.rows for data_set in data_sets.values())
    return Study(problem, tuple(places), tuple(display_order), tuple(frames), np.argsort(order), rows)


def _pooled_deviations(aligned: list[tuple[DataSet, Ints]], size: int) -> Floats:
    deviations, freedom = np.zeros((2, len(aligned), size))
    for row, (data_set, observed) in enumerate(aligned):
        deviations[row, observed] = data_set.deviations
        freedom[row, observed] = data_set.rows - 1
    largest = deviations.max(axis=0)
    # Sorted, so that not even the rounding of the sum depends on the order of the data sets.
    squares = np.sort(freedom * (deviations / largest) ** 2, axis=0)
    return largest * np.sqrt(squares.sum(axis=0) / freedom.sum(axis=0))


def _sample(data_set: DataSet, observed: Ints, scale: Floats) -> Sample:
    spread = data_set.deviations / scale[observed]
    values = np.multiply(data_set.scores.T, spread, order="C")
    covariance = data_set.correlation * np.outer(spread, spread)
    return Sample(observed, data_set.rows, covariance, values, data_set.means / scale[observed])


def _content(sample: Sample) -> tuple[list[int], float, bytes]:
    """A sort key free of names, positions, units and signs. The first row parts equal covariances."""
    numbers = np.abs(np.vstack([sample.covariance, sample.values[0]]))
    return sample.observed.tolist(), sample.rows, numbers.round(KEY_DIGITS).tobytes()
