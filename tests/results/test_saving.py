"""The stored sample is a released file: never write it anew."""

import json
from dataclasses import fields, is_dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from handmade import result_of, rich_result

import causalweave as cw
from causalweave.effects import effect
from causalweave.saving import load, save

SAMPLE = Path(__file__).with_name("result_v1.json")


def assert_same(loaded, original):
    """Follows the dataclass fields, so a field that saving cannot carry fails here."""
    original = original.item() if isinstance(original, np.generic) else original
    assert type(loaded) is type(original)
    if is_dataclass(original):
        for field in fields(original):
            assert_same(getattr(loaded, field.name), getattr(original, field.name))
    elif isinstance(original, pd.DataFrame):
        pd.testing.assert_frame_equal(loaded, original, check_exact=True)
    elif isinstance(original, np.ndarray):
        np.testing.assert_array_equal(loaded, original, strict=True)
    elif isinstance(original, dict):
        assert_same(list(loaded.items()), list(original.items()))
    elif isinstance(original, list | tuple):
        for pair in zip(loaded, original, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_equal(loaded, original)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "result.json"


@pytest.mark.parametrize(
    "make",
    [
        rich_result,
        lambda: rich_result(rated=False),
        lambda: rich_result(data_sets=[0], rated=False),
        lambda: rich_result(
            data_sets=[0, "0", 1.5, ("a", 1), date(2020, 1, 2), pd.Timestamp("2020-01-03"), "$type"]
        ),
        lambda: replace(rich_result(data_sets=["$type"]), evidence_for_separate=np.inf),
        lambda: result_of(np.zeros((1, 1, 4, 4))),
        lambda: result_of(np.zeros((1, 2, 4, 4)), data_sets="xy"),
        lambda: cw.discover(cw.simulate.cohorts(5, 2, 50).data, method="group-lasso", bootstrap=3, n_jobs=1),
    ],
)
def test_every_field_comes_back_from_strict_json(make, path):
    result = make()
    save(result, path)
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert_same(load(path), result)
    assert repr(load(path.parent)) == repr(result)


def test_zeros_in_the_draws_take_little_room(path):
    weights = np.random.default_rng(0).normal(size=(400, 1, 20, 20))
    save(result_of(np.triu(weights * (weights > 2), 1), [f"x{place}" for place in range(20)]), path)
    assert path.stat().st_size < 400 * 190


def test_the_stored_sample_of_version_1_loads():
    assert json.loads(SAMPLE.read_text())["version"] == 1
    result = load(SAMPLE)
    assert result.data_sets == ["one", 2]
    assert result.confounders[0].children == ["Größe $m^2$", 'say "x"']
    assert result[2].adjacency.at["=1+1", "Größe $m^2$"] == pytest.approx(0.5, abs=0.05)
    assert effect(result, "<i>IL-6</i>", "Größe $m^2$").estimate == pytest.approx(0.25, abs=0.02)


def test_a_file_can_be_indented(path):
    save(rich_result(), path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True))
    assert len(load(path).edges) == 5


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace("0.6", "0.9"), "damaged"),
        (lambda text: text.replace('"result":', '"other":'), "damaged"),
        (lambda text: text.replace('"version":1,', '"version":"x",'), "damaged"),
        (lambda text: text.replace('"version":1,', '"version":2,'), "version 2.*Upgrade"),
        (lambda text: "cause,effect", "not a saved result"),
        (lambda text: "[1]", "not a saved result"),
        (lambda text: "[" * 100_000, "not a saved result"),
        (lambda text: "", "not a saved result"),
    ],
)
def test_bad_files_are_explained(spoil, message, path):
    save(rich_result(), path)
    path.write_text(spoil(path.read_text()))
    with pytest.raises(cw.InputError, match=message):
        load(path)


def test_a_folder_without_a_result_is_explained(tmp_path):
    with pytest.raises(cw.InputError, match=r"result\.json: No such file"):
        load(tmp_path)
