"""Imports point one way."""

import ast
from pathlib import Path

import causalweave

ROOT = Path(causalweave.__file__).parent
# A module imports from its own package and from lower layers only.
LAYERS = [
    "arrays errors",
    "atomic estimate limits problem structure",
    "inference reading simulate",
    "cdmini factored marginal metrics multidag robustness study",
    "bayes blind_spots checks",
    "resampling result",
    "effects exports methods pictures saving suggestion",
    "api",
    "report",
    "cli",
    "__init__ __main__",
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
# Methods such as `result.plot()` hand over to these when they are called.
CONVENIENCES = {
    "result/graph.py": {"exports", "pictures"},
    "result/whole.py": {"effects", "report", "saving", "suggestion"},
}


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, *parts = (prefix + alias.name).split(".")
                if package == "causalweave" and parts and parts[0] in LEVELS:
                    yield parts[0]


def test_imports_point_down():
    upward = set()
    for file in ROOT.rglob("*.py"):
        path = file.relative_to(ROOT)
        own = path.parts[0].removesuffix(".py")
        excused = {own, *CONVENIENCES.get(path.as_posix(), ())}
        upward |= {
            (path.as_posix(), other) for other in set(imported(file)) - excused if LEVELS[other] >= LEVELS[own]
        }
    assert not upward
