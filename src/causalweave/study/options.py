"""Check the options that say what to fit and how to run."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from causalweave.errors import InputError, is_a
from causalweave.problem import Run


def checked_count(name: str, value: Any, meaning: str) -> int:
    if not (is_a(value, Integral) and value >= 0):
        raise InputError(f"{name} is {value!r}. Give {meaning}, 0 or more.")
    return int(value)


def checked_model(weights: Any, equal_variance: Any, confounders: Any, cycles: Any) -> dict[str, Any]:
    """The fields of `Problem` that describe the model."""
    if not (isinstance(weights, str) and weights in ("auto", "shared", "separate")):
        raise InputError(f"weights is {weights!r}. Give 'auto', 'shared' or 'separate'.")
    confounders = checked_count("confounders", confounders, "the most hidden causes to allow")
    switches = {"equal_variance": equal_variance, "cycles": cycles}
    for name, value in switches.items():
        if not isinstance(value, bool | np.bool_):
            raise InputError(f"{name} is {value!r}. Give True or False.")
    return {"weights": weights, "confounders": confounders} | {name: bool(on) for name, on in switches.items()}


def checked_run(seed: Any, n_jobs: Any, time_limit: Any, progress: Any) -> Run:
    seed = checked_count("seed", seed, "a whole number")
    if not (is_a(n_jobs, Integral) and n_jobs != 0):
        raise InputError(f"n_jobs is {n_jobs!r}. Give the number of cores to use, or -1 for all of them.")
    if not (time_limit is None or (is_a(time_limit, Real) and time_limit > 0)):
        raise InputError(f"time_limit is {time_limit!r}. Give a number of seconds above 0, or leave it out.")
    if progress not in (None, True, False):
        raise InputError(f"progress is {progress!r}. Give True or False, or leave it out.")
    return Run(seed, int(n_jobs), None if time_limit is None else float(time_limit))
