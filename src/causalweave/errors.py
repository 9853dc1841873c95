"""The one error that users' input can cause, and the one warning."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

LISTED = 8


class InputError(ValueError):
    """Wrong input. The message names the data set, the column and the remedy."""


class ConvergenceWarning(UserWarning):
    """Sampling stopped before the chains agreed, so the probabilities are less reliable."""


def listed(names: Iterable[object]) -> str:
    """Quoted names for a message, cut short so that a thousand columns do not bury the remedy."""
    remaining = iter(names)
    shown = ", ".join(map(repr, islice(remaining, LISTED)))
    more = sum(1 for _ in remaining)
    return f"{shown} and {more} more" if more else shown


def is_a(value: Any, kind: type) -> bool:
    """For an option that takes a kind of number: to Python, though not to users, True is one too."""
    return isinstance(value, kind) and not isinstance(value, bool)
