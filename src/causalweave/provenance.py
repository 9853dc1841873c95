"""What an answer was made from, as plain values that JSON can hold."""

import hashlib
import os
from collections.abc import Hashable, Mapping, Set
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from causalweave import __version__
from causalweave.study import Hard
from causalweave.study.names import as_names


def provenance(data: Any, frames: Mapping[Hashable, pd.DataFrame], options: Mapping[str, Any]) -> dict[str, Any]:
    """`data` and `options` are as the user gave them, and `frames` is what was read."""
    inputs = [
        {"name": plain(name), "path": path, "shape": list(frame.shape), "sha256": _digest(frame)}
        for (name, frame), path in zip(frames.items(), paths(data, len(frames)), strict=True)
    ]
    return {"version": __version__, "seed": plain(options["seed"]), "options": plain(options), "inputs": inputs}


def paths(data: Any, count: int) -> list[str | None]:
    """The file of each of `count` data sets, where it has one."""
    sources = data.values() if isinstance(data, Mapping) else data if isinstance(data, list | tuple) else [data]
    found = [os.fspath(source) if isinstance(source, str | os.PathLike) else None for source in sources]
    return found if len(found) == count else [found[0] if len(found) == 1 else None] * count


def plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray | pd.Index):
        return plain(value.tolist())
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if np.isfinite(value) else str(value)
    if isinstance(value, Hard):  # in the form that `interventions` takes too
        return dict.fromkeys(as_names("cw.Hard", value.variable), "hard")
    if is_dataclass(value):
        return {"type": type(value).__name__} | {f.name: plain(getattr(value, f.name)) for f in fields(value)}
    if isinstance(value, Mapping):
        return {_key(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        return [plain(item) for item in (sorted(value, key=str) if isinstance(value, Set) else value)]
    return str(value)


def _key(key: Hashable) -> str:
    return " -> ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _digest(frame: pd.DataFrame) -> str:
    """Of the table as read, so the same numbers have the same hash in any file format."""
    numeric = np.array([dtype.kind in "iufb" for dtype in frame.dtypes], bool)
    digest = hashlib.sha256(repr(frame.columns.tolist()).encode(errors="backslashreplace"))
    numbers = frame if numeric.all() else frame.loc[:, numeric]
    digest.update(np.ascontiguousarray(numbers.to_numpy("<f8", na_value=np.nan).T).ravel().data)
    if not numeric.all():
        digest.update(frame.loc[:, ~numeric].to_csv(index=False, lineterminator="\n").encode(errors="replace"))
    return digest.hexdigest()
