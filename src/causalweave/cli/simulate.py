"""`causalweave simulate`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import causalweave as cw


def simulate(
    kind: Annotated[
        Literal["overlapping"],
        Argument(metavar="KIND", help="overlapping: labs that measured different variables of one system."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the data sets and truth.csv.")],
    variables: Annotated[int, Option(min=2, help="Variables in all.")] = 6,
    measured: Annotated[int, Option(min=2, help="Variables in each data set.")] = 4,
    data_sets: Annotated[int, Option(min=1, help="How many data sets.")] = 3,
    rows: Annotated[int, Option(min=3, help="Rows in each data set.")] = 1000,
    noise: Annotated[Literal["paper", "strong", "gaussian"], Option(help="The noise terms' shape.")] = "paper",
    seed: Annotated[int, Option(min=0, help="Seeds the graph and the data.")] = 0,
) -> None:
    """Write data sets with a known graph, and that graph."""
    from causalweave.cli import output

    generate = getattr(cw.simulate, kind)
    simulation = generate(variables, measured, data_sets=data_sets, rows=rows, noise=noise, seed=seed)
    tables = {**simulation.data, "truth": simulation.edges}
    output.make_folder(out)
    for name, table in tables.items():
        output.write_csv(table, out / f"{name}.csv")
    print(f"Wrote {', '.join(f'{name}.csv' for name in tables)} into {out}.", file=sys.stderr)
