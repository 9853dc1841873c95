"""The methods by name, and which options and data each can take."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import compress
from typing import Any

from causalweave import bayes
from causalweave.cdmini.settings import EM, Adversarial
from causalweave.errors import InputError, listed
from causalweave.estimate import Estimate
from causalweave.inference.compiled import on_compile, with_stack_room
from causalweave.multidag.settings import Continuous, GroupLasso
from causalweave.problem import Run
from causalweave.result import notes
from causalweave.robustness.cleaning import cleaned
from causalweave.robustness.doubt import doubted
from causalweave.study import Study, checked_count

Settings = EM | Adversarial | GroupLasso | Continuous
SETTINGS: dict[str, type[Settings]] = {
    "em": EM,
    "adversarial": Adversarial,
    "group-lasso": GroupLasso,
    "continuous": Continuous,
}


@dataclass(frozen=True)
class Method:
    name: str
    settings: Settings | None  # the default method has none
    bootstrap: int

    @property
    def least_squares(self) -> bool:
        return self.name in notes.LEAST_SQUARES

    @with_stack_room
    def fit(self, study: Study, run: Run) -> tuple[Study, Estimate]:
        """The estimate, and the study that it is of: the default method mends the data, and notes what it did."""
        with on_compile(lambda: run.report("compiling", 0.0)):
            if self.settings is None:
                problem = cleaned(study.problem)
                trusting = bayes.estimate(problem, run)
                estimate = doubted(problem, trusting)
                said = (*notes.on_treatments(problem, study.variables), *notes.on_doubt(trusting, estimate))
                return replace(study, problem=problem, notes=study.notes + said), estimate
            from causalweave import resampling

            together = study.measured_together
            return study, resampling.estimate(self.settings, self.bootstrap, study.problem, together, run)

    def check_data(self, study: Study) -> None:
        if study.problem.confounders > study.problem.size:
            raise InputError(
                f"confounders is {study.problem.confounders}, but {study.problem.size} variables allow at most as "
                "many hidden causes. Allow fewer."
            )
        if study.standardised and (self.least_squares or study.problem.equal_variance):
            option = f"method={self.name!r}" if self.least_squares else "equal_variance"
            raise InputError(
                f"{option} needs the variables' own units, which the correlation matrix {study.data_sets[0]!r} has "
                "lost. Add its standard deviations, or use the default settings."
            )
        for name, panel, sample in zip(study.data_sets, study.panels, study.samples, strict=True):
            if self.least_squares and len(sample.targets):
                raise InputError(
                    f"method={self.name!r} takes all noise to be alike, so it cannot use interventions or constant "
                    f"columns: in data set {name!r}, {listed(study.variables[v] for v in sample.targets)}. Use the "
                    "default method, or leave that data set out."
                )
            if self.least_squares and (missing := list(compress(study.variables, ~panel))):
                raise InputError(
                    f"method={self.name!r} needs every variable in every data set, but data set {name!r} lacks "
                    f"{listed(missing)}. Use the default method, or keep only the columns that all have."
                )


def checked_method(method: Any, bootstrap: Any, model: Mapping[str, Any]) -> Method:
    """`method` is a name or a settings object, and `model` is from `checked_model`."""
    bootstrap = checked_count("bootstrap", bootstrap, "the number of resamples")
    settings = method if isinstance(method, Settings) else settings_of(method, {})
    if settings is None:
        if bootstrap:
            raise InputError(
                "method='bayes' cannot be combined with bootstrap: it gives probabilities already. Leave bootstrap "
                f"out, or choose one of {listed(SETTINGS)}."
            )
        return Method("bayes", None, 0)
    name = next(name for name, kind in SETTINGS.items() if isinstance(settings, kind))
    chosen = Method(name, settings, bootstrap)
    if chosen.least_squares:
        fits = "an acyclic graph without hidden causes, with each data set's own weights"
        refused = {
            "weights": model["weights"] == "shared",
            "confounders": model["confounders"],
            "cycles": model["cycles"],
        }
    else:
        fits = "one set of weights, and a noise distribution for each variable"
        refused = {"weights": model["weights"] == "separate", "equal_variance": model["equal_variance"]}
    if options := " or ".join(f"{option}={model[option]!r}" for option, given in refused.items() if given):
        raise InputError(
            f"method={name!r} cannot be combined with {options}: it fits {fits}. Leave that out, or use the "
            "default method."
        )
    return chosen


def settings_of(name: Any, values: Mapping[str, Any]) -> Settings | None:
    """The settings object of the method with this name."""
    if not (isinstance(name, str) and name in ("bayes", *SETTINGS)):
        raise InputError(
            f"method is {name!r}. Give one of {listed(['bayes', *SETTINGS])}, or settings such as cw.GroupLasso()."
        )
    known = [field.name for field in fields(SETTINGS[name])] if name in SETTINGS else []
    if unknown := [key for key in values if key not in known]:
        remedy = f"Choose from {', '.join(known)}" if known else "It learns its own from the data"
        raise InputError(f"method={name!r} has no setting {listed(unknown)}. {remedy}.")
    return SETTINGS[name](**values) if name in SETTINGS else None
