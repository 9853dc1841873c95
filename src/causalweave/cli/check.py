"""`causalweave check`."""

import causalweave as cw
from causalweave.cli.arguments import By, Files

STATES = {True: "holds", False: "fails", None: "untested"}


def check(files: Files, by: By = None) -> None:
    """Say whether the data sets meet the model's assumptions, without fitting it."""
    for found in cw.check(files, by=by):
        print(f"{'DOUBT' if found.doubt else STATES[found.holds]:<8}  {found.name:<14}  {found.message}")
