import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import causalweave as cw
from causalweave.reading import read
from causalweave.study import assemble, checked_run


def noise(columns="abc", rows=50, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, len(columns))), columns=list(columns))


def wide(rows, columns=60, seed=0):
    return noise([f"g{number}" for number in range(columns)], rows, seed)


def test_samples_are_centred_and_share_one_scale():
    first, second = noise("cab", 40) + 100, noise("bd", 70, seed=1) * 3
    study = assemble({"first": first, "second": second})
    assert study.variables == tuple("abcd")
    assert study.display_order == tuple("cabd")
    pooled = np.sqrt((39 * first["b"].var() + 69 * second["b"].var()) / 108)
    scale = pd.Series([first["a"].std(), pooled, first["c"].std(), second["d"].std()], list("abcd"))
    np.testing.assert_allclose(study.problem.scale, scale)
    for sample, frame in zip(study.problem.samples, [first, second], strict=True):
        expected = ((frame - frame.mean()) / scale).iloc[:, sample.observed]
        np.testing.assert_allclose(sample.values, expected)
        np.testing.assert_allclose(sample.covariance, expected.cov())
        assert sample.values.flags.c_contiguous


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    measured=st.sampled_from([4, 6]),
    columns=st.permutations([f"x{number}" for number in range(6)]),
    order=st.permutations(range(3)),
    exponents=st.lists(st.integers(-200, 200), min_size=6, max_size=6),
)
def test_the_problem_does_not_depend_on_units_names_or_order(measured, columns, order, exponents):
    data = cw.simulate.overlapping(6, measured, rows=30).data
    frames = list(data.values())
    units = pd.Series(10.0 ** np.array(exponents), columns)
    changed = [((frames[place] + 5) * units)[columns].dropna(axis="columns") for place in order]
    before, after = assemble(data).problem, assemble(read(changed)).problem
    np.testing.assert_allclose(after.scale, before.scale * units.sort_index())
    for one, other in zip(before.samples, after.samples, strict=True):
        np.testing.assert_array_equal(one.observed, other.observed)
        np.testing.assert_allclose(one.values, other.values, atol=1e-12)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (noise().assign(id="mouse"), "column 'id': row 1 holds the text 'mouse'.*ignore"),
        (noise().assign(day=pd.date_range("2020", periods=50)), "column 'day'.*not a number"),
        (noise().assign(z=lambda f: f.a + 1j), "column 'z'.*not a number"),
        (noise("aba"), "column 'a': the name appears 2 times. Rename"),
        (noise(["", "a"]), "column 1 has no name"),
        (noise().assign(b=lambda f: f.b.mask(f.index == 6, -np.inf)), "column 'b': row 7 is infinite"),
        (noise(rows=3).assign(n=pd.array([1, None, 2])), "column 'n': only 2 of its cells have a value"),
        (noise().assign(t=lambda f: (f.a + f.c).mask(f.index < 5)), "column 't'.*sum of 'a', 'c'"),
        (noise().assign(n=np.arange(50)[::-1]), "column 'n': it looks like an identifier.*`ignore`"),
        (noise().assign(n=np.arange(50) ** 2), "column 'n': it looks like an identifier"),
        (noise().assign(mouse_id=[7, 9, 4, 7, 12] * 10, day="May"), "column 'mouse_id'.*Nor can 'day'"),
        (noise().assign(time=np.arange(50) / 4), "column 'time': it looks like an identifier, a date"),
        (noise() * 0, "every column is constant"),
        (noise(rows=2), "has 2 rows, and at least 3"),
        (noise(""), "holds no values"),
        (noise().assign(F=lambda f: f.b * 1.8 + 32), "column 'F'.*a multiple of 'b'. Remove"),
        (noise(rows=3).assign(F=lambda f: -f.b), "column 'F'.*a multiple of 'b'"),
        (noise().assign(t=lambda f: f.a + f.c, u=lambda f: 2 * f.b), "column 't'.*sum of 'a', 'c'. Remove"),
        (noise().assign(t=lambda f: f.sum(axis=1)).round(6), "column 't'.*sum of 'a', 'b', 'c'"),
        (wide(10).assign(t=lambda f: 3 * f.g41), "column 't'.*a multiple of 'g41'"),
        (wide(10).assign(t=lambda f: f.g7 - 2 * f.g55), "column 't'.*sum of 'g7', 'g55'"),
    ],
)
def test_messages_name_the_data_set_the_column_and_the_remedy(frame, message):
    with pytest.raises(cw.InputError, match=f"[Dd]ata set 'bad'.*{message}"):
        assemble({"good": noise(), "bad": frame})


@pytest.mark.parametrize("rows", [3, 4, 5, 10, 59, 60, 61])
def test_few_rows_are_not_mistaken_for_collinearity(rows):
    assert all(assemble({0: wide(rows, seed=seed)}).problem.size == 60 for seed in range(5))


def test_a_close_but_noisy_relation_is_accepted():
    assert assemble({0: noise().assign(b=lambda f: f.a + 1e-4 * f.b)}).problem.size == 3


def test_numbers_of_any_type_are_accepted():
    frame = (noise() * 100).round()
    mixed = frame.astype({"a": "Int64", "b": object, "c": "float32"})
    np.testing.assert_array_equal(*(assemble({0: f}).problem.samples[0].values for f in (frame, mixed)))


def test_a_column_that_is_empty_in_one_data_set_was_not_measured_there():
    stacked = pd.concat([noise("ab").assign(site="north"), noise("bc", seed=1).assign(site="south")])
    study = assemble(read(stacked, by="site"))
    assert [sample.observed.tolist() for sample in study.problem.samples] == [[0, 1], [1, 2]]


def test_data_sets_may_be_connected_through_others():
    assert assemble({0: noise("ab"), 1: noise("cd"), 2: noise("bc")}).problem.size == 4


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        (
            [noise("ab"), noise("cd"), noise("be")],
            r"data sets 0, 2 \(.*data set 1 \(columns 'c', 'd'\).*same name",
        ),
        ([noise("a")], "only variable in data set 0 is 'a'"),
        ([noise().assign(z=np.nan)], "'z' is empty in every data set"),
    ],
)
def test_data_sets_must_describe_one_system(frames, message):
    with pytest.raises(cw.InputError, match=message):
        assemble(read(frames))


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("seed", -1),
        ("seed", 1.5),
        ("n_jobs", 0),
        ("n_jobs", True),
        ("time_limit", 0),
        ("time_limit", float("nan")),
        ("time_limit", "5"),
        ("progress", "yes"),
    ],
)
def test_wrong_options(option, value):
    with pytest.raises(cw.InputError, match=f"{option} is"):
        checked_run(**{"seed": 0, "n_jobs": -1, "time_limit": None, "progress": None, option: value})
