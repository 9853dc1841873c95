"""Which columns to use, and how: as variables, transformed variables or covariates."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from causalweave.arrays import Floats
from causalweave.errors import InputError, listed
from causalweave.study.cells import NUMERIC_KINDS, check_header, column_error
from causalweave.study.names import as_names, matched

TRANSFORMS = {"log": np.log, "arcsinh": np.arcsinh}


@dataclass(frozen=True)
class Preparation:
    columns: list[str] | None = None
    ignore: list[str] = field(default_factory=list)
    adjust: list[str] = field(default_factory=list)
    transform: str | dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: Any, ignore: Any, adjust: Any, transform: Any) -> "Preparation":
        if isinstance(transform, Mapping):
            transform = {str(label): kind for label, kind in transform.items()}
        for kind in transform.values() if isinstance(transform, dict) else [] if transform is None else [transform]:
            if not (isinstance(kind, str) and kind in TRANSFORMS):
                raise InputError(
                    f"transform holds {kind!r}. Give 'log' or 'arcsinh', or a mapping from names to those."
                )
        chosen = None if columns is None else as_names("columns", columns)
        return cls(chosen, as_names("ignore", ignore), as_names("adjust", adjust), transform or {})

    def matched(self, every: Collection[str]) -> "Preparation":
        """With each name spelled as in `every`, the columns of all the data sets."""
        columns, ignore, adjust = (
            [matched(option, label, every) for label in getattr(self, option) or []]
            for option in ("columns", "ignore", "adjust")
        )
        if both := [label for label in ignore if label in adjust or label in columns]:
            raise InputError(f"ignore leaves out {listed(both)}, which `columns` or `adjust` names. Name it once.")
        found = Preparation(None if self.columns is None else columns, ignore, adjust, self.transform)
        if isinstance(self.transform, str):
            return found
        variables = dict.fromkeys(found.variables(every))
        return replace(found, transform={matched("transform", k, variables): v for k, v in self.transform.items()})

    def variables(self, labels: Collection[str]) -> list[str]:
        wanted = set(labels if self.columns is None else self.columns) - {*self.ignore, *self.adjust}
        return [label for label in labels if label in wanted]

    def transform_of(self, label: str) -> str | None:
        return self.transform if isinstance(self.transform, str) else self.transform.get(label)

    def apply_transforms(self, name: Hashable, variables: list[str], values: Floats) -> None:
        for label, column in zip(variables, values, strict=True):
            if kind := self.transform_of(label):
                for row in np.flatnonzero(column <= 0) if kind == "log" else []:
                    finding = f"row {row + 1} is {column[row]:g}, which has no logarithm."
                    raise column_error(name, label, f"{finding} Use the transform 'arcsinh', or choose by name.")
                TRANSFORMS[kind](column, out=column)

    def check_covariates(self, name: Hashable, labels: Collection[str]) -> None:
        for label in self.adjust:
            if label not in labels:
                remedy = "Add it (as a constant, if it does not vary there), or do not adjust for it."
                raise column_error(name, label, f"`adjust` needs it in every data set. {remedy}")

    def covariates(self, name: Hashable, frame: pd.DataFrame) -> Floats:
        """(terms, rows), NaN where a number is empty. Text gets a term for each level but the first."""
        header = frame.columns.tolist()
        self.check_covariates(name, header)
        check_header(name, [label for label in header if label in self.adjust])
        terms = [np.zeros((0, len(frame)))]
        for label in sorted(self.adjust):
            cells = frame[label]
            if cells.dtype.kind == "M":
                cells = (cells - cells.min()).dt.total_seconds()
            elif cells.dtype == object:
                cells = cells.infer_objects()
            if cells.dtype.kind in NUMERIC_KINDS:
                terms.append(cells.to_numpy(np.float64, na_value=np.nan)[None])
                if np.isinf(terms[-1]).any() or np.isfinite(terms[-1]).sum() <= len(frame) / 2:
                    raise column_error(name, label, "to adjust for it, give finite numbers in most of its cells.")
            else:
                codes, levels = cells.factorize(use_na_sentinel=False)
                if len(levels) > len(frame) / 2:
                    finding = f"it is text with {len(levels)} different values, too many to adjust for."
                    raise column_error(name, label, f"{finding} Make it numeric, or leave it out with `ignore`.")
                terms.append((codes == np.arange(1, len(levels))[:, None]).astype(float))
        return np.vstack(terms)

    def notes(self) -> list[str]:
        sentences = [f"Regressed out {listed(self.adjust)} within each data set."] if self.adjust else []
        by_name = {} if isinstance(self.transform, str) else self.transform
        for kind in TRANSFORMS:
            labels = (
                "every variable" if self.transform == kind else listed(k for k in by_name if by_name[k] == kind)
            )
            if labels:
                sentences.append(f"Took the {kind} of {labels}, and weights are on that scale.")
        return sentences
