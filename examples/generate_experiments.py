"""Write the files in experiments/: a control, a drug that lowers the kinase, and a knockout of the factor.

The noise is Gaussian and the graph has no collider, so the control alone cannot direct any edge.
"""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 200
BATCH_OFFSETS = {"spring": 0.0, "autumn": 1.0}
folder = Path(__file__).parent / "experiments"
rng = np.random.default_rng(0)

for name in ("control", "drug", "knockout"):
    noise = rng.normal(size=(5, ROWS))
    receptor = noise[0]
    kinase = 0.8 * receptor + noise[1] - (2.0 if name == "drug" else 0.0)
    factor = 0.3 * noise[2] - 2.0 if name == "knockout" else 0.7 * kinase + noise[2]
    gene = -0.6 * factor + noise[3]
    marker = 0.5 * receptor + noise[4]
    frame = pd.DataFrame({"receptor": receptor, "kinase": kinase, "factor": factor, "gene": gene, "marker": marker})
    batch = pd.Series(rng.choice(list(BATCH_OFFSETS), ROWS))
    frame = frame.add(batch.map(BATCH_OFFSETS), axis="index").round(2)
    frame.assign(batch=batch, well=range(1, ROWS + 1)).to_csv(folder / f"{name}.csv", index=False)
