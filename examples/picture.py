"""Draw the example files' graph for the README."""

from pathlib import Path

import causalweave as cw

folder = Path(__file__).parent
result = cw.discover(sorted(folder.glob("lab_*.csv")))
result.plot(path=folder.parent / "docs" / "images" / "graph.png")
