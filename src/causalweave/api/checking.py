"""The checks that need no fit."""

from collections.abc import Hashable
from typing import Any

from causalweave.api.loading import load_study
from causalweave.checks import Check, run_checks
from causalweave.study import Preparation


def check(
    data: Any,
    *,
    by: Hashable | None = None,
    rename: Any = None,
    columns: Any = None,
    ignore: Any = None,
    transform: Any = None,
    adjust: Any = None,
    interventions: Any = None,
    knowledge: Any = None,
) -> list[Check]:
    """Whether these data sets meet the model's assumptions, and what to do where they do not.

    The arguments are as for `discover`. Data sets with nothing in common are reported, not refused. Each note on
    how the input was taken follows as a check named "input".

    Raises:
        InputError: If a data set cannot be read as numbers.
    """
    study, *_ = load_study(
        data,
        by,
        rename,
        preparation=Preparation.of(columns, ignore, adjust, transform),
        interventions=interventions,
        knowledge=knowledge,
        connected=False,
        cycles=True,  # whether they are allowed is the fit's concern
    )
    return [*run_checks(study), *(Check("input", None, note) for note in study.notes)]
