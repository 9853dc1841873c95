"""Check that the data sets together describe one system."""

from collections.abc import Hashable, Mapping

from causalweave.errors import InputError, listed


def check_measured(named: list[str], measured: Mapping[Hashable, list[str]]) -> None:
    """`named` is every column of any data set, and `measured` those with values in each."""
    variables = set().union(*measured.values())
    for label in named:
        if label not in variables:
            raise InputError(f"Column {label!r} is empty in every data set ({listed(measured)}). Remove it.")
    if len(variables) < 2:
        raise InputError(
            f"The only variable in {_data_sets(list(measured))} is {named[0]!r}. A graph needs at least two: "
            "add columns."
        )


def check_connected(measured: Mapping[Hashable, list[str]]) -> None:
    apart = dict(measured)
    reached = set(next(iter(measured.values())))
    while joining := [name for name, labels in apart.items() if not reached.isdisjoint(labels)]:
        reached.update(*(apart.pop(name) for name in joining))
    if apart:
        joined = [name for name in measured if name not in apart]
        raise InputError(
            f"No variable is in common between {_data_sets(joined)} (columns {listed(sorted(reached))}) "
            f"and {_data_sets(list(apart))} (columns {listed(sorted(set().union(*apart.values())))}). Columns are "
            "matched by name: give shared variables the same name, or analyse these data sets separately."
        )


def _data_sets(names: list[Hashable]) -> str:
    return f"data set{'s' * (len(names) > 1)} {listed(names)}"
