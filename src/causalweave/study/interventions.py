"""Which variables an experiment acted on, in each data set."""

import os
import warnings
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from causalweave.errors import InputError, listed
from causalweave.reading.files import bare_name
from causalweave.study.names import as_names, matched

Targets = dict[str, bool]  # whether the intervention on each is hard
FORM = 'Give a mapping such as {"lab_b": ["mek"]}, or the path of a CSV file with the columns file and target.'


@dataclass(frozen=True)
class Hard:
    """An intervention that cut this variable off from its causes. A plain name only changes its noise."""

    variable: str


def targets_by_data_set(
    interventions: Any, paths: Mapping[Hashable, str | None], variables: Collection[str]
) -> tuple[dict[Hashable, Targets], list[str]]:
    """Every data set's targets, and notes. `paths` has each data set's file, by which it can be named too."""
    targets: dict[Hashable, Targets] = {name: {} for name in paths}
    notes = []
    sources = [] if interventions is None else interventions
    for source in sources if isinstance(sources, list | tuple) else [sources]:
        if isinstance(source, str | os.PathLike):
            entries = _from_file(source)
            # One file often describes more experiments than are analysed at once.
            if any(_named(key, paths) for key, _ in entries):
                if absent := {key: None for key, given in entries if given and not _named(key, paths)}:
                    notes.append(f"{os.fspath(source)} also names {listed(absent)}, which were not given.")
                entries = [(key, given) for key, given in entries if _named(key, paths)]
        elif isinstance(source, Mapping):
            entries = list(source.items())
        else:
            raise InputError(f"interventions is {interventions!r}. {FORM}")
        for key, given in entries:
            if len(names := _named(key, paths)) != 1:
                finding = "fits several data sets" if names else "is no data set"
                raise InputError(f"interventions names {key!r}, which {finding}. Choose from {listed(paths)}.")
            for target, hard in declared(key, given):
                variable = matched(f"interventions for data set {names[0]!r}", target, variables)
                targets[names[0]][variable] = hard or targets[names[0]].get(variable, False)
    return targets, notes


def _named(key: Hashable, paths: Mapping[Hashable, str | None]) -> list[Hashable]:
    if key in paths:
        return [key]
    text, files = str(key), {name: Path(path or "") for name, path in paths.items()}
    return (
        [name for name in paths if str(name) == text]
        or [name for name, file in files.items() if file.name and (file == Path(text) or file.name == text)]
        or [name for name, file in files.items() if bare_name(Path(text)) in (name, file.stem) and text]
    )


def declared(key: Hashable, given: Any) -> Iterator[tuple[str, bool]]:
    """Each target that was given for one data set, and whether it is hard."""
    if isinstance(given, Hard):
        yield from ((variable, True) for variable in as_names("cw.Hard", given.variable))
    elif isinstance(given, Mapping):
        for variable, kind in given.items():
            if kind not in ("hard", "soft"):
                raise InputError(f"interventions calls {variable!r} in {key!r} {kind!r}. Give 'soft' or 'hard'.")
            yield str(variable), kind == "hard"
    elif isinstance(given, list | tuple | set | frozenset):
        for item in given:
            yield from declared(key, item)
    else:
        yield from ((variable, False) for variable in as_names("interventions", given))


def _from_file(path: str | os.PathLike) -> list[tuple[Hashable, Any]]:
    """One row a target. A column `kind` makes it hard by saying so; any other text there is a description."""
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            table = pd.read_csv(path, dtype=str, na_filter=False, index_col=False, encoding="utf-8-sig")
    except pd.errors.ParserWarning as error:  # pandas would drop the further cells
        raise InputError(
            f"{os.fspath(path)} has more cells in a row than names. Give each target a row."
        ) from error
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the interventions in {os.fspath(path)}: {error}. {FORM}") from error
    table = table.rename(columns=lambda label: label.strip().lower()).rename(columns={"data_set": "file"})
    if not {"file", "target"} <= set(table.columns):
        raise InputError(f"{os.fspath(path)} has the columns {listed(table.columns)}. {FORM}")
    entries: list[tuple[Hashable, Any]] = []
    for row in table.map(str.strip).to_dict("records"):
        hard = row.get("kind", "").lower() == "hard"
        entries.append((row["file"], (Hard(row["target"]) if hard else row["target"]) if row["target"] else None))
    return entries
