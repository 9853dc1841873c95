"""The command line. Commands import the numeric libraries when they run, so that `--help` is quick."""

import atexit
import gc
import sys

import typer

from causalweave.cli import simulate
from causalweave.cli.check import check
from causalweave.cli.discover import discover
from causalweave.cli.effect import effect
from causalweave.cli.export import export
from causalweave.cli.flags import with_flags
from causalweave.cli.suggest import suggest
from causalweave.errors import InputError

app = typer.Typer(
    help="Learn one causal graph from many data sets.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    # Typer ends quietly on a closed pipe, but only if it meets that before Python's own last flush.
    result_callback=lambda _: sys.stdout.flush(),
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(discover)
app.command()(check)
app.command()(effect)
app.command()(suggest)
app.command()(export)
app.add_typer(simulate.app, name="simulate")


def main(arguments: list[str] | None = None) -> None:
    # The libraries load hundreds of thousands of lasting objects, which the collector would walk again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(arguments, prog_name="causalweave")
    except InputError as error:
        print(f"Error: {with_flags(str(error))}", file=sys.stderr)
        sys.exit(2)
