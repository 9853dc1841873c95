"""What numba has no option for: results that do not depend on what was loaded first, and quicker compiling."""

from typing import Any

from llvmlite.binding import Linkage
from numba.core import codegen, compiler, lowering, typed_passes
from numba.core.compiler_machinery import register_pass


class _OwnCopies(codegen.JITCodeLibrary):
    """Each function calls its own copies of others.

    They would otherwise be shared by name with whichever was loaded first, and copies round differently: the run
    that compiles would differ in the last digits from later ones, and a cluster's workers from each other.
    """

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.private  # not "internal": the loader would offer those to others
        super()._optimize_final_module()


class _ForCallersOnly(_OwnCopies):
    """A function that Python never calls runs only as its callers' copies, so it needs no machine code itself."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()  # what callers copy from
        for function in self.get_defined_functions():
            if function.linkage == Linkage.external:  # private copies may differ from others of their name
                self._shared_module.get_function(function.name).linkage = Linkage.linkonce_odr
            function.linkage = Linkage.private  # and unused, so LLVM drops it
        super()._optimize_final_module()


def _pipeline(name: str, *attributes: str) -> type:
    """numba's own, with the libraries above, and these LLVM attributes on each function."""

    class Lower(lowering.Lower):
        def pre_lower(self) -> None:
            super().pre_lower()
            self.library.__class__ = _ForCallersOnly if self.flags.no_cpython_wrapper else _OwnCopies
            for attribute in attributes:
                self.function.attributes.add(attribute)

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.NativeLowering):
        _name = name
        lowering_class = Lower

    class Pipeline(compiler.Compiler):
        def define_pipelines(self) -> Any:
            (steps,) = super().define_pipelines()
            steps.passes = [
                (Lowering if step is typed_passes.NativeLowering else step, text) for step, text in steps.passes
            ]
            return [steps]

    return Pipeline


USUAL, SMALL = _pipeline("causalweave_usual"), _pipeline("causalweave_small", "optsize")
