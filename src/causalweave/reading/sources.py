"""Name the data sets, and send each to its reader."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from causalweave.errors import InputError
from causalweave.reading.csv_file import read_csv
from causalweave.reading.groups import split
from causalweave.reading.memory import as_frame
from causalweave.reading.names import match_names


def read(
    data: Any,
    by: Hashable | None = None,
    *,
    rename: Mapping[Any, str] | None = None,
    notes: list[str] | None = None,
) -> dict[Hashable, pd.DataFrame]:
    """One frame for each data set, in the order given. A frame may share memory with the caller's."""
    return match_names(_frames(data, by), rename, [] if notes is None else notes)


def _frames(data: Any, by: Hashable | None) -> dict[Hashable, pd.DataFrame]:
    sources = _named(data)
    if not sources:
        raise InputError("No data sets were given. Give at least one table or file.")
    if by is None:
        return {name: _frame(name, source) for name, source in sources.items()}
    if len(sources) > 1:
        raise InputError(
            f"`by` splits one table into data sets, but {len(sources)} tables were given. "
            "Stack them into one table, or leave `by` out."
        )
    [(name, source)] = sources.items()
    return split(name, _frame(name, source, labels=str(by)), str(by))


def _frame(name: Hashable, source: Any, labels: str | None = None) -> pd.DataFrame:
    return read_csv(name, Path(source), labels) if _is_path(source) else as_frame(name, source)


def _is_path(source: Any) -> bool:
    return isinstance(source, str | PathLike)


def _named(data: Any) -> dict[Hashable, Any]:
    if isinstance(data, Mapping):
        return dict(data)
    sources = data if isinstance(data, list | tuple) else [data]
    file_names = iter(_file_names([Path(source) for source in sources if _is_path(source)]))
    return {next(file_names) if _is_path(source) else place: source for place, source in enumerate(sources)}


def _file_names(paths: Sequence[Path]) -> list[str]:
    """Each file's stem, or its path where two files would otherwise have one name."""
    for path, count in Counter(path.resolve() for path in paths).items():
        if count > 1:
            raise InputError(f"The file {path} was given {count} times. Give each file once.")
    stems = Counter(path.stem for path in paths)
    names = [path.stem if stems[path.stem] == 1 else str(path) for path in paths]
    # One file's path can itself be another's stem: a.csv, b/a.csv and a.csv.gz.
    return names if len(set(names)) == len(names) else [str(path) for path in paths]
