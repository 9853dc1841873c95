from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pandas as pd

from benchmarks import measure, page, suites


def test_a_table_replaces_only_its_own_section(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("top\n<!-- a -->\nstale\n<!-- /a -->\n<!-- b -->\nkept\n<!-- /b -->\n")
    page.write("a", page.table([{"case": "x", "F1": 0.876}]), path)
    assert path.read_text().startswith("top\n<!-- a -->\n| case | F1 |\n| --- | --- |\n| x | 0.88 |\n")
    assert path.read_text().endswith("<!-- /a -->\n<!-- b -->\nkept\n<!-- /b -->\n")
    assert "stale" not in path.read_text()


def test_every_suite_has_a_place_in_the_docs():
    names = [path.stem for path in Path(suites.__file__).parent.glob("[!_]*.py")]
    assert names
    for name in names:
        assert callable(import_module(f"benchmarks.suites.{name}").run)
        assert f"<!-- /{name} -->" in page.PAGE.read_text(encoding="utf-8")


def test_only_sure_edges_in_the_true_direction_are_right():
    truth = pd.DataFrame([[0, 1, 1], [0, 0, 1], [0, 0, 0]], list("abc"), list("abc"))
    edges = pd.DataFrame({"cause": list("aca"), "effect": list("bbc"), "verdict": ["sure", "sure", "likely"]})
    assert measure.sure_counts(SimpleNamespace(edges=edges), truth) == {"sure": 2, "sure_right": 1, "true": 3}
