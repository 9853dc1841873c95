import re
from urllib.parse import unquote

import networkx as nx
import openpyxl
import pandas as pd
import pydot
import pytest
from handmade import AWKWARD, result_of, rich_result

import causalweave as cw
from causalweave.exports import WRITERS, causal_diagram, export
from causalweave.exports.names import writable

NAMES = [*AWKWARD, "%CD4", "a;b,c", "(x)", "{=A1}", "<r>&</r>", "&lt;", "node", "http://example.org", "True"]


@pytest.fixture(scope="module")
def result():
    return rich_result(NAMES)


@pytest.fixture
def written(result, tmp_path):
    def written(ending, graph=result):
        export(graph, tmp_path / f"graph.{ending}")
        return tmp_path / f"graph.{ending}"

    return written


def links(result):
    tables = [result.edges, result.confounders[0].edges.assign(verdict="")]
    return {(e.cause, e.effect, e.verdict == "undirected") for table in tables for e in table.itertuples()}


def test_csv_gives_the_edges_back_once_unescaped(result, written):
    back = pd.read_csv(written("csv"), dtype={"cause": str, "effect": str})
    assert "'=1+1" in set(back["cause"])
    back = back.replace("^'", "", regex=True)
    pd.testing.assert_frame_equal(back[result.edges.columns], result.edges, check_dtype=False)
    assert list(back["weight[2]"].dropna().sort_values()) == pytest.approx(sorted(result[2].edges["weight"]))


def test_xlsx_holds_names_as_text(result, written):
    book = openpyxl.load_workbook(written("XLSX"))
    assert book.sheetnames == ["edges", "edges by data set", "hidden causes", "unknown pairs", "checks", "summary"]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    header, *rows = book["edges"].values
    assert list(header) == list(result.edges)
    for row, edge in zip(rows, result.edges.to_numpy(), strict=True):
        assert list(row) == pytest.approx(list(edge))


@pytest.mark.parametrize(("ending", "read"), [("graphml", nx.read_graphml), ("gml", nx.read_gml)])
def test_networks_have_the_names_as_nodes_and_the_rows_as_edges(result, written, ending, read):
    back = read(written(ending))
    assert back.is_directed()
    assert list(back) == list(result.adjacency.index)
    assert dict(back.edges) == {(row["cause"], row["effect"]): row for row in result.edges.to_dict("records")}
    assert len(read(written(ending, rich_result(data_sets=[0], rated=False))).edges) == len(AWKWARD) - 1


def test_graphml_is_well_formed_and_in_the_schemas_words(written):
    path = written("graphml", rich_result(["a\x01", "b\nc", "d\re"], ["one"], rated=False))
    assert set(nx.read_graphml(path)) == {"a%01", "b\nc", "d%0De"}
    assert ">NaN<" in path.read_text() and ">true<" in path.read_text()


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")
def test_dot_parses_and_marks_open_directions_and_hidden_causes(result, written):
    def name(quoted):
        return quoted[1:-1].replace(r"\"", '"')

    [back] = pydot.graph_from_dot_file(written("dot"), encoding="utf-8")
    edges = {(name(e.get_source()), name(e.get_destination()), bool(e.get("dir"))) for e in back.get_edges()}
    assert edges == links(result)
    assert [name(node.get_name()) for node in back.get_nodes() if node.get("style")] == ["hidden_1"]
    assert r'"a%5C" [label="a\\"]' in written("gv", rich_result(["a\\", "b", "c"])).read_text()


def test_dagitty_follows_its_grammar(result, written):
    first, *lines, last = written("dagitty").read_text(encoding="utf-8").splitlines()
    name = r'"((?:[^"\\]|\\")+)"'
    parsed = [re.fullmatch(rf"  {name}(?: (\[latent\])| (->|--) {name})?", line).groups("") for line in lines]
    parsed = [[part.replace(r"\"", '"').replace("%6Eode", "node") for part in parts] for parts in parsed]
    assert (first, last) == ("pdag {", "}")
    assert '  "node"' not in lines
    assert {(cause, effect, mark == "--") for cause, _, mark, effect in parsed if mark} == links(result)
    assert [node for node, latent, *_ in parsed if latent] == ["hidden_1"]


def test_tetrad_splits_as_its_reader_does(result, written):
    def name(text):
        return text if text in NAMES else unquote(text)

    title, nodes, gap, subtitle, *edges = written("txt").read_text(encoding="utf-8").splitlines()
    assert (title, gap, subtitle) == ("Graph Nodes:", "", "Graph Edges:")
    assert [name(node) for node in re.split("[,;]", nodes)] == [*result.adjacency.index, "(hidden_1)"]
    assert {
        (name(cause), name(effect), mark == "---") for _, cause, mark, effect in map(str.split, edges)
    } == links(result)


def test_escaped_names_never_collide():
    assert writable(["a b", "a%20b", "5% x", "%CD4"], " ") == {
        "a b": "a%20b_",
        "a%20b": "a%20b",
        "5% x": "5%25%20x",
        "%CD4": "%CD4",
    }


def test_the_diagram_has_hidden_nodes_and_flags(result):
    diagram = causal_diagram(result)
    assert set(diagram.edges(data="arbitrary")) == links(result)
    assert sum(arbitrary for *_, arbitrary in links(result)) == 1
    assert [node for node, hidden in diagram.nodes(data="hidden") if hidden] == ["hidden_1"]


@pytest.mark.parametrize("ending", WRITERS)
def test_every_format_takes_an_empty_graph_and_one_data_sets(result, written, ending):
    empty = written(ending[1:], result_of([[[[0, 0], [0, 0]]] * 2], "ab", "xy")).stat().st_size
    assert written(ending[1:], result["one"]).stat().st_size > empty / 2 > 0


def test_an_unknown_ending_is_refused(written, tmp_path):
    with pytest.raises(cw.InputError, match=r"\.graphml"):
        written("doc")
    assert not list(tmp_path.iterdir())
