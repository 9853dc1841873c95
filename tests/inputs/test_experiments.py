"""Interventions, clamped variables, knowledge and differences."""

import json

import numpy as np
import pandas as pd
import pytest

import causalweave as cw
from causalweave.cli import main
from causalweave.estimate import Edges, Estimate
from causalweave.result import label
from causalweave.study import assemble
from causalweave.study.knowledge import constraints
from causalweave.study.knowledge_file import as_knowledge


def chain(seed=0, rows=600, shift=0.0, spread=1.0, first=0.8, second=0.8, gaussian=False):
    """a -> b -> c, where `shift` and `spread` act on b's noise."""
    rng = np.random.default_rng(seed)
    a, b, c = rng.normal(size=(3, rows)) if gaussian else rng.uniform(-1.7, 1.7, (3, rows))
    b = first * a + spread * b + shift
    return pd.DataFrame({"a": a, "b": b, "c": second * b + c})


def arrows(graph):
    return set(graph.edges["cause"] + graph.edges["effect"])


def true_result(frames, **options):
    weights = 0.8 * np.eye(3, k=1)
    study = assemble(frames, **options)
    weights *= study.problem.scale[:, None] / study.problem.scale
    return label(study, Estimate(Edges(np.eye(3, k=1), weights, weights, weights), np.eye(3) < 0, True, False))


def test_a_declared_shift_orients_a_gaussian_chain():
    data = {"plain": chain(gaussian=True), "drug": chain(1, shift=2, gaussian=True)}
    result = cw.discover(data, interventions={"drug": ["b"]}, n_jobs=1)
    assert min(result.probabilities.at["a", "b"], result.probabilities.at["b", "c"]) > 0.9
    assert (result.targets, result.severed) == ({"drug": ["b"]}, {})


@pytest.mark.parametrize(
    ("method", "weights"), [("bayes", "shared"), ("bayes", "separate"), ("em", "auto")], ids=str
)
def test_hard_and_clamped_targets_lose_their_causes_there(method, weights):
    data = {"plain": chain(), "cut": chain(1, first=0), "held": chain(2, first=0, spread=0, shift=2)}
    result = cw.discover(data, interventions={"cut": cw.Hard("b")}, method=method, weights=weights, n_jobs=1)
    assert arrows(result["plain"]) == {"ab", "bc"}
    assert arrows(result["cut"]) == {"bc"}
    assert result["held"].probabilities["b"].sum() == result["held"].adjacency["b"].sum() == 0
    assert result.adjacency.at["a", "b"] == pytest.approx(0.8, abs=0.1)
    assert "clamped" in result.summary()
    assert not any(check.doubt for check in result.checks)


def test_a_clamped_variable_has_exactly_no_variance():
    study = assemble({0: chain(), 1: chain(1).assign(b=[0.1 + 0.2, 0.3] * 300)})
    held = study.samples[1]
    assert held.clamped.tolist() == held.targets.tolist() == held.severed.tolist() == [1]
    assert not (held.values[:, 1].any() or held.covariance[1].any())
    assert held.mean[1] * study.problem.scale[1] == pytest.approx(0.3)
    with pytest.raises(cw.InputError, match="'k' is constant within every data set"):
        assemble({0: chain().assign(k=0.5), 1: chain(1).assign(k=1.5)})


def test_targets_come_from_a_file_or_the_command_line(tmp_path, capsys):
    for seed, name in enumerate(["plain", "drug", "cut"]):
        chain(seed, 100)[["a", "c"] if name == "drug" else list("abc")].to_csv(
            tmp_path / f"{name}.csv", index=False
        )
    (tmp_path / "targets").write_text("file,target,kind\nplain.csv,,\ndrug.csv,B,inhibit\nabsent.csv,a,\n")
    files = [str(path) for path in sorted(tmp_path.glob("*.csv"))]
    options = ["--interventions", str(tmp_path / "targets"), "--interventions", "cut=a,c:hard"]
    with pytest.raises(SystemExit, match="0"):
        main(["discover", *files, *options, "--n-jobs", "1", "--out", str(tmp_path / "out")])
    result = cw.load(tmp_path / "out")
    assert (result.targets, result.severed) == ({"cut": ["a", "c"], "drug": ["b"]}, {"cut": ["c"]})
    assert "drug" in (tmp_path / "out" / "report.html").read_text()
    assert "<svg" in result["cut"]._repr_svg_()
    assert len(result.suggest(2)[0]) == 2
    assert result.effect("c", "b").cause == "c"
    assert "'absent.csv', which were not given" in capsys.readouterr().err


@pytest.mark.parametrize("rows", ["0,a,b\n", "0,c\n0,a,b\n"])
def test_a_second_target_in_a_row_is_not_dropped(tmp_path, rows):
    (tmp_path / "targets").write_text("file,target\n" + rows)
    with pytest.raises(cw.InputError, match=r"more cells|Expected 2 fields"):
        assemble({0: chain()}, interventions=tmp_path / "targets")


def test_a_number_after_a_point_is_no_file_ending(tmp_path):
    frames = {"dose_0": chain(), "dose_1": chain(1)}
    (tmp_path / "targets").write_text("file,target\ndose_0.5,a\ndose_1.csv,b\n")
    study = assemble(frames, interventions=tmp_path / "targets")
    assert [sample.targets.tolist() for sample in study.samples] == [[], [1]]
    with pytest.raises(cw.InputError, match="which is no data set"):
        assemble(frames, interventions={"dose_0.5": "a"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"interventions": {"other": "a"}}, "'other', which is no data set"),
        ({"interventions": {0: "bb"}}, "data set 0 names 'bb'.*mean 'b'"),
        ({"interventions": {0: {"a": "firm"}}}, "'soft' or 'hard'"),
        ({"interventions": 3}, "Give a mapping"),
        ({"interventions": pd.Series({0: "a"})}, "Give a mapping"),
        ({"interventions": {0: "a"}, "method": "group-lasso"}, "'group-lasso'.*cannot use interventions"),
        ({"knowledge": cw.Knowledge(required=[("a", "z")])}, "knowledge names 'z'"),
        ({"knowledge": cw.Knowledge(required=[("a", "a")])}, "causes itself"),
        ({"knowledge": cw.Knowledge([("a", "b")], [("*", "b")])}, "'a' -> 'b', but forbids"),
        ({"knowledge": cw.Knowledge([("a", "b")], tiers=["b", "a"])}, "later tier"),
        ({"knowledge": cw.Knowledge(tiers=[["a"], ["a", "b"]])}, "'a' in two tiers"),
        ({"knowledge": cw.Knowledge([("a", "b"), ("b", "a")])}, "cycle through 'a', 'b'"),
        ({"knowledge": cw.Knowledge(weights={("a", "b"): 2, ("b", "a"): 1}), "cycles": True}, "without bound"),
        ({"knowledge": "absent.txt"}, "Cannot read the knowledge"),
    ],
)
def test_wrong_statements_are_refused(options, message):
    with pytest.raises(cw.InputError, match=message):
        cw.discover([chain(), chain(1)], **options)


@pytest.mark.parametrize("method", ["bayes", "em", "group-lasso", "continuous"])
def test_knowledge_binds_against_the_data(method):
    knowledge = cw.Knowledge(required=[("c", "a")], tiers=[["b"], ["a"]], weights={("b", "c"): 0.123})
    result = cw.discover(
        [chain() * [1, 3, 0.7], chain(1) * [1, 3, 0.7]], knowledge=knowledge, method=method, n_jobs=1
    )
    for graph in (result, result[0]):
        edges = graph.edges.set_index(["cause", "effect"])
        assert edges.loc[[("c", "a"), ("b", "c")], "verdict"].tolist() == ["assumed"] * 2
        assert edges.loc[("b", "c"), ["weight", "low", "high"]].tolist() == [0.123] * 3
        assert graph.probabilities.at["a", "b"] == 0


def test_a_required_edge_is_not_the_one_turned_to_break_a_cycle():
    study = assemble({0: chain()}, knowledge=cw.Knowledge(required=[("c", "a")]))
    loop = np.roll(np.eye(3), 1, axis=1)
    result = label(study, Estimate(Edges(loop, loop, loop, loop), np.eye(3) < 0, True, False))
    assert "ca" in arrows(result)
    assert len(result.edges) == 2


def test_knowledge_from_arrays_is_taken_or_refused_plainly():
    assert cw.Knowledge(tiers=np.array([["a"], ["b"]])).tiers == [["a"], ["b"]]
    with pytest.raises(cw.InputError, match="Give finite numbers"):
        cw.Knowledge(weights=pd.Series({("a", "b"): 0.5}))


def test_knowledge_files(tmp_path):
    tetrad = (
        '/knowledge\naddtemporal\n// first\n2 y\n1*- x*\n3 "z z"\n\nforbiddirect\nw\ty\n\nrequiredirect\nx1 y\n'
    )
    forbidden = [["x1", "x2"], ["x2", "x1"], ["x*", "z z"], ["w", "y"]]
    fields = {"tiers": [["x1", "x2"], ["y"], ["z z"]], "forbidden": forbidden, "weights": [["x1", "y", 2]]}
    (tmp_path / "k.txt").write_text(tetrad)
    (tmp_path / "k.json").write_text(json.dumps(fields))
    names = ["w", "x1", "x2", "y", "z z"]
    for file in ("k.txt", "k.json"):
        found = constraints(as_knowledge(tmp_path / file), names, False)
        assert np.argwhere(found.required).tolist() == [[1, 3]]
        assert [np.flatnonzero(row).tolist() for row in found.allowed] == [[1, 2, 4], [0, 3], [0, 3], [0, 4], [0]]
    (tmp_path / "k.txt").write_text("/knowledge\nforbiddirect\na b c\n")
    with pytest.raises(cw.InputError, match="line 3"):
        as_knowledge(tmp_path / "k.txt")


def test_differences_name_the_target_and_not_its_descendants():
    frames = {k: chain(k) for k in range(3)} | {"moved": chain(3, shift=1), "loud": chain(4, spread=2)}
    result = true_result(frames, interventions={"loud": "b"})
    noise = result.differences.noise.set_index("data_set")
    assert noise["variable"].to_dict() == {"moved": "b", "loud": "b"}
    assert noise.at["moved", "mean_shift"] == pytest.approx(1, abs=0.15)
    assert noise.at["loud", "variance_ratio"] == pytest.approx(4, rel=0.2)
    assert noise["declared"].to_dict() == {"moved": False, "loud": True}
    assert result.differences.edges.empty
    assert "b in 'moved'" in result.summary()


def test_differences_name_the_edge_that_differs():
    result = cw.discover({"weak": chain(second=0.2), "strong": chain(1), "same": chain(2)}, n_jobs=1)
    [edge] = result.differences.edges.itertuples()
    assert (edge.cause, edge.effect, edge.lowest_in) == ("b", "c", "weak")
    assert (edge.lowest, edge.highest) == pytest.approx((0.2, 0.8), abs=0.1)
    assert result.differences.noise.empty


def test_a_different_weight_is_not_taken_for_a_shift():
    data = {k: chain(k, shift=5, second=weight) for k, weight in enumerate([0.2, 0.8, 0.8])}
    assert cw.discover(data, weights="separate", n_jobs=1).differences.noise.empty


@pytest.mark.parametrize(("data_sets", "rows"), [(2, 12), (8, 12), (3, 300)])
def test_alike_data_sets_show_no_differences(data_sets, rows):
    alarms = 0
    for seed in range(0, 200, 10):
        found = true_result({k: chain(seed + k, rows, gaussian=True) for k in range(data_sets)}).differences
        alarms += bool(len(found.edges) or len(found.noise))
    assert alarms <= 2
