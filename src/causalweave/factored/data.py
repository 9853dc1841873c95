"""The data sets and the constraints, laid out for the scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.factored.bits import packed
from causalweave.inference.mean_shifts import Shift, mean_shifts
from causalweave.inference.shape import MOST_SHAPE_ROWS, spaced_rows
from causalweave.problem import Problem, Sample

FEWEST_SHAPE_ROWS = 30  # fewer show no shape
ALLOWED, REQUIRED, KNOWN = range(3)
# What a data set tells of an equation: all, all but its noise level, as much as one offset, or nothing.
ORDINARY, TARGETED, SHIFTED, SEVERED = range(4)


class Data(NamedTuple):
    """Columns are the variables as causes, then as effects where that differs.

    It does for a cause that acts through a curve, and for an effect from which known weights are taken off.
    Each shift in means that an intervention caused follows the real data sets, as a single row.
    """

    gram: Floats  # (columns, columns, K): data sets last, because a score reads few entries of every data set
    rows: Floats  # (K,): degrees of freedom
    roles: Ints  # (d, K)
    real: int  # how many of the K are real
    response: Ints  # (d,): the column that each variable's free parents have to explain
    constraints: Ints  # (allowed, required and known, d, words)
    values: Floats  # (columns, rows kept), float32, one data set after another
    value_starts: Ints  # (K + 1,)


def lay_out(problem: Problem, curves: Mapping[int, Floats] | None = None) -> Data:
    """curves: for some variables, what their children see of them, in all rows of one data set after another."""
    size, constraints, samples = problem.size, problem.constraints, problem.samples
    known, bent = ~np.isnan(constraints.weights), np.array(list(curves or []), int)
    response = np.arange(size)
    response[bent] = size + np.arange(len(bent))
    if curves:
        parts = np.split(np.column_stack(list(curves.values())), np.cumsum([len(s.values) for s in samples])[:-1])
        samples = tuple(_with_curves(sample, bent, part) for sample, part in zip(samples, parts, strict=True))
    width, columns = size + len(bent), np.append(np.arange(size), bent)
    samples += tuple(_as_noise_sized_row(shift, columns) for shift in mean_shifts(problem))
    roles = _roles(samples, size, len(problem.samples))
    # With no data set left to tell its weights, a variable has no causes but the required ones.
    silent = (roles[:, : len(problem.samples)] == SEVERED).all(axis=1)
    roles[silent, : len(problem.samples)] = TARGETED
    allowed = constraints.allowed & ~silent | constraints.required

    adjusted = np.flatnonzero(known.any(axis=0))
    remainders = np.zeros((width, len(adjusted)))
    remainders[:size] = -np.nan_to_num(constraints.weights[:, adjusted])
    remainders[response[adjusted], np.arange(len(adjusted))] = 1
    response[adjusted] = width + np.arange(len(adjusted))

    rows = np.array([sample.rows - 1.0 for sample in samples])
    gram = np.empty((width + len(adjusted), width + len(adjusted), len(rows)))
    np.stack([sample.covariance for sample in samples], axis=-1, out=gram[:width, :width])
    gram[:width, :width] *= rows
    gram[:width, width:] = remainders.T @ gram[:width, :width]
    gram[width:, :width] = gram[:width, width:].swapaxes(0, 1)
    gram[width:, width:] = remainders.T @ gram[width:, :width]

    kept = [kept_rows(sample) for sample in samples]
    values = np.vstack(kept)
    return Data(
        gram=gram,
        rows=rows,
        roles=roles,
        real=len(problem.samples),
        response=response,
        constraints=np.array([packed(allowed), packed(constraints.required), packed(known)]),
        values=np.ascontiguousarray(np.hstack([values, values @ remainders]).T, np.float32),
        value_starts=np.cumsum([0, *map(len, kept)]),
    )


def kept_rows(sample: Sample, most: int = MOST_SHAPE_ROWS) -> Floats:
    """Evenly spaced rows, centred; never more than the data set is worth."""
    count = int(min(len(sample.values), sample.rows, most))
    if count < FEWEST_SHAPE_ROWS:
        return sample.values[:0]
    return spaced_rows(sample.values, count)


def _as_noise_sized_row(shift: Shift, columns: Ints) -> Sample:
    covariance = shift.sample.covariance[np.ix_(columns, columns)] / shift.offset_variance
    return replace(shift.sample, covariance=covariance, values=np.empty((0, len(columns))))


def _roles(samples: tuple[Sample, ...], size: int, real: int) -> Ints:
    roles = np.full((size, len(samples)), ORDINARY, np.int8)
    roles[:, real:] = SHIFTED
    for k, sample in enumerate(samples):
        roles[sample.targets, k] = TARGETED if k < real else SEVERED
        roles[sample.severed, k] = SEVERED
    return roles


def _with_curves(sample: Sample, bent: Ints, curves: Floats) -> Sample:
    values = np.hstack([sample.values, sample.values[:, bent]])
    values[:, bent] = curves
    return replace(sample, values=values, covariance=np.cov(values.T))
