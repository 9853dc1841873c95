"""Learn one causal graph from many data sets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from causalweave.errors import ConvergenceWarning, InputError

if TYPE_CHECKING:
    from causalweave import metrics, simulate
    from causalweave.api.checking import check
    from causalweave.api.discovery import discover
    from causalweave.api.estimator import CausalDiscovery
    from causalweave.cdmini.settings import EM, Adversarial
    from causalweave.checks import Check
    from causalweave.effects import Effect
    from causalweave.multidag.settings import Continuous, GroupLasso
    from causalweave.result import Confounder, Differences, Equivalent, Graph, Result
    from causalweave.saving import load
    from causalweave.study import Hard, Knowledge, Summary

__version__ = "0.1.0"
__all__ = [
    "EM",
    "Adversarial",
    "CausalDiscovery",
    "Check",
    "Confounder",
    "Continuous",
    "ConvergenceWarning",
    "Differences",
    "Effect",
    "Equivalent",
    "Graph",
    "GroupLasso",
    "Hard",
    "InputError",
    "Knowledge",
    "Result",
    "Summary",
    "check",
    "discover",
    "load",
    "metrics",
    "simulate",
]

# Loaded on first use, so that `causalweave --help` does not wait for pandas and numba.
_SUBMODULES = {"metrics", "simulate"}
_HOMES = {
    "check": "api.checking",
    "discover": "api.discovery",
    "Check": "checks",
    "EM": "cdmini.settings",
    "Adversarial": "cdmini.settings",
    "Continuous": "multidag.settings",
    "GroupLasso": "multidag.settings",
    "Equivalent": "result",
    "Confounder": "result",
    "Graph": "result",
    "Result": "result",
    "Differences": "result",
    "Hard": "study",
    "Knowledge": "study",
    "Summary": "study",
    "Effect": "effects",
    "CausalDiscovery": "api.estimator",
    "load": "saving",
}


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
