"""The names of variables in options."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Integral
from typing import Any

from causalweave.errors import InputError, listed
from causalweave.reading import spelled


def as_names(option: str, given: Any) -> list[str]:
    """One name, several or None, as text like the columns' names."""
    if given is None:
        return []
    if isinstance(given, str | Integral):
        return [str(given)]
    if not isinstance(given, Iterable):
        raise InputError(f"{option} is {given!r}. Give a column's name, or a list of names.")
    return list(dict.fromkeys(map(str, given)))


def matched(option: str, name: str, known: Collection[str]) -> str:
    """The variable's own spelling of a name that an option gave."""
    if (found := spelled(name, known)) in known:
        return found
    folded = {label.casefold(): label for label in known}
    close = get_close_matches(name.casefold(), folded, 1)
    remedy = f"Did you mean {folded[close[0]]!r}?" if close else f"Choose from {listed(known)}."
    raise InputError(f"{option} names {name!r}, which is not among the variables. {remedy}")
