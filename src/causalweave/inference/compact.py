"""Compiling code whose loops are all short.

Unrolling such loops makes them no faster, and doubles the time that LLVM takes. So these decorators,
which otherwise act like those in `compiled`, ask for small code.
"""

from typing import Any, cast

import numba

from causalweave.inference.compiled import OPTIONS, Function, cached
from causalweave.inference.pipelines import SMALL

_OPTIONS: dict[str, Any] = OPTIONS | {"pipeline_class": SMALL}


def compiled(function: Function) -> Function:
    """For a function that Python calls, and that makes arrays."""
    return cached(function, _OPTIONS)


def entry(function: Function) -> Function:
    """For a function that Python calls, and that allocates nothing."""
    return cached(function, _OPTIONS | {"_nrt": False})


def allocating(function: Function) -> Function:
    """For a function that only compiled code calls, and that makes arrays."""
    return _inner(function, _nrt=True)


def kernel(function: Function) -> Function:
    """For a function that only compiled code calls, and that allocates nothing."""
    return _inner(function, _nrt=False)


def _inner(function: Function, **more: Any) -> Function:
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True} | more
    return cast(Function, numba.njit(**options)(function))
