"""Chosen columns, transforms, covariates, empty cells, summaries and units."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import causalweave as cw
from causalweave.api.loading import load_study
from causalweave.study import Preparation

LABS = cw.simulate.overlapping(6, 4, noise="strong", seed=1)


def study_of(data, columns=None, ignore=None, adjust=None, transform=None, by=None, rename=None, **options):
    return load_study(data, by, rename, preparation=Preparation.of(columns, ignore, adjust, transform), **options)[
        0
    ]


def linked(rows=400, size=4, seed=0):
    noise = np.random.default_rng(seed).normal(size=(rows, size))
    return pd.DataFrame(noise.cumsum(axis=1)).add_prefix("v")


def holed(frame, share=0.1, seed=1):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


def covariance(study, place=0):
    sample = study.samples[place]
    return sample.covariance * np.outer(*[study.problem.scale[sample.observed]] * 2)


def assert_same_problem(one, other, **tolerance):
    for first, second in zip(one.problem.samples, other.problem.samples, strict=True):
        np.testing.assert_allclose(first.covariance, second.covariance, **tolerance)
        assert first.rows == second.rows


def test_columns_are_chosen_or_left_out():
    frame = linked().assign(id=range(400), day="May")
    assert study_of(frame, ignore=["ID", "day"]).variables == ("v0", "v1", "v2", "v3")
    assert study_of(frame, columns=["v1", "id"]).variables == ("id", "v1")
    assert study_of(linked().rank()).problem.size == 4
    with pytest.raises(cw.InputError, match=r"ignore names 'days'.*mean 'day'"):
        study_of(frame, ignore="days")


def test_a_two_valued_column_is_only_ever_a_cause():
    frame = linked().assign(male=lambda f: f.v0 > 0)
    with pytest.raises(cw.InputError, match=r"'male' has only two values.*`adjust`"):
        study_of(frame)
    assert "two-valued 'male'" in study_of(frame, knowledge=cw.Knowledge(forbidden=[("*", "male")])).notes[0]


def test_transforms_apply_to_all_or_by_name():
    frame = linked()
    assert_same_problem(study_of(np.exp(frame), transform="log"), study_of(frame))
    assert_same_problem(study_of(frame.assign(v1=np.sinh(frame.v1)), transform={"v1": "arcsinh"}), study_of(frame))
    with pytest.raises(cw.InputError, match=r"column 'v0': row \d+ is -.*arcsinh"):
        study_of(frame, transform="log")


def test_adjusting_is_least_squares_on_numbers_and_levels():
    frame = linked().assign(batch=list("wxyz") * 100)
    frame["v1"] += 3 * (frame["batch"] == "x")
    design = pd.get_dummies(frame[["v0", "batch"]]).to_numpy(float)
    values = frame[["v1", "v2", "v3"]].to_numpy()
    residuals = values - design @ np.linalg.lstsq(design, values)[0]
    study = study_of(frame, adjust=["v0", "batch"])
    np.testing.assert_allclose(covariance(study), residuals.T @ residuals / 395)
    np.testing.assert_allclose(np.cov(study.samples[0].values.T), study.samples[0].covariance)
    assert (study.rows, study.samples[0].rows) == ((400,), 396)
    with pytest.raises(cw.InputError, match="Data set 1, column 'batch': `adjust` needs it"):
        study_of([frame, linked()], adjust="batch")


def test_one_incomplete_column_gets_the_closed_form_estimate():
    frame = linked(2000, 2)
    seen = frame[frame.v0 < 0.3]  # missing at random, but far from completely
    slope, variance = seen.cov().iat[0, 1] / seen.v0.var(), frame.v0.var()
    noise = (seen.v1 - slope * seen.v0).var()
    expected = [[variance, slope * variance], [slope * variance, slope**2 * variance + noise]]
    wide = frame.assign(v1=seen.v1)
    np.testing.assert_allclose(covariance(study_of(wide)), expected, rtol=0.01)


def test_completed_rows_keep_what_was_seen_and_fake_no_shape():
    frame = holed(linked(5000), 0.2).dropna(how="all")
    study = study_of(frame)
    [sample] = study.samples
    values = (sample.values + sample.mean) * study.problem.scale
    np.testing.assert_allclose(np.where(frame.isna(), np.nan, values), frame, atol=1e-9)
    np.testing.assert_allclose(np.cov(sample.values.T), sample.covariance)
    assert np.abs(stats.kurtosis(np.diff(values))).max() < 0.25
    assert sample.rows == pytest.approx(frame.notna().iloc[:, :3].all(axis=1).sum(), rel=0.05)


@pytest.mark.parametrize(("rows", "size"), [(400, 4), (10, 4), (10, 60), (40, 40)])
def test_completion_does_not_depend_on_units_or_column_order(rows, size):
    frame = holed(linked(rows, size))
    units = np.resize([1e-100, -3, 1e100], size)
    one, other = study_of(frame), study_of((frame * units).iloc[:, ::-1])
    signs = np.sign(pd.Series(units, frame.columns).sort_index().to_numpy())
    np.testing.assert_allclose(one.samples[0].values, other.samples[0].values * signs, atol=1e-7)


def test_stacked_labs_are_split_and_not_filled_in():
    study = study_of({"all": pd.concat(LABS.data.values())})
    assert study.data_sets == ("all (part 1)", "all (part 2)", "all (part 3)")
    assert_same_problem(study, study_of(LABS.data))
    assert sum(study_of(holed(pd.concat(LABS.data.values()), 0.03)).rows) == 3000
    with pytest.raises(cw.InputError, match=r"both have values in only.*`by`"):
        study_of(holed(linked(1000, 12), 0.7))


def test_a_summary_is_its_rows_without_their_values(tmp_path):
    first, second = linked() + 5, linked(300, 3, seed=1)
    whole = study_of([first, second], adjust="v0")
    cw.Summary(first.corr(), 400, first.mean(), first.std()).to_frame().to_csv(tmp_path / "a.csv", index=False)
    first.cov().where(np.tri(4) > 0).assign(rows=400, mean=first.mean()).to_csv(tmp_path / "b.csv")
    for summary in (cw.Summary(first.cov().iloc[::-1], 400, first.mean()), tmp_path / "a.csv", tmp_path / "b.csv"):
        study = study_of([summary, second], adjust="v0", rename={"v3": "w"})
        assert_same_problem(study, whole)
        np.testing.assert_allclose(study.samples[0].mean, whole.samples[0].mean)
        assert study.samples[0].values.shape == (0, 3)


@pytest.mark.parametrize("options", [{}, {"method": "em"}, {"method": "group-lasso", "bootstrap": 20}])
def test_summaries_find_the_links(options):
    data = [cw.Summary(linked(seed=seed).cov(), 400) for seed in (2, 3)]
    result = cw.discover(data, n_jobs=1, **options)
    links = {"".join(sorted(pair)) for pair in zip(result.edges["cause"], result.edges["effect"], strict=True)}
    assert links == {"v0v1", "v1v2", "v2v3"}
    assert result.rows == {0: 400, 1: 400}


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([cw.Summary(linked().corr(), 400), linked()], {}, "0 is a correlation matrix.*deviations"),
        (cw.Summary(linked().corr(), 400), {"equal_variance": True}, "equal_variance needs"),
        (cw.Summary(linked().cov(), 400), {"transform": "log"}, "cannot be transformed"),
        (linked().cov(), {}, "square matrix.*cw.Summary"),
        (cw.Summary([[2, 1], [0.5, 2]], 50), {}, "'x0', 'x1': the two triangles differ"),
        (cw.Summary([[2, 3], [3, 2]], 50), {}, "beyond 1"),
        (cw.Summary(np.eye(3) * 1.9 - 0.9, 50), {}, "not positive semi-definite"),
    ],
)
def test_unsound_summaries_are_refused(data, options, message):
    with pytest.raises(cw.InputError, match=message):
        cw.discover(data, **options)


@pytest.mark.parametrize("factor", [1000, 0.001, 100])
def test_other_units_are_named_and_converted(factor):
    data = {name: linked(seed=seed) for seed, name in enumerate("abc")}
    study = study_of(data | {"b": data["b"] * [1, factor, 1, factor]})
    assert_same_problem(study, study_of(data))
    assert [note.split(", so")[0] for note in study.notes] == [
        f"{name!r} seems to be in other units in 'b'" for name in ("v1", "v3")
    ]


def test_what_is_not_a_unit_is_not_converted():
    usual, other = linked(), linked(seed=1)
    slip, loud = other.copy(), np.random.default_rng(2).normal(size=400) * 1000
    slip.iat[7, 1] = 1e5
    heavy = other.assign(v3=other.v3 + 1000 * other.v2)
    for odd in (slip, heavy, other.assign(v3=other.v3 + loud), other.add(loud, axis=0).assign(v0=other.v0)):
        assert not study_of([usual, odd]).notes
    assert not study_of([usual, other * [1, 1000, 1, 1]], interventions={1: "v1"}).notes
    for seed in range(5):
        assert not study_of(cw.simulate.cohorts(128, 2, 10, seed=seed).data).notes


@pytest.mark.parametrize("last", ["mean", "max", "sum", "sd"])
@pytest.mark.parametrize("with_means", [False, True])
def test_a_summary_may_end_with_a_variable_named_like_a_total(tmp_path, last, with_means):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)), columns=["a", "b", last])
    summary = cw.Summary(rows.cov(), 50, means=rows.mean() if with_means else None)
    summary.to_frame().to_csv(tmp_path / "theirs.csv", index=False)
    study = load_study(tmp_path / "theirs.csv", None, None)[0]
    np.testing.assert_allclose(study.problem.scale, rows.std()[list(study.variables)])
    assert study.display_order == ("a", "b", last)
