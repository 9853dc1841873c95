"""Two labs, as in Figure 1 of the CD-MiNi paper: x1 and x2 are never measured together.

Conditional independence alone leaves several graphs open. Noise that is not Gaussian leaves one, x2 -> x1 included.
"""

import numpy as np
import pandas as pd

import causalweave as cw

TRUTH = {("x2", "x1"): 0.8, ("x1", "x3"): 0.7, ("x1", "x4"): -0.6}


def measure(columns: list[str], rng: np.random.Generator, rows: int = 2000) -> pd.DataFrame:
    """One lab's rows, with noise levels of its own."""
    noise = rng.exponential(rng.uniform(0.7, 1.3, 4), (rows, 4))
    frame = pd.DataFrame(noise, columns=["x1", "x2", "x3", "x4"])
    for (cause, effect), weight in TRUTH.items():
        frame[effect] += weight * frame[cause]
    return frame[columns]


def labs() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    return {"lab_1": measure(["x2", "x3", "x4"], rng), "lab_2": measure(["x1", "x3", "x4"], rng)}


if __name__ == "__main__":
    for method in ("bayes", "em"):
        edges = cw.discover(labs(), method=method).edges
        print(f"\n{method}")
        print(edges[["cause", "effect", "weight", "verdict", "measured_together"]].round(2).to_string(index=False))
