"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Files = Annotated[list[Path], Argument(help="CSV files, one for each data set.")]
By = Annotated[
    str | None, Option(metavar="COLUMN", help="With one file: the column that names each row's data set.")
]
