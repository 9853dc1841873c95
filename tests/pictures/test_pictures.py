from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

from causalweave import InputError, pictures
from causalweave.pictures.marks import BLUE, VERMILION, Box, Curve, Polygon
from causalweave.pictures.scene import graph_scene

KINDS = ["graph", "measured", "probabilities", "weights"]


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def marks(result, kind, mark, **options):
    groups = [group for group in graph_scene(result, **options).groups if group.kind == kind]
    return {group.title.split(":")[0]: [m for m in group.marks if isinstance(m, mark)] for group in groups}


@pytest.mark.parametrize("own", [None, [1, 0.5]])
@pytest.mark.parametrize("kind", KINDS)
def test_names_survive_every_picture(awkward, names, tmp_path, kind, own):
    pictures.plot(awkward(own=own), kind, tmp_path / "picture.svg")
    written = "\n".join(texts((tmp_path / "picture.svg").read_bytes()))
    assert {name for name in names if name not in written} == ({"007"} if kind == "weights" else set())
    assert ("_<b>$second$" in written) == (kind == "measured" or (kind == "weights" and own is not None))


def test_the_notebook_picture_is_xml_with_names_as_text_and_a_legend(awkward, names, made):
    legend = {"raises", "lowers", "sure", "likely", "direction open", "never measured together", "hidden cause"}
    assert {*names, *legend, "the data cannot tell", "hidden_1"} <= set(texts(pictures.svg(awkward())))
    assert {r"a\x00", r"b\nc"} <= set(texts(pictures.svg(made(["a\0", "b\nc"], {}))))


def test_sign_certainty_and_direction_show_without_colour(made):
    edges = {(0, 1): (1, 0.9), (1, 2): (1, -0.3), (2, 3): (0.7, 0.5), (3, 4): (0.45, 0.5), (4, 3): (0.4, 0.5)}
    result = made(list("abcde"), edges)
    curves = {name: curve for name, [curve] in marks(result, "edge", Curve).items()}
    corners = {name: [len(head.points) for head in heads] for name, heads in marks(result, "edge", Polygon).items()}
    assert corners == {"a → b": [3], "b → c": [4], "c → d": [3], "d — e": []}
    assert (curves["a → b"].colour, curves["b → c"].colour) == (BLUE, VERMILION)
    assert len({curves[name].dashes for name in ["a → b", "c → d", "d — e"]}) == 3
    assert curves["a → b"].width > curves["c → d"].width > curves["b → c"].width


def test_widths_do_not_depend_on_units(awkward):
    plain, scaled = (marks(awkward(units=units), "edge", Curve) for units in (1, 10.0 ** np.arange(-9, 12, 3)))
    assert {name: curve.width for name, [curve] in scaled.items()} == pytest.approx(
        {name: curve.width for name, [curve] in plain.items()}
    )


def test_candidates_move_no_node(awkward):
    without, beside = (marks(awkward(), "node", Box, with_candidates=choice) for choice in (False, True))
    assert all((without[name][0].centre == beside[name][0].centre).all() for name in without)
    assert list(marks(awkward(), "candidate", Curve, with_candidates=True)) == ['say "x" — 007']


@pytest.mark.parametrize(("size", "count"), [(5, 6), (20, 30), (100, 120), (100, 400)])
def test_nodes_never_overlap_and_each_head_stands_at_its_effect(made, size, count):
    pairs = np.random.default_rng(size).permutation(list(combinations(range(size), 2)))[:count]
    result = made([f"gene {place}" for place in range(size)], {tuple(pair): (1, 0.5) for pair in pairs})
    boxes = {name: box for name, [box] in marks(result, "node", Box).items()}
    for one, other in combinations(boxes.values(), 2):
        assert (abs(one.centre - other.centre) > [(one.width + other.width) / 2, one.height]).any()
    heads = marks(result, "edge", Polygon)
    assert len(heads) == count
    for name, [head] in heads.items():
        box = boxes[name.split(" → ")[1]]
        assert -1 < (abs(head.points[-1] - box.centre) - [box.width / 2, box.height / 2]).max() < 6


def test_a_long_chain_is_folded(made):
    scene = graph_scene(made([f"x{place}" for place in range(40)], {(k, k + 1): (1, 0.5) for k in range(39)}))
    assert scene.width < 2 * scene.height


def test_both_edges_of_a_loop_are_drawn_apart(made):
    result = made(list("abc"), {(0, 1): (1, 0.5), (1, 0): (1, 0.4)}, cycles=True)
    [there], [back] = marks(result, "edge", Curve).values()
    assert np.linalg.norm(there.points.mean(axis=0) - back.points.mean(axis=0)) > 8
    assert {name: len(boxes) for name, boxes in marks(result, "node", Box).items()} == {"a": 2, "b": 2, "c": 1}
    assert "in a feedback loop" in texts(pictures.svg(result))


def test_a_picture_says_when_it_leaves_edges_out(made):
    result = made([f"x{place}" for place in range(50)], dict.fromkeys(combinations(range(50), 2), (1, 0.01)))
    assert "Only the 1,000 most probable of 1,225 edges are drawn." in texts(pictures.svg(result))


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_graph_is_drawn_on_the_given_axes(made, kind):
    figure = Figure(figsize=(7, 3))
    spare, ax = figure.subplots(1, 2)
    assert pictures.plot(made(list("abc"), {}), kind, ax=ax) is figure
    assert len(ax.get_children()) > len(spare.get_children())
    assert figure.get_size_inches().tolist() == [7, 3]


def test_one_data_set_is_drawn_with_its_own_weights(made):
    result = made(list("ab"), {(0, 1): (1, 0.5)}, own=[1, -1])
    for name, colour in zip(result, [BLUE, VERMILION], strict=True):
        graph = result[name]
        assert marks(graph, "edge", Curve)["a → b"][0].colour == colour
        assert pictures.plot(graph, "weights").axes[0].lines[-1].get_xdata() == pytest.approx(
            [0.5 if colour == BLUE else -0.5]
        )
        assert pictures.plot(graph, "probabilities").axes[0].images[0].get_array()[0, 1] == 1
        with pytest.raises(InputError, match="whole result"):
            pictures.plot(graph, "measured")


def test_the_ending_gives_the_format(awkward, tmp_path):
    for ending, start in [("PNG", b"\x89PNG"), ("pdf", b"%PDF")]:
        pictures.plot(awkward(), path=tmp_path / f"graph.{ending}")
        assert (tmp_path / f"graph.{ending}").read_bytes().startswith(start)
    with pytest.raises(InputError, match=r"\.png"):
        pictures.plot(awkward(), path=tmp_path / "graph.docx")
    with pytest.raises(InputError, match="'probabilities'"):
        pictures.plot(awkward(), "pie")
