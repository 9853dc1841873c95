"""The arguments of the commands that work on a saved result."""

from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from causalweave.errors import InputError, listed

if TYPE_CHECKING:
    from causalweave.result import Result

Saved = Annotated[Path, Argument(help="The folder that discover --out wrote, or its result.json.")]
DataSet = Annotated[str | None, Option(metavar="NAME", help="Within this data set alone.")]
Form = Annotated[Literal["table", "csv", "json"], Option("--format", help="How to print the answer.")]


def data_set_named(result: "Result", text: str | None) -> Hashable | None:
    """A name can be a number or a date, which the command line only has as text."""
    names = {str(name): name for name in result}
    if text is None or text in result.data_sets:
        return text
    if text not in names:
        raise InputError(f"There is no data set {text!r}. Choose one of {listed(names)}.")
    return names[text]
