"""`causalweave discover`."""

import json
import re
import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

import causalweave as cw
from causalweave.cli import arguments
from causalweave.cli.cluster import on_cluster


def discover(
    files: arguments.Files,
    by: arguments.By = None,
    rename: arguments.Rename = None,
    columns: arguments.Columns = None,
    ignore: arguments.Ignore = None,
    transform: arguments.Transform = None,
    adjust: arguments.Adjust = None,
    interventions: arguments.Interventions = None,
    knowledge: arguments.Knowledge = None,
    weights: Annotated[
        Literal["auto", "shared", "separate"],
        Option(help="One set of weights, or one causal order with each data set's own; auto asks the data."),
    ] = "auto",
    method: Annotated[
        Literal["bayes", "em", "adversarial", "group-lasso", "continuous"],
        Option(help="The default, or a paper's estimator. group-lasso and continuous depend on units."),
    ] = "bayes",
    settings: Annotated[
        list[str] | None,
        Option(
            "--set", metavar="NAME=VALUE", help="One of the method's own settings, such as penalty=0.1; repeatable."
        ),
    ] = None,
    bootstrap: Annotated[int, Option(help="Resamples, which give a paper's estimator probabilities.")] = 0,
    confounders: Annotated[int, Option(help="At most this many common causes that no data set measured.")] = 0,
    cycles: Annotated[bool, Option("--cycles", help="Allow feedback loops.")] = False,
    equal_variance: Annotated[
        bool, Option("--equal-variance", help="Assume that all noise has one variance; depends on units.")
    ] = False,
    form: Annotated[Literal["table", "csv", "json"], Option("--format", help="How to print the edges.")] = "table",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Also write edges.csv, result.json and report.html here.")
    ] = None,
    seed: Annotated[int, Option(help="Seeds the sampling.")] = 0,
    n_jobs: Annotated[int, Option(help="Cores to use; -1 is all.")] = -1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster that has this scheduler.")
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop then, even if the chains do not agree yet.")
    ] = None,
    progress: Annotated[
        bool | None, Option("--progress/--no-progress", help="Show a bar; by default, only in a terminal.")
    ] = None,
) -> None:
    """Learn one graph from data sets with the same or overlapping columns.

    Columns are matched by name. The edges go to standard output, everything else to standard error.
    """
    from causalweave.cli import output
    from causalweave.methods import settings_of

    chosen = settings_of(method, dict(map(_setting, settings or []))) or method
    if out is not None:
        output.make_folder(out)  # now, so that a wrong path does not cost a whole run
    with (
        nullcontext() if scheduler is None else on_cluster(scheduler),
        warnings.catch_warnings(action="ignore", category=cw.ConvergenceWarning),  # the summary says it
    ):
        result = cw.discover(
            files,
            by=by,
            knowledge=knowledge,
            **arguments.data_options(rename, columns, ignore, transform, adjust, interventions),
            weights=weights,
            method=chosen,
            bootstrap=bootstrap,
            confounders=confounders,
            cycles=cycles,
            equal_variance=equal_variance,
            seed=seed,
            n_jobs=n_jobs,
            time_limit=time_limit,
            progress=progress,
        )
    if out is not None:
        output.write_result(result, out)
    output.show(result, form)


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name.replace("-", "_"), json.loads(re.sub(r"^\.", "0.", value.lower()))
    except ValueError:
        raise cw.InputError(
            f"--set {text!r} is not a setting. Give NAME=VALUE, with a number, true or false."
        ) from None
