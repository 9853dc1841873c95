"""Draw the example files' graph for the README."""

from pathlib import Path

import causalweave as cw
from causalweave import pictures

folder = Path(__file__).parent
result = cw.discover(sorted(folder.glob("lab_*.csv")))
pictures.plot(result, path=folder.parent / "docs" / "images" / "graph.png")
