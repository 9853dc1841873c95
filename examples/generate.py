"""Write the example files."""

from pathlib import Path

import causalweave as cw

folder = Path(__file__).parent
simulation = cw.simulate.overlapping(6, 4, rows=500, noise="strong", seed=12)
for letter, frame in zip("abc", simulation.data.values(), strict=True):
    frame.round(3).to_csv(folder / f"lab_{letter}.csv", index=False)
simulation.edges.round(3).to_csv(folder / "truth.csv", index=False)
