"""`causalweave discover`."""

import warnings
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import causalweave as cw


def discover(
    files: Annotated[list[Path], Argument(help="CSV files, one for each data set.")],
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="With one file: the column that names each row's data set.")
    ] = None,
    weights: Annotated[
        Literal["auto", "shared", "separate"],
        Option(help="One set of weights, or one causal order with each data set's own; auto asks the data."),
    ] = "auto",
    confounders: Annotated[int, Option(help="At most this many common causes that no data set measured.")] = 0,
    cycles: Annotated[bool, Option("--cycles", help="Allow feedback loops.")] = False,
    equal_variance: Annotated[
        bool, Option("--equal-variance", help="Assume that all noise has one variance; depends on units.")
    ] = False,
    form: Annotated[Literal["table", "csv", "json"], Option("--format", help="How to print the edges.")] = "table",
    out: Annotated[Path | None, Option(metavar="DIR", help="Also write the tables into this folder.")] = None,
    seed: Annotated[int, Option(help="Seeds the sampling.")] = 0,
    n_jobs: Annotated[int, Option(help="Cores to use; -1 is all.")] = -1,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop then, even if the chains do not agree yet.")
    ] = None,
    progress: Annotated[
        bool | None, Option("--progress/--no-progress", help="Show a bar; by default, only in a terminal.")
    ] = None,
) -> None:
    """Learn one graph from data sets with overlapping columns.

    Columns are matched by name. The edges go to standard output, everything else to standard error.
    """
    from causalweave.cli import output

    if out is not None:
        output.make_folder(out)  # now, so that a wrong path does not cost a whole run
    with warnings.catch_warnings(action="ignore", category=cw.ConvergenceWarning):  # the summary says it
        result = cw.discover(
            files,
            by=by,
            weights=weights,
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
