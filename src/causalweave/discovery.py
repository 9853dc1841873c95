"""The main job: data sets in, one causal graph out."""

import warnings
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Literal

from causalweave.errors import ConvergenceWarning
from causalweave.methods import Settings, checked_method
from causalweave.progress import reporting
from causalweave.provenance import provenance
from causalweave.reading import read
from causalweave.result import Result, label
from causalweave.study import assemble, checked_model, checked_run


def discover(
    data: Any,
    *,
    by: Hashable | None = None,
    weights: Literal["auto", "shared", "separate"] = "auto",
    method: str | Settings = "bayes",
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
        data: A mapping or a list of pandas or Polars frames, 2-D arrays or CSV paths, or one of them alone.
            Columns are matched by name; an array's are `x0`, `x1`, ... The data is never modified.
        by: For one table, the column that names each row's data set.
        weights: "shared" is one set of weights; "separate" is one causal order, with each data set's own edges
            and weights; "auto" decides from the evidence.
        method: "bayes" averages over graphs by their evidence. The papers' estimators are "em", "adversarial",
            "group-lasso" and "continuous", of which the last two depend on the units. To change one's settings,
            give an object instead, such as `cw.GroupLasso(penalty=0.1)`.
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
    frames = read(data, by)
    study = assemble(frames, **model)
    chosen.check_data(study)
    with reporting(progress) as report:
        study, estimate = chosen.fit(study, replace(run, report=report))
    result = label(study, estimate, chosen.name, provenance(data, frames, options))
    if not result.converged:
        warnings.warn(result.notes[0], ConvergenceWarning, stacklevel=2)
    return result
