"""The checks that need no fit."""

from collections.abc import Hashable
from typing import Any

from causalweave.checks import Check, run_checks
from causalweave.reading import read
from causalweave.study import assemble


def check(data: Any, *, by: Hashable | None = None) -> list[Check]:
    """Whether these data sets meet the model's assumptions, and what to do where they do not.

    `data` and `by` are as for `discover`. Data sets with nothing in common are reported, not refused.

    Raises:
        InputError: If a data set cannot be read as numbers.
    """
    return run_checks(assemble(read(data, by), connected=False))
