"""Python values as strict JSON, and back. What JSON lacks becomes an object whose `$type` says what it is."""

import math
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from typing import Any, get_args, get_type_hints

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from causalweave.result import Result

TAG = "$type"


def _records_in(hint: Any) -> Iterator[type]:
    if isinstance(hint, type) and is_dataclass(hint):
        yield hint
        inner = tuple(get_type_hints(hint).values())
    else:
        inner = get_args(hint)
    for part in inner:
        yield from _records_in(part)


# The only classes that a file can name: the dataclasses that a result's annotations lead to.
RECORDS = {record.__name__: record for record in _records_in(Result)}


def encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    match value:
        case float() if not math.isfinite(value):
            return _tagged("float", text=str(value))
        case None | str() | int() | float():
            return value
        case list():
            return [encode(item) for item in value]
        case tuple():
            return _tagged("tuple", items=list(value))
        case dict() if TAG not in value and all(isinstance(key, str) for key in value):
            return {key: encode(item) for key, item in value.items()}
        case dict():
            return _tagged("mapping", pairs=[list(pair) for pair in value.items()])
        case date():
            return _tagged("timestamp" if isinstance(value, datetime) else "date", text=value.isoformat())
        case np.ndarray():
            return _encode_array(value)
        case pd.RangeIndex():
            return _tagged("range", start=value.start, stop=value.stop, step=value.step, name=value.name)
        case pd.Index():
            return _tagged("index", name=value.name, **_column(value))
        case pd.DataFrame() if set(value.dtypes) == {np.dtype(float)}:
            return _tagged("matrix", index=value.index, columns=value.columns, data=value.to_numpy())
        case pd.DataFrame():
            data = [_column(column) for _, column in value.items()]
            return _tagged("table", index=value.index, columns=value.columns, data=data)
        case _ if type(value) in RECORDS.values():
            return _tagged(type(value).__name__, **{f.name: getattr(value, f.name) for f in fields(value)})
        case _:
            return str(value)  # anything hashable can name a data set


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    parts = {key: decode(item) for key, item in value.items() if key != TAG}
    return BUILDERS[value[TAG]](**parts) if TAG in value else parts


def _tagged(tag: str, /, **parts: Any) -> dict[str, Any]:
    return {TAG: tag, **encode(parts)}


def _column(values: "pd.Index[Any] | pd.Series[Any]") -> dict[str, Any]:
    return {"dtype": str(values.dtype), "data": values.tolist()}


def _encode_array(array: NDArray[Any]) -> dict[str, Any]:
    """One bit a cell for whether it is nonzero, and the bytes of those that are: draws are mostly zeros."""
    present, dtype = array != 0, array.dtype.newbyteorder("<")
    mask, values = (
        b64encode(part.tobytes()).decode() for part in (np.packbits(present), array[present].astype(dtype))
    )
    return _tagged("array", dtype=dtype.str, shape=list(array.shape), mask=mask, values=values)


def _array(dtype: str, shape: list[int], mask: str, values: str) -> NDArray[Any]:
    present = np.unpackbits(np.frombuffer(b64decode(mask), np.uint8))[: math.prod(shape)].view(bool).reshape(shape)
    array = np.zeros(shape, dtype)
    array[present] = np.frombuffer(b64decode(values), dtype)
    return array


def _table(index: "pd.Index[Any]", columns: "pd.Index[Any]", data: list[dict[str, Any]]) -> pd.DataFrame:
    series = {place: pd.Series(column["data"], dtype=column["dtype"]) for place, column in enumerate(data)}
    return pd.DataFrame(series, pd.RangeIndex(len(index))).set_axis(index).set_axis(columns, axis="columns")


BUILDERS: dict[str, Callable[..., Any]] = {
    "float": lambda text: float(text),
    "tuple": lambda items: tuple(items),
    "mapping": lambda pairs: dict(pairs),
    "timestamp": lambda text: pd.Timestamp(text),
    "date": lambda text: date.fromisoformat(text),
    "array": _array,
    "range": pd.RangeIndex,
    "index": lambda name, dtype, data: pd.Index(data, dtype=dtype, name=name, tupleize_cols=False),
    "matrix": pd.DataFrame,
    "table": _table,
    **RECORDS,
}
