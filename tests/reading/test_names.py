from itertools import permutations

import pandas as pd
import pytest

from causalweave import InputError
from causalweave.reading import read, spelled


def table(*names):
    return pd.DataFrame([[0.5] * len(names)] * 3, columns=list(names))


def names(data, **options):
    return [list(frame) for frame in read(data, **options).values()]


def test_case_and_spaces_give_one_spelling_in_any_order():
    for tables in permutations([table("pip2", "Akt"), table("PIP2", "akt"), table(" pip2 ", "AKT")]):
        notes = []
        assert names(tables, notes=notes) == [["pip2", "AKT"]] * 3
        assert "' pip2 '" in notes[0]
        assert "PIP2 = pip2" in notes[1]


def test_names_that_one_data_set_tells_apart_stay_apart():
    notes = []
    given = [["x", "X", "CD4+", "CD4-"], ["x", "CD4+"]]
    assert names([table(*header) for header in given], notes=notes) == given
    assert not notes


def test_near_misses_are_pointed_out_and_rename_joins_them():
    tables = [table("IL6", "TNF-\N{GREEK SMALL LETTER ALPHA}"), table("IL-6", "TNFalpha")]
    notes = []
    assert names(tables, notes=notes) == [list(frame) for frame in tables]
    assert "IL-6 / IL6" in notes[0]
    assert "TNFalpha" in notes[0]
    assert [header[0] for header in names(tables, rename={"il-6": "il6"})] == ["il6", "il6"]
    assert next(iter(tables[1])) == "IL-6"


def test_a_stacked_table_has_a_column_for_each_spelling():
    stacked = pd.concat([table("Akt", "IL6").assign(site="n"), table("akt", "IL-6").assign(site="s")])
    for frame in read(stacked, "site", rename={"IL-6": "IL6"}).values():
        assert frame.to_dict("list") == table("Akt", "IL6").to_dict("list")


@pytest.mark.parametrize(
    ("rename", "message"),
    [({"c": "d"}, "no data set has a column 'c'"), ({"a": "b"}, "both be 'b'"), ("a", "Give old")],
)
def test_wrong_renames(rename, message):
    with pytest.raises(InputError, match=message):
        read(table("a", "b"), rename=rename)


def test_an_option_finds_the_spelling_that_was_kept():
    assert [spelled(name, ["PIP2", "ab", "AB"]) for name in ("pip2 ", "ab", "Ab", "z")] == ["PIP2", "ab", "Ab", "z"]
