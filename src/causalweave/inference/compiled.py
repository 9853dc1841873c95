"""How hot loops are compiled."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from causalweave.inference.pipelines import USUAL

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered into vector lanes, but infinities and NaN keep their meaning.
OPTIONS: dict[str, Any] = {
    "nogil": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
}


def compiled(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code for later runs."""
    return cached(function, OPTIONS | {"pipeline_class": USUAL})


def cached(function: Function, options: dict[str, Any]) -> Function:
    """`compiled`, with these options for numba."""
    # numba notices edits to a function's own file only, so its cache is also named for the files that it calls.
    function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):x}"
    return cast(Function, numba.njit(cache=True, **options)(function))


def kernel(function: Function) -> Function:
    """Compile a function that only compiled code calls, and that allocates nothing.

    Without reference counts it compiles faster, and threads that read one array do not slow each other.
    """
    return cast(Function, register_jitable(_nrt=False, **OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a small function as part of each caller, which spares compiling what it calls once more."""
    return cast(Function, numba.njit(inline="always")(function))


def with_stack_room(function: Function) -> Function:
    """For a function under which numba compiles: give its frame a large block of CPython's stack.

    The stack otherwise grows in blocks of 16 kB, and numba's deep calls map and unmap those 200,000 times.
    """
    function.__code__ = function.__code__.replace(co_stacksize=2**16)
    return function


def is_loaded(function: Any) -> bool:
    """Whether a compiled function is ready to run at once."""
    return bool(function.signatures)


@contextmanager
def on_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever numba compiles, as opposed to loading cached code."""

    class Listener(event.Listener):
        def on_start(self, _event: event.Event) -> None:
            notify()

        def on_end(self, _event: event.Event) -> None:
            """Only the start is of interest."""

    with event.install_listener("numba:compile", Listener()):
        yield


@cache
def _checksum(folder: Path) -> int:
    files = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    return zlib.crc32(b"".join(file.read_bytes() for file in files))
