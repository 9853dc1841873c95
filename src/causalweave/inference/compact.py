"""Compiling code whose loops are all short.

Unrolling such loops makes them no faster, and doubles the time that LLVM takes. numba has no option to turn it off
for one function, so these decorators, which otherwise act like those in `compiled`, ask LLVM for small code.
"""

from typing import Any, cast

import numba
from llvmlite.binding import Linkage
from numba.core import codegen, compiler, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from causalweave.inference.compiled import OPTIONS, Function, cached


class _OwnCopies(codegen.JITCodeLibrary):
    """Each function calls its own copies of others.

    They would otherwise be shared by name with whichever was loaded first, and copies round differently: the run
    that compiles would differ in the last digits from later ones, and a cluster's workers from each other.
    """

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class _SmallCode(lowering.Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")
        self.library.__class__ = _OwnCopies


@register_pass(mutates_CFG=True, analysis_only=False)
class _SmallLowering(typed_passes.NativeLowering):
    _name = "causalweave_small_lowering"
    lowering_class = _SmallCode


class _Pipeline(compiler.Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_SmallLowering if step is typed_passes.NativeLowering else step, text)
            for step, text in pipeline.passes
        ]
        return [pipeline]


_OPTIONS: dict[str, Any] = OPTIONS | {"pipeline_class": _Pipeline}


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
