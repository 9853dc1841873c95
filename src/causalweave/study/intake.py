"""Turn each table, of rows or of a summary, into valid data sets."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from causalweave.errors import InputError, listed
from causalweave.study.blocks import blocks
from causalweave.study.cells import column_error, numbers
from causalweave.study.data_set import DataSet, checked, from_rows
from causalweave.study.preparation import Preparation
from causalweave.study.summary import Summary, recognised


@dataclass
class Intake:
    columns: list[str]  # that are variables, as they first appear
    data_sets: dict[Hashable, DataSet] = field(default_factory=dict)
    sources: dict[Hashable, Hashable] = field(default_factory=dict)  # the table that each data set came from
    notes: list[str] = field(default_factory=list)
    standardised: bool = False  # the only data set is a correlation matrix


def take_in(frames: Mapping[Hashable, pd.DataFrame], preparation: Preparation) -> Intake:
    tables = {name: recognised(name, frame) for name, frame in frames.items()}
    headers = [(table.covariance if isinstance(table, Summary) else table).columns for table in tables.values()]
    every = dict.fromkeys(label for header in headers for label in header.tolist())
    preparation = preparation.matched(every)
    intake = Intake(preparation.variables(every), notes=preparation.notes())
    for name, table in tables.items():
        if isinstance(table, Summary):
            if table.standardised and len(tables) > 1:
                raise InputError(
                    f"Data set {name!r} is a correlation matrix. Beside other data sets, its lost units would pass "
                    "for different weights and noise. Add its standard deviations (`deviations=`, or a column 'sd' "
                    "in the file), or analyse it alone."
                )
            intake.standardised = table.standardised
            parts = {name: _from_summary(name, table, preparation)}
        else:
            parts = _from_frame(name, table, preparation)
        if len(parts) > 1:
            if taken := [part for part in parts if part in tables]:
                raise InputError(f"Data set {name!r} must be split, but {listed(taken)} is taken. Rename that one.")
            intake.notes.append(
                f"Data set {name!r} has blocks of empty cells, so it was split by what its rows measured into "
                f"{listed(parts)}. If a column names the rows' sources, give it as `by`."
            )
        intake.data_sets |= parts
        intake.sources |= dict.fromkeys(parts, name)
    intake.notes += _notes(intake)
    return intake


def _from_frame(name: Hashable, frame: pd.DataFrame, preparation: Preparation) -> dict[Hashable, DataSet]:
    header = preparation.variables(frame.columns.tolist())
    chosen = frame if len(header) == frame.shape[1] else frame.loc[:, frame.columns.isin(header)]
    variables, values = numbers(name, chosen, set(preparation.columns or ()))
    preparation.apply_transforms(name, variables, values)
    covariates, empty = preparation.covariates(name, frame), np.isnan(values)
    if not empty.any():
        return {name: from_rows(name, variables, values, covariates, header)}
    parts, found = blocks(name, variables, empty), {}
    for number, rows in enumerate(parts, start=1):
        label = name if len(parts) == 1 else f"{name} (part {number})"
        measured = np.flatnonzero(~empty[:, rows].all(axis=1))
        own = [variables[place] for place in measured]
        found[label] = from_rows(label, own, values[np.ix_(measured, rows)], covariates[:, rows], header)
    return found


def _from_summary(name: Hashable, summary: Summary, preparation: Preparation) -> DataSet:
    header = summary.covariance.columns.tolist()
    if not (variables := sorted(preparation.variables(header))):
        raise InputError(f"Data set {name!r} holds none of the chosen columns. Leave it out.")
    for label in filter(preparation.transform_of, variables):
        raise column_error(name, label, "a summary cannot be transformed. Transform the rows before summarising.")
    preparation.check_covariates(name, header)
    labels = variables + sorted(preparation.adjust)
    whole = DataSet(
        variables, np.zeros((len(labels), 0)), *summary.moments(name, labels), summary.rows, summary.rows
    )
    return checked(name, whole, header)


def _notes(intake: Intake) -> list[str]:
    sentences, data_sets = [], intake.data_sets
    if holed := {name: data_set for name, data_set in data_sets.items() if data_set.empty_cells}:
        cells, rows, worth = np.sum([(d.empty_cells, d.rows, d.worth) for d in holed.values()], axis=0)
        sentences.append(
            f"Used the incomplete rows of {listed(holed)} (empty cells: {cells:,.0f}), taking cells to be "
            f"missing at random. Their {rows:,.0f} rows count as {worth:,.0f}."
        )
    if summaries := [name for name, data_set in data_sets.items() if not data_set.scores.size]:
        sentences.append(
            f"Without rows for {listed(summaries)}, the noise's shape there cannot orient edges, and outliers or "
            "curves there cannot be noticed."
        )
    if intake.standardised:
        sentences.append(
            "A correlation matrix supports links and the directions that they imply. Weights are in standard "
            "deviations."
        )
    if clamped := [(name, label) for name, data_set in data_sets.items() for label in data_set.constant]:
        sentences.append(
            f"Took a constant column as clamped, cut off from its causes in that data set: {listed(clamped)}. "
            "If it was not measured there, empty it instead."
        )
    return sentences
