"""The main job: data sets in, one causal graph out."""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, Literal

from causalweave.api.loading import load_study
from causalweave.api.progress import reporting
from causalweave.api.provenance import provenance
from causalweave.errors import ConvergenceWarning
from causalweave.inference.workers import one_blas_thread
from causalweave.methods import Settings, checked_method
from causalweave.result import Result, label
from causalweave.study import Knowledge, Preparation, checked_model, checked_run


def discover(
    data: Any,
    *,
    by: Hashable | None = None,
    weights: Literal["auto", "shared", "separate"] = "auto",
    method: str | Settings = "bayes",
    interventions: Any = None,
    transform: str | Mapping[Any, str] | None = None,
    adjust: Any = None,
    knowledge: Knowledge | str | PathLike | None = None,
    columns: Any = None,
    ignore: Any = None,
    rename: Mapping[Any, str] | None = None,
    confounders: int = 0,
    cycles: bool = False,
    equal_variance: bool = False,
    bootstrap: int = 0,
    seed: int = 0,
    n_jobs: int = -1,
    time_limit: float | None = None,
    progress: bool | None = None,
) -> Result:
    """Learn one linear causal graph from data sets that may each hold only some of the variables.

    Args:
        data: A mapping or a list of pandas or Polars frames, 2-D arrays, paths or `cw.Summary`, or one of them.
            Columns are matched by name; an array's are `x0`, `x1`, ... The data is never modified.
        by: For one table, the column that names each row's data set.
        weights: "shared" is one set of weights; "separate" is one causal order, with each data set's own edges
            and weights; "auto" decides from the evidence.
        method: "bayes" averages over graphs by their evidence. The papers' estimators are "em", "adversarial",
            "group-lasso" and "continuous", of which the last two depend on the units. To change one's settings,
            give an object instead, such as `cw.GroupLasso(penalty=0.1)`.
        interventions: The variables that an experiment acted on, by data set: `{"lab_b": ["mek"]}`. They are soft,
            unless given as `cw.Hard("mek")`. Or the path of a CSV file with the columns `file` and `target`.
        transform: "log" or "arcsinh" for every variable, or a mapping from names to those.
        adjust: Covariates, such as age or batch, to regress out within each data set.
        knowledge: A `cw.Knowledge`, or the path of one as JSON or in Tetrad's format. It always binds.
        columns: Use only these columns as variables.
        ignore: Leave out these columns, such as identifiers and dates.
        rename: Old names of columns and new ones. Every other option but `by` takes the new names.
        confounders: At most this many common causes that no data set measured.
        cycles: Whether to allow feedback loops.
        equal_variance: Assume that all noise terms have one variance. The answer then depends on the units.
        bootstrap: For a paper's estimator, how many resamples to fit for probabilities and intervals.
        seed: Seeds the sampling. The same data and seed give the same edges.
        n_jobs: How many cores to use; -1 is all. It does not change the answer.
        time_limit: Seconds after which to stop even if the chains do not agree yet.
        progress: Whether to show a bar on standard error; by default, only in a terminal.

    Raises:
        InputError: Before any search, naming the data set, the column and the remedy.

    Warns:
        ConvergenceWarning: If the chains did not agree, or the time limit cut the fit short.
    """
    options = {name: value for name, value in locals().items() if name != "data"}
    run = checked_run(seed, n_jobs, time_limit, progress)
    model = checked_model(weights, equal_variance, confounders, cycles)
    chosen = checked_method(method, bootstrap, model)
    preparation = Preparation.of(columns, ignore, adjust, transform)
    with one_blas_thread():
        study, frames, paths = load_study(
            data, by, rename, preparation=preparation, interventions=interventions, knowledge=knowledge, **model
        )
        chosen.check_data(study)
        with reporting(progress) as report:
            study, estimate = chosen.fit(study, replace(run, report=report))
        result = label(study, estimate, chosen.name, provenance(frames, paths, options))
    if not result.converged:
        warnings.warn(result.notes[0], ConvergenceWarning, stacklevel=2)
    return result
