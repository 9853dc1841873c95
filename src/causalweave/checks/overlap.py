"""CD-MiNi's conditions for a unique graph: on how the data sets overlap, and on the mixing matrix."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.checks.check import Check, Fitted
from causalweave.errors import listed
from causalweave.structure import components, mixing
from causalweave.study import Study

TIED = 1e-9


def overlap_conditions(study: Study, fitted: Fitted | None) -> list[Check]:
    if len(study.data_sets) == 1:
        message = "There is one data set, so no overlap is needed."
        return [Check(name, True, message) for name in ("overlap_of_two", "overlap_of_one", "connected")]
    panels = study.panels.astype(float)
    common = panels @ panels.T * ~np.eye(len(panels), dtype=bool)
    # The conditions are sufficient, not necessary: after a fit they matter only if some pair is out of reach.
    matters = fitted is None or bool(fitted.unknown.any())

    def named(chosen: Bools) -> str:
        return listed(study.data_sets[place] for place in np.flatnonzero(chosen))

    def partnered(name: str, least: int, words: str, gain: str) -> Check:
        alone = common.max(axis=1) < least
        if not alone.any():
            return Check(name, True, f"Every data set shares {words} or more with another, which {gain}.")
        message = (
            f"No other data set shares {words} with {named(alone)}, so edges to its variables may be out of reach: "
            "match the names of shared columns, or add a data set that bridges them."
        )
        return Check(name, False, message, matters)

    two = partnered("overlap_of_two", 2, "two variables", "helps to join them into one graph")
    one = partnered("overlap_of_one", 1, "one variable", "is the least that can join them")
    group = components(common >= 2)
    if not group.any():
        return [two, one, Check("connected", True, "Overlaps of two or more variables connect all the data sets.")]
    least, words = (1, "shared variables") if components(common >= 1).any() else (2, "overlaps of two variables")
    joined = (group := components(common >= least)) == group[0]
    message = (
        f"No chain of {words} connects {named(joined)} with {named(~joined)}, so edges between them may be "
        "out of reach: measure two variables of each side together, or analyse the sides apart."
    )
    return [two, one, Check("connected", False, message, matters and two.holds is True)]


def mixing_assumptions(study: Study, fitted: Fitted) -> list[Check]:
    """Facts, never warnings: zeros break both in almost any sparse graph, even one that is recovered."""
    names = {"assumption_1": "an overlap of two variables", "assumption_2": "an overlap of one variable"}
    if study.problem.complete:
        needless = "This condition on shared variables is not needed, since every data set has every variable."
        return [Check(name, None, needless) for name in names]
    effects = mixing(fitted.weights).T
    # With two zeros, a variable responds to two noise terms alike, whatever it is paired with.
    telling = (np.abs(effects) < TIED).sum(axis=1) < 2
    panels = {tuple(panel): name for panel, name in zip(study.panels.tolist(), study.data_sets, strict=True)}

    def assumption(name: str, least: int, tells_apart: Callable[[Floats], bool]) -> Check:
        for one, other in combinations(panels, 2):
            common = np.logical_and(one, other)
            if common.sum() >= least and not any(
                tells_apart(np.array(rows)) for rows in combinations(effects[common & telling], least)
            ):
                pair = listed([panels[one], panels[other]])
                message = (
                    f"Theory does not promise that {names[name]} is enough to join {pair}. That is usual with "
                    "few edges, and no cause for concern: `unknown_pairs` lists what is really out of reach."
                )
                return Check(name, False, message)
        return Check(name, True, f"Theory finds {names[name]} enough, wherever these data sets have one.")

    return [assumption("assumption_1", 2, _ratios_differ), assumption("assumption_2", 1, _sizes_differ)]


def _ratios_differ(rows: Floats) -> bool:
    minors = np.outer(*rows)
    return bool((np.abs(minors - minors.T)[np.triu_indices(len(minors), 1)] > TIED).all())


def _sizes_differ(rows: Floats) -> bool:
    return bool((np.diff(np.sort(np.abs(rows[0]))) > TIED).all())
