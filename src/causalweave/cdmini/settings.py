"""What `method=` accepts for the CD-MiNi estimators. The solvers are imported only to fit."""

import math
from dataclasses import dataclass
from importlib.util import find_spec
from numbers import Integral, Real
from typing import TYPE_CHECKING

import numpy as np

from causalweave.arrays import Floats
from causalweave.errors import InputError, is_a
from causalweave.problem import Problem

if TYPE_CHECKING:
    from causalweave.inference.chains import Clock


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What both estimators take."""

    penalty: float | None = None
    threshold: float = 0.1
    own_units: bool = False
    identical_noise: bool = False
    restarts: int = 4

    def __post_init__(self) -> None:
        if self.penalty is not None:
            self._check_amount("penalty")
        self._check_amount("threshold")
        self._check_count("restarts", 1)
        for name in ("own_units", "identical_noise"):
            self._check(name, isinstance(getattr(self, name), bool | np.bool_), "True or False")

    def _check_amount(self, name: str) -> None:
        value = getattr(self, name)
        valid = is_a(value, Real) and 0 <= float(value) < math.inf
        self._check(name, valid, "a finite number, 0 or more")

    def _check_count(self, name: str, least: int, most: float = math.inf) -> None:
        value = getattr(self, name)
        valid = is_a(value, Integral) and least <= int(value) <= most
        span = f", {least} or more" if most == math.inf else f" from {least} to {most}"
        self._check(name, valid, f"a whole number{span}")

    def _check(self, name: str, valid: bool, wanted: str) -> None:
        if not valid:
            raise InputError(f"{type(self).__name__}'s {name} is {getattr(self, name)!r}. Give {wanted}.")


@dataclass(frozen=True, kw_only=True)
class EM(Settings):
    """CD-MiNi's maximum likelihood estimator, with a Gaussian mixture for each noise term in each data set.

    Args:
        penalty: What each edge costs, in log likelihood. By default half the log of all rows, as in BIC.
        threshold: Weights no larger than this are dropped, and the rest refitted.
        own_units: Apply the threshold in the data's own units, as the paper does, instead of standard units.
        identical_noise: Give each variable the same noise in every data set (the paper's Corollary 1).
        restarts: How many searches on the covariances supply starting graphs.
        components: Gaussians in each mixture.
        exact_states: A group of noise terms with more joint states than this is approximated.
        iterations: The most EM iterations for the chosen graph.
    """

    components: int = 2
    exact_states: int = 1024
    iterations: int = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_count("components", 2, 8)
        self._check_count("exact_states", self.components, 4096)
        self._check_count("iterations", 1)

    def fit(self, problem: Problem, rng: np.random.Generator, clock: "Clock") -> Floats:
        """Weights in standard units, (1, variables + confounders, variables), with causes in rows."""
        from causalweave.cdmini.em import fit

        return fit(problem, self, rng, clock)


@dataclass(frozen=True, kw_only=True)
class Adversarial(Settings):
    """CD-MiNi's likelihood-free estimator: a network generates each noise term, and MMD compares with the data.

    Args:
        penalty: What each edge costs, with MMD scaled to match log likelihood. By default as in BIC.
        threshold: Weights no larger than this are dropped, and the rest refitted.
        own_units: Apply the threshold in the data's own units, as the paper does, instead of standard units.
        identical_noise: Give each variable the same noise in every data set (the paper's Corollary 1).
        restarts: How many searches on the covariances supply starting graphs.
        steps: Gradient steps for each graph that is tried. The chosen graph gets four times as many.
        learning_rate: Adam's largest step for the networks. Weights move a tenth as fast.
        batch: Features of the kernel in each minibatch.
        width: Hidden units in each noise term's network.
    """

    steps: int = 60
    learning_rate: float = 0.05
    batch: int = 64
    width: int = 8

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_count("steps", 1, 10**8)
        self._check_amount("learning_rate")
        self._check("learning_rate", self.learning_rate > 0, "a number above 0")
        self._check_count("batch", 1, 1024)
        self._check_count("width", 1, 1024)
        if not (find_spec("jax") and find_spec("optax")):
            raise InputError('The adversarial method needs JAX. In the clone, run: pip install ".[adversarial]"')

    def fit(self, problem: Problem, rng: np.random.Generator, clock: "Clock") -> Floats:
        """Weights in standard units, (1, variables + confounders, variables), with causes in rows."""
        from causalweave.cdmini.adversarial import fit

        return fit(problem, self, rng, clock)
