"""`causalweave suggest`."""

import sys
from typing import Annotated

from typer import Option, echo

from causalweave.cli.saved import Form, Saved

KEY = "Doubt is how many wrong or missing edges the study can expect to test. Share is its part of all doubt."


def suggest(
    result: Saved,
    size: Annotated[int, Option(help="How many variables the next study can measure.")] = 4,
    intervene: Annotated[bool, Option("--intervene", help="Rank variables to intervene on instead.")] = False,
    form: Form = "table",
) -> None:
    """Say which study would settle the most doubt, best first."""
    import pandas as pd

    from causalweave import saving, suggestion
    from causalweave.cli import output

    studies = suggestion.suggest(saving.load(result), size, intervene=intervene)
    if form == "table":
        echo(f"doubt  share  {'intervene on' if intervene else 'measure together'}")
        for study in studies:
            echo(f"{study.doubt:5.2f}  {study.share:5.0%}  {', '.join(map(repr, study))}")
    else:
        table = pd.DataFrame(map(list, studies)).rename(columns=lambda place: f"variable_{place + 1}")
        output.print_table(table.assign(doubt=[s.doubt for s in studies], share=[s.share for s in studies]), form)
    print(KEY, file=sys.stderr)
