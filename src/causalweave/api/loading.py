"""From what the user gave to a study, for `discover` and `check` alike."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import pandas as pd

from causalweave.errors import InputError
from causalweave.reading import lists_edges, read
from causalweave.study import Study, assemble, with_summaries_as_tables


def load_study(
    data: Any, by: Hashable | None, rename: Any, **options: Any
) -> tuple[Study, dict[Hashable, pd.DataFrame], dict[Hashable, str]]:
    """The study, the tables as they were read, and their files. `options` are those of `assemble`."""
    notes: list[str] = []
    paths: dict[Hashable, str] = {}
    frames = read(with_summaries_as_tables(data), by, rename=rename, notes=notes, paths=paths)
    try:
        study = assemble(frames, paths={name: paths.get(name) for name in frames}, **options)
    except InputError as error:
        if graphs := [name for name, frame in frames.items() if lists_edges(frame)]:
            raise InputError(
                f"Data set {graphs[0]!r} lists edges, not measurements. Leave it out, or give the folder instead "
                "of its files: lists of edges in a folder are skipped."
            ) from error
        # What was skipped, or nearly matched, often explains the error.
        raise InputError(" ".join([str(error), *notes])) from error.__cause__
    return replace(study, notes=(*notes, *study.notes)), frames, paths
