"""Name the data sets, and send each to its reader."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pandas as pd

from causalweave.errors import InputError, listed
from causalweave.limits import check_data_sets, check_variables
from causalweave.reading.files import is_table, read_file, split_sheet, unpacked_name
from causalweave.reading.groups import split
from causalweave.reading.margins import without_row_labels
from causalweave.reading.memory import as_frame
from causalweave.reading.names import Frames, folded, match_names, spelled
from causalweave.reading.origin import Origin


def read(
    data: Any,
    by: Hashable | None = None,
    *,
    rename: Mapping[Any, str] | None = None,
    notes: list[str] | None = None,
    paths: dict[Hashable, str] | None = None,
) -> Frames:
    """One frame for each data set, in the order given. A frame may share memory with the caller's."""
    notes = [] if notes is None else notes
    labels = None if by is None else str(by)
    frames: Frames = {}
    variables: set[str] = set()
    files: dict[Hashable, str] = {}
    for name, frame, source in _tables(data, labels, notes):
        if name in frames:
            raise InputError(f"Two data sets are called {name!r}. Rename one.")
        variables.update(map(folded, frame.columns.tolist()))
        check_variables(len(variables), f"The data sets up to {name!r}" if frames else f"Data set {name!r}")
        frames[name] = without_row_labels(frame, f"Data set {name!r}", notes)
        check_data_sets(len(frames), "The input")
        if _is_path(source):
            files[name] = fspath(source)
    if not frames:
        raise InputError("No data sets were given. Give at least one table or file.")
    if labels is not None:
        if len(frames) > 1:
            raise InputError(
                f"`by` splits one table into data sets, but {len(frames)} tables were given ({listed(frames)}). "
                "Stack them into one table, or leave `by` out."
            )
        [(name, frame)] = frames.items()
        frames = split(name, frame, spelled(labels, frame.columns.tolist()))
        files = dict.fromkeys(frames, files[name]) if files else {}
    if paths is not None:
        paths |= files
    return match_names(frames, rename, notes)


def _tables(data: Any, labels: str | None, notes: list[str]) -> Iterator[tuple[Hashable, pd.DataFrame, Any]]:
    """Each table with its name and its source."""
    sources, in_folders = _named(data, notes)
    check_data_sets(len(sources), "The input")
    for name, source in sources:
        if not _is_path(source):
            yield name, as_frame(name, source), source
            continue
        path, chosen = split_sheet(Path(source))
        sheets = read_file(Origin(name, path, labels, notes, chosen))
        for sheet, frame in sheets.items():
            if path in in_folders and lists_edges(frame):
                notes.append(f"{path} lists edges, not measurements, so it was skipped.")
            elif len(sheets) == 1:
                yield name, frame, source
            else:
                yield sheet if len(sources) == 1 else f"{name}/{sheet}", frame, source


def lists_edges(frame: pd.DataFrame) -> bool:
    """As does the truth.csv that `causalweave simulate` writes beside the data sets."""
    ends = frame.iloc[:, :2]
    return ends.columns.tolist() == ["cause", "effect"] and ends.select_dtypes("number").empty


def _is_path(source: Any) -> bool:
    return isinstance(source, str | PathLike)


def _named(data: Any, notes: list[str]) -> tuple[list[tuple[Hashable, Any]], set[Path]]:
    """Each source with its name, a folder replaced by its files; and which files were found in that way."""
    given = (
        data.items() if isinstance(data, Mapping) else enumerate(data if isinstance(data, list | tuple) else [data])
    )
    sources: list[tuple[Hashable, Any]] = []
    in_folders: set[Path] = set()
    for key, source in given:
        if _is_path(source) and source != "" and Path(source).expanduser().is_dir():
            paths = _files_in(Path(source).expanduser(), notes)
            sources += [(f"{key}/{name}", path) for name, path in zip(_file_names(paths), paths, strict=True)]
            in_folders.update(paths)
        else:
            sources.append((key, source))
    if not isinstance(data, Mapping):
        names = iter(_file_names([Path(source) for _, source in sources if _is_path(source)]))
        sources = [(next(names) if _is_path(source) else key, source) for key, source in sources]
    return sources, in_folders


def _files_in(folder: Path, notes: list[str]) -> list[Path]:
    # Excel keeps a file that starts with ~$ beside each open workbook.
    entries = sorted(path for path in folder.glob("*") if not path.name.startswith((".", "~$")))
    tables = [path for path in entries if is_table(path)]
    if not tables:
        raise InputError(f"The folder {folder} holds no CSV, TSV, Excel, ods or Parquet file. Give one that does.")
    if others := [path.name for path in entries if not is_table(path)]:
        notes.append(f"In the folder {folder}, these are not tables and were skipped: {listed(others)}.")
    return tables


def _file_names(paths: Sequence[Path]) -> list[str]:
    """Each file's stem, or its path where two files would otherwise have one name."""
    for path, count in Counter(path.resolve() for path in paths).items():
        if count > 1:
            raise InputError(f"The file {path} was given {count} times. Give each file once.")
    stems = [split_sheet(path)[1] or unpacked_name(path).stem for path in paths]
    counts = Counter(stems)
    names = [stem if counts[stem] == 1 else str(path) for stem, path in zip(stems, paths, strict=True)]
    # One file's path can itself be another's stem: a.csv, b/a.csv and a.csv.csv.
    return names if len(set(names)) == len(names) else [str(path) for path in paths]
