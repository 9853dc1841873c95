"""`causalweave effect`."""

import sys
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option, echo

from causalweave.cli.saved import DataSet, Form, Saved, data_set_named


def effect(
    result: Saved,
    cause: Annotated[str, Argument(help="The variable that is set one unit higher.")],
    effect: Annotated[str, Argument(help="The variable that responds.")],
    direct: Annotated[bool, Option("--direct", help="Only along their own edge, not along all paths.")] = False,
    data_set: DataSet = None,
    form: Form = "table",
) -> None:
    """Say what setting one variable does to another, with a 95% interval."""
    import pandas as pd

    from causalweave import effects, saving
    from causalweave.cli import output

    loaded = saving.load(result)
    found = effects.effect(loaded, cause, effect, direct=direct, data_set=data_set_named(loaded, data_set))
    if form == "table":
        echo(found.finding)
    else:
        output.print_table(pd.DataFrame([asdict(found)]).drop(columns="notes"), form)
    for note in found.notes:
        print(note, file=sys.stderr)
