"""`causalweave simulate KIND`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option, Typer

import causalweave as cw
from causalweave.errors import listed

if TYPE_CHECKING:
    from causalweave.simulate import Simulation

Out = Annotated[Path, Option(metavar="DIR", help="The folder for the data sets and truth.csv.")]
Variables = Annotated[int, Option(min=2, help="Variables in all.")]
DataSets = Annotated[int, Option(min=1, help="How many data sets.")]
Rows = Annotated[int, Option(min=3, help="Rows in each data set.")]
Seed = Annotated[int, Option(min=0, help="Seeds the graph and the data.")]
# Repeated from the generator, which `--help` must not wait for.
Flaw = Literal[
    "outliers", "shared-scale", "skewed", "saturation", "measurement-error", "common-cause", "autocorrelated"
]

app = Typer(help="Write data sets with a known graph, and that graph.", no_args_is_help=True)


@app.command()
def overlapping(
    out: Out,
    variables: Variables = 6,
    measured: Annotated[int, Option(min=2, help="Variables in each data set.")] = 4,
    data_sets: DataSets = 3,
    rows: Rows = 1000,
    noise: Annotated[Literal["paper", "strong", "gaussian"], Option(help="The noise terms' shape.")] = "paper",
    hidden_causes: Annotated[int, Option(min=0, help="Unmeasured common causes, of two variables each.")] = 0,
    cycle: Annotated[bool, Option("--cycle", help="Close one cycle of three variables or more.")] = False,
    flaw: Annotated[Flaw | None, Option(help="One way in which the data break the model.")] = None,
    weight_spread: Annotated[
        float, Option(min=0, help="Each data set scales each weight by 1 +- up to this.")
    ] = 0.0,
    seed: Seed = 0,
) -> None:
    """Labs that measured different variables of one system."""
    simulation = cw.simulate.overlapping(
        variables,
        measured,
        data_sets=data_sets,
        rows=rows,
        noise=noise,
        hidden_causes=hidden_causes,
        cycle=cycle,
        flaw=flaw,
        weight_spread=weight_spread,
        seed=seed,
    )
    _write(simulation, out)
    for children in simulation.hidden_children:
        print(f"A hidden cause acts on {', '.join(sorted(children))}.", file=sys.stderr)


@app.command()
def cohorts(
    out: Out,
    variables: Variables = 32,
    data_sets: DataSets = 8,
    rows: Rows = 20,
    links: Annotated[int | None, Option(help="Edges in the union; by default 0.75 p log2(p).")] = None,
    share: Annotated[float, Option(help="The share of them that each cohort has.", show_default="1/3")] = 1 / 3,
    noise: Annotated[Literal["gaussian", "uniform"], Option(help="The noise terms' shape.")] = "gaussian",
    noise_spread: Annotated[
        tuple[float, float], Option(help="Log standard deviation of noise levels: between variables, and cohorts.")
    ] = (0.0, 0.0),
    identifiable: Annotated[int | None, Option(min=0, help="Only so many cohorts keep equal noise.")] = None,
    random_units: Annotated[bool, Option("--random-units", help="Record each variable in a random unit.")] = False,
    seed: Seed = 0,
) -> None:
    """Cohorts with one causal order, and their own weights."""
    simulation = cw.simulate.cohorts(
        variables,
        data_sets,
        rows,
        links=links,
        share=share,
        noise=noise,
        noise_spread=noise_spread,
        identifiable=identifiable,
        random_units=random_units,
        seed=seed,
    )
    _write(simulation, out)


@app.command()
def expression(
    out: Out,
    network: Annotated[Path, Option(metavar="FILE", help="A CSV file of acyclic edges: cause, effect.")],
    data_sets: DataSets = 10,
    rows: Rows = 100,
    hill: Annotated[float, Option(min=0, help="The Hill function's exponent.")] = 2.0,
    changes: Annotated[int, Option(min=0, help="Edges that each data set adds, and drops.")] = 10,
    seed: Seed = 0,
) -> None:
    """Gene expression from Hill equations on a network."""
    from causalweave.reading import read

    [edges] = read(network).values()
    if edges.empty or not {"cause", "effect"} <= set(edges) or edges[["cause", "effect"]].isna().any(axis=None):
        raise cw.InputError(
            f"{network} is not a network. Give it the columns cause and effect, and one row an edge."
        )
    _write(cw.simulate.expression(edges, data_sets, rows, hill=hill, changes=changes, seed=seed), out)


def _write(simulation: "Simulation", out: Path) -> None:
    """The true graphs of single data sets get a folder, so that a pattern for the data sets does not match them."""
    from causalweave.cli import output

    tables = {**simulation.data, "truth": simulation.edges}
    tables |= {f"truths/{name}": simulation[name].edges for name in simulation.own_graphs}
    output.make_folder(out / "truths" if simulation.own_graphs else out)
    for name, table in tables.items():
        output.write_csv(table, out / f"{name}.csv")
    print(f"Wrote {listed(f'{name}.csv' for name in tables)} into {out}.", file=sys.stderr)
