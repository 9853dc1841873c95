"""What an answer was made from, as plain values that JSON can hold."""

import hashlib
from collections.abc import Hashable, Mapping, Set
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from causalweave import __version__
from causalweave.study import Hard
from causalweave.study.names import as_names


def provenance(
    frames: Mapping[Hashable, pd.DataFrame], paths: Mapping[Hashable, str], options: Mapping[str, Any]
) -> dict[str, Any]:
    """`frames` is what was read, from any `paths`, and `options` are as the user gave them."""
    inputs = [
        {"name": plain(name), "path": paths.get(name), "shape": list(frame.shape), "sha256": _digest(frame)}
        for name, frame in frames.items()
    ]
    return {"version": __version__, "seed": plain(options["seed"]), "options": plain(options), "inputs": inputs}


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
