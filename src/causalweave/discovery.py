"""The main job: data sets in, one causal graph out."""

import warnings
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Literal

from causalweave.bayes import estimate as estimate_by_bayes
from causalweave.errors import ConvergenceWarning
from causalweave.progress import reporting
from causalweave.reading import read
from causalweave.result import Result, label
from causalweave.study import assemble, checked_model, checked_run


def discover(
    data: Any,
    *,
    by: Hashable | None = None,
    weights: Literal["auto", "shared", "separate"] = "auto",
    confounders: int = 0,
    cycles: bool = False,
    equal_variance: bool = False,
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
        confounders: At most this many common causes that no data set measured.
        cycles: Whether to allow feedback loops.
        equal_variance: Assume that all noise terms have one variance. The answer then depends on the units.
        seed: Seeds the sampling. The same data and seed give the same edges.
        n_jobs: How many cores to use; -1 is all. It does not change the answer.
        time_limit: Seconds after which to stop even if the chains do not agree yet.
        progress: Whether to show a bar on standard error; by default, only in a terminal.

    Raises:
        InputError: Before any search, naming the data set, the column and the remedy.

    Warns:
        ConvergenceWarning: If the chains did not agree.
    """
    run = checked_run(seed, n_jobs, time_limit, progress)
    model = checked_model(weights, equal_variance, confounders, cycles)
    study = assemble(read(data, by), **model)
    with reporting(progress) as report:
        estimate = estimate_by_bayes(study.problem, replace(run, report=report))
    result = label(study, estimate)
    if not result.converged:
        warnings.warn(" ".join(result.notes), ConvergenceWarning, stacklevel=2)
    return result
