"""Give each variable one spelling in all the data sets."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import combinations
from typing import Any

import pandas as pd

from causalweave.errors import InputError, listed

Frames = dict[Hashable, pd.DataFrame]
GREEK = {"alpha": "a", "beta": "b", "gamma": "g", "kappa": "k"}
GREEK_LETTERS = {ord(unicodedata.lookup(f"GREEK SMALL LETTER {name}")): short for name, short in GREEK.items()}


def spelled(name: str, variables: Collection[str]) -> str:
    """The one variable that `name` means, apart from case and outer spaces; otherwise `name` itself."""
    if name in variables:
        return name
    matches = {variable for variable in variables if folded(variable) == folded(name)}
    return matches.pop() if len(matches) == 1 else name


def match_names(frames: Frames, rename: Mapping[Any, Any] | None, notes: list[str]) -> Frames:
    if padded := sorted(name for name in _all_names(frames) if name.strip() not in ("", name)):
        notes.append(f"Spaces around the names {listed(padded)} were ignored.")
        frames = _renamed(frames, {name: name.strip() for name in padded})
    wishes = _wishes(rename, _all_names(frames))
    frames = _renamed(frames, wishes)

    same = _never_together(frames, folded)
    kept: dict[str, str] = {}
    for counts in same:
        best = min(counts, key=lambda name: (name not in wishes.values(), -counts[name], name))
        kept |= {name: best for name in counts if name != best}
    if kept:
        pairs = [f"{old} = {new}" for old, new in sorted(kept.items())]
        notes.append(f"Names that differ only in case are one variable, under the second: {listed(pairs)}.")
        frames = _renamed(frames, kept)

    if near := [sorted(counts) for counts in _never_together(frames, _skeleton)]:
        notes.append(
            f"Similar names were kept as different variables: {listed(' / '.join(names) for names in near)}. "
            f"If they are the same, join them with `rename`, such as {near[0][0]!r} to {near[0][1]!r}."
        )
    return frames


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().lower()


def _skeleton(name: str) -> str:
    """What IL6, IL-6 and il_6 have in common, or TNF-alpha and TNFa."""
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()).translate(GREEK_LETTERS)
    return re.sub("|".join(GREEK), lambda match: GREEK[match[0]], letters) or name


def _all_names(frames: Frames) -> set[str]:
    return {name for frame in frames.values() for name in frame.columns.tolist()}


def _wishes(rename: Mapping[Any, Any] | None, names: set[str]) -> dict[str, str]:
    """`rename`, for every spelling of each old name."""
    if rename is None:
        return {}
    if not isinstance(rename, Mapping) or not all(isinstance(new, str) and new.strip() for new in rename.values()):
        raise InputError(f"rename is {rename!r}. Give old names and new ones, such as {{'IL-6': 'IL6'}}.")
    spellings = _grouped(names, folded)
    wishes: dict[str, str] = {}
    for old, new in rename.items():
        if folded(str(old)) not in spellings:
            raise InputError(f"rename: no data set has a column {old!r}. Choose from {listed(sorted(names))}.")
        # A column that exists exactly so is meant alone: this is how to keep Cd4 apart from CD4.
        wishes |= dict.fromkeys([str(old)] if str(old) in names else spellings[folded(str(old))], new.strip())
    return wishes


def _grouped(names: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in sorted(names):
        groups[key(name)].append(name)
    return groups


def _never_together(frames: Frames, key: Callable[[str], str]) -> list[Counter[str]]:
    """Names with one key, and how many data sets measured each. Two that one data set measured are not one."""
    groups = [names for names in _grouped(_all_names(frames), key).values() if len(names) > 1]
    if not groups:
        return []
    holders = defaultdict(set)
    for place, frame in enumerate(frames.values()):
        for name in frame.columns[frame.notna().any().to_numpy()].tolist():
            holders[name].add(place)
    return [
        Counter({name: len(holders[name]) for name in names})
        for names in groups
        if all(holders[one].isdisjoint(holders[other]) for one, other in combinations(names, 2))
    ]


def _renamed(frames: Frames, new: Mapping[str, str]) -> Frames:
    return {name: _with_names(name, frame, new) for name, frame in frames.items()} if new else frames


def _with_names(data_set: Hashable, frame: pd.DataFrame, new: Mapping[str, str]) -> pd.DataFrame:
    names = pd.Index([new.get(name, name) for name in frame.columns.tolist()])
    if not names.has_duplicates or frame.columns.has_duplicates:
        return frame.set_axis(names, axis="columns")
    # A stacked table has a column for each spelling, of which each data set fills one.
    filled = frame.notna().any().to_numpy()
    if names[filled].has_duplicates:
        name = names[filled][names[filled].duplicated()][0]
        raise InputError(
            f"Data set {data_set!r}: the columns {listed(frame.columns[names == name])} would both be {name!r}. "
            "Give them different names, or remove one."
        )
    keep = filled | ~(names.isin(names[filled]) | names.duplicated())
    return frame.set_axis(names, axis="columns").loc[:, keep]
