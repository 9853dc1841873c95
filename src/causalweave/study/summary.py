"""A data set that is known only by its covariances, and the table that holds one in a file."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from causalweave.arrays import Floats
from causalweave.errors import InputError, listed
from causalweave.study.cells import MIN_ROWS, NUMERIC_KINDS, check_header

CORNER = "summary"
EXTRAS = ("rows", "mean", "sd")
ROUNDED = 1e-6
FORM = "Give cw.Summary(matrix, rows), or add a column 'rows' to the file, with their number."


@dataclass(frozen=True, eq=False)
class Summary:
    """A data set without its rows.

    Attributes:
        covariance: A square frame labelled by variable, as from `frame.cov()`, or an array (`x0`, `x1`, ...).
            With 1 all along the diagonal, it is taken for a correlation matrix.
        rows: How many independent rows it was computed from.
        means: By name, or in the matrix's order. They let an intervention's shift count.
        deviations: Standard deviations, which turn a correlation matrix into covariances.
    """

    covariance: Any
    rows: int
    means: Any = None
    deviations: Any = None

    def __post_init__(self) -> None:
        matrix = self.covariance
        if not isinstance(matrix, pd.DataFrame):
            if np.ndim(matrix) != 2:
                raise InputError("A Summary needs a square matrix of covariances, such as `frame.cov()`.")
            names = getattr(matrix, "columns", [f"x{place}" for place in range(np.shape(matrix)[1])])
            matrix = pd.DataFrame(np.asarray(matrix), columns=names)
        if matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"A Summary's matrix has the shape {matrix.shape}. Give a square one.")
        matrix = matrix.rename(index=str, columns=str)
        if matrix.index.is_unique and set(matrix.index) == set(matrix.columns):
            matrix = matrix.loc[matrix.columns]
        if not (isinstance(self.rows, Real) and MIN_ROWS <= float(self.rows) < np.inf and self.rows % 1 == 0):
            raise InputError(f"A Summary's rows is {self.rows!r}. Give a whole number, {MIN_ROWS} or more.")
        object.__setattr__(self, "rows", int(self.rows))
        object.__setattr__(self, "covariance", matrix.set_axis(matrix.columns))
        for name in ("means", "deviations"):
            object.__setattr__(self, name, _by_variable(name, getattr(self, name), matrix.columns))

    @property
    def standardised(self) -> bool:
        """Whether it has lost its variables' units."""
        return self.deviations is None and _has_unit_diagonal(self.covariance)

    def to_frame(self) -> pd.DataFrame:
        """The file form: write it with `to_csv(path, index=False)`."""
        extras = {"rows": self.rows, "mean": self.means, "sd": self.deviations}
        leading = {CORNER: self.covariance.columns} | {k: v for k, v in extras.items() if v is not None}
        table = pd.concat([pd.DataFrame(leading, self.covariance.index), self.covariance], axis="columns")
        return table.reset_index(drop=True)

    def moments(self, name: Hashable, labels: list[str]) -> tuple[Floats | None, Floats, Floats]:
        """The means, standard deviations and correlations of these variables, once they are found valid."""
        matrix = self.covariance.loc[labels, labels].apply(pd.to_numeric, errors="coerce").to_numpy(float)
        matrix = _mirrored(matrix)

        def refuse(wrong: Any, finding: str) -> None:
            for pair in np.argwhere(wrong):
                where = listed(dict.fromkeys(labels[place] for place in pair))
                raise InputError(f"Data set {name!r}, entry for {where}: {finding}")

        refuse(~np.isfinite(matrix), "it is not a number. Fill it in, or leave one of its variables out.")
        refuse(np.diag(matrix) < 0, "a variance cannot be negative. Correct it.")
        spread = np.sqrt(np.diag(matrix))
        bound = np.outer(spread, spread)
        refuse(np.abs(matrix - matrix.T) > ROUNDED * bound, "the two triangles differ. Make the matrix symmetric.")
        refuse(np.abs(matrix) > (1 + ROUNDED) * bound, "it implies a correlation beyond 1. Correct it.")
        correlation = (matrix + matrix.T) / 2 / np.where(bound > 0, bound, 1)
        if np.linalg.eigvalsh(correlation)[0] < -ROUNDED:
            raise InputError(
                f"Data set {name!r}: no rows could give this matrix, which is not positive semi-definite. Check it "
                "for slips, give more digits, or compute every entry from the same rows."
            )
        if self.deviations is not None:
            refuse(self.deviations[labels] <= 0, "a standard deviation must be above 0. Correct it.")
            if _has_unit_diagonal(self.covariance):
                spread = self.deviations[labels].to_numpy()
            refuse(
                ~np.isclose(self.deviations[labels], spread, 0.02, 0), "deviation and variance disagree. Give one."
            )
        return None if self.means is None else self.means[labels].to_numpy(), spread, correlation


def with_summaries_as_tables(data: Any) -> Any:
    """So that they are named, renamed and hashed like any other table."""
    if isinstance(data, Mapping):
        return {name: with_summaries_as_tables(source) for name, source in data.items()}
    if isinstance(data, list | tuple):
        return [with_summaries_as_tables(source) for source in data]
    return data.to_frame() if isinstance(data, Summary) else data


def recognised(name: Hashable, frame: pd.DataFrame) -> pd.DataFrame | Summary:
    """The summary that a table holds, or else the table."""
    size, header = len(frame), [label.lower() for label in frame.columns.tolist()]
    if size < 2 or not size <= len(header) <= size + 1 + len(EXTRAS):
        return frame
    labelled = len(header) > size and frame.dtypes.iloc[0].kind not in NUMERIC_KINDS
    labelled |= header[:2] == [CORNER, "rows"]
    # The first places, in case a variable has such a name too.
    extras = {key: header.index(key) for key in EXTRAS if key in header}
    extras = dict(sorted(extras.items(), key=lambda item: item[1])[: len(header) - size - labelled])
    matrix = frame.iloc[:, [place for place in range(labelled, len(header)) if place not in extras.values()]]
    labels = frame.iloc[:, 0].astype(str).str.strip().tolist() if labelled else matrix.columns
    named = header[:2] == [CORNER, "rows"] or (labelled and set(labels) == set(matrix.columns))
    if matrix.shape[1] != size or not (named or _is_symmetric(matrix)):
        return frame
    check_header(name, list(matrix.columns))
    given = {
        key: pd.to_numeric(frame.iloc[:, place], errors="coerce").set_axis(labels) for key, place in extras.items()
    }
    if "rows" not in given or given["rows"].nunique() != 1:
        raise InputError(
            f"Data set {name!r} is a square matrix, not observations, and needs one number of rows. {FORM}"
        )
    # After `rename`, the labels at the side are the old names, in the same order.
    in_order = set(labels) != set(matrix.columns)
    means, deviations = (v.to_numpy() if in_order and v is not None else v for v in map(given.get, ("mean", "sd")))
    try:
        return Summary(
            matrix.set_axis(matrix.columns if in_order else labels), given["rows"].max(), means, deviations
        )
    except InputError as error:
        raise InputError(f"Data set {name!r}: {error}") from error


def _is_symmetric(frame: pd.DataFrame) -> bool:
    """Or one triangle of such a matrix."""
    if not all(dtype.kind in "iuf" for dtype in frame.dtypes):
        return False
    matrix = _mirrored(frame.to_numpy(float, na_value=np.nan))
    return bool((np.diag(matrix) > 0).all() and np.allclose(matrix, matrix.T, atol=0))


def _mirrored(matrix: Floats) -> Floats:
    """Papers print one triangle."""
    return np.where(np.isnan(matrix), matrix.T, matrix)


def _has_unit_diagonal(matrix: pd.DataFrame) -> bool:
    return np.allclose(pd.to_numeric(np.diag(matrix.to_numpy()), errors="coerce"), 1)


def _by_variable(option: str, given: Any, labels: pd.Index) -> pd.Series | None:
    if given is None:
        return None
    try:
        named = isinstance(given, Mapping | pd.Series)
        values = (pd.Series(given).rename(index=str).reindex(labels) if named else pd.Series(given, labels)).astype(
            float
        )
    except (TypeError, ValueError):
        values = pd.Series(np.nan, labels)
    if lacking := labels[~np.isfinite(values)].tolist():
        raise InputError(f"A Summary's {option} lack a number for {listed(lacking)}. Give one for each variable.")
    return values
