"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from causalweave.errors import InputError

Files = Annotated[list[Path], Argument(help="A file for each data set (CSV, TSV, Excel, Parquet), or a folder.")]
By = Annotated[
    str | None, Option(metavar="COLUMN", help="With one file: the column that names each row's data set.")
]
Rename = Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename a column everywhere; repeatable.")]
Columns = Annotated[list[str] | None, Option(metavar="A,B", help="Use only these columns as variables.")]
Ignore = Annotated[list[str] | None, Option(metavar="A,B", help="Leave out these columns, such as identifiers.")]
Transform = Annotated[
    list[str] | None,
    Option(metavar="[A,B=]KIND", help="log or arcsinh, of every variable or of those named; repeatable."),
]
Adjust = Annotated[
    list[str] | None,
    Option(metavar="A,B", help="Covariates, such as age or batch, to regress out in each data set."),
]
Interventions = Annotated[
    list[str] | None,
    Option(
        metavar="DATASET=A,B:hard|FILE",
        help="What an experiment acted on, or a CSV file with the columns file and target; repeatable.",
    ),
]
Knowledge = Annotated[
    Path | None,
    Option(metavar="FILE", help="Required and forbidden edges and tiers, as JSON or in Tetrad's format."),
]


def data_options(
    rename: Rename,
    columns: Columns,
    ignore: Ignore,
    transform: Transform,
    adjust: Adjust,
    interventions: Interventions,
) -> dict[str, Any]:
    """These options as `discover` and `check` take them."""
    return {
        "rename": dict(_sides("--rename", text, "OLD=NEW") for text in rename) if rename else None,
        "columns": _names(columns),
        "ignore": _names(ignore),
        "transform": _transform(transform or []),
        "adjust": _names(adjust),
        "interventions": [_intervention(text) for text in interventions] if interventions else None,
    }


def _names(texts: list[str] | None) -> list[str] | None:
    """Split at commas, except inside double quotes."""
    import csv

    return [name.strip() for text in texts for name in next(csv.reader([text]), []) or [""]] if texts else None


def _sides(option: str, text: str, form: str) -> tuple[str, str]:
    left, _, right = text.rpartition("=")
    if not (left and right):
        raise InputError(f"{option} {text!r} is not understood. Give {form}.")
    return left, right


def _transform(texts: list[str]) -> str | dict[str, str] | None:
    if len(texts) == 1 and "=" not in texts[0]:
        return texts[0]
    pairs = [_sides("--transform", text, "one KIND for all the variables, or NAME=KIND for each") for text in texts]
    return {name: kind for names, kind in pairs for name in _names([names]) or []} or None


def _intervention(text: str) -> str | dict[str, dict[str, str]]:
    if "=" not in text or Path(text).is_file():
        return text
    data_set, names = _sides("--interventions", text, "DATASET=VARIABLE, or a file")
    targets: dict[str, str] = {}
    for name in _names([names]) or []:
        variable, _, kind = name.rpartition(":")
        targets |= {variable: kind} if kind in ("hard", "soft") and variable else {name: "soft"}
    return {data_set: targets}
