"""`causalweave check`."""

import causalweave as cw
from causalweave.cli import arguments

STATES = {True: "holds", False: "fails", None: "untested"}


def check(
    files: arguments.Files,
    by: arguments.By = None,
    rename: arguments.Rename = None,
    columns: arguments.Columns = None,
    ignore: arguments.Ignore = None,
    transform: arguments.Transform = None,
    adjust: arguments.Adjust = None,
    interventions: arguments.Interventions = None,
    knowledge: arguments.Knowledge = None,
) -> None:
    """Say whether the data sets meet the model's assumptions, without fitting it."""
    options = arguments.data_options(rename, columns, ignore, transform, adjust, interventions)
    for found in cw.check(files, by=by, knowledge=knowledge, **options):
        state = "note" if found.name == "input" else "DOUBT" if found.doubt else STATES[found.holds]
        print(f"{state:<8}  {found.name:<14}  {found.message}")
