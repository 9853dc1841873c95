"""How time grows with rows, data sets and cores, and what starting the command costs."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

COMMAND = [sys.executable, "-m", "causalweave"]
EXAMPLE = [*COMMAND, "discover", *sorted((Path(__file__).parents[2] / "examples").glob("lab_*.csv"))]


def run(bench: Bench) -> str:
    seeds = list(bench.seeds(5, "scaling"))

    def labs(*size: int, n_jobs: int = -1, **settings: int) -> float:
        inputs = (cw.simulate.overlapping(*size, noise="strong", seed=seed, **settings).data for seed in seeds)
        return float(np.mean([measure.seconds(data, n_jobs=n_jobs) for data in inputs]))

    def cohorts(*size: int, n_jobs: int = -1) -> float:
        inputs = (cw.simulate.cohorts(*size, seed=seed).data for seed in seeds)
        return float(np.mean([measure.seconds(data, n_jobs=n_jobs) for data in inputs]))

    labs(6, 4), cohorts(8, 2, 20)  # a warm-up
    usual, pandas = labs(10, 6), _command([sys.executable, "-c", "import pandas"])
    with tempfile.TemporaryDirectory() as empty:
        first = measure.command(EXAMPLE, env=os.environ | {"NUMBA_CACHE_DIR": empty})[0]
    pairs = {
        "300,000 rows a data set / 3000, at 10 variables": (labs(10, 6, rows=300_000), labs(10, 6, rows=3000)),
        "30 labs / 3, at 10 variables": (labs(10, 6, data_sets=30), usual),
        "80 cohorts / 8, at 32 variables and 20 rows": (cohorts(32, 80, 20), cohorts(32, 8, 20)),
        "one core / two, labs with 20 variables": (labs(20, 11, n_jobs=1), labs(20, 11, n_jobs=2)),
        "one core / two, 6 labs with 100 variables": (
            labs(100, 50, data_sets=6, n_jobs=1),
            labs(100, 50, data_sets=6, n_jobs=2),
        ),
        "one core / two, 8 cohorts with 128 variables": (
            cohorts(128, 8, 20, n_jobs=1),
            cohorts(128, 8, 20, n_jobs=2),
        ),
        "`--help` / `import pandas`": (_command([*COMMAND, "--help"]), pandas),
        "a later run on the examples / `import pandas`": (_command(EXAMPLE), pandas),
        "the first run, which compiles / `import pandas`": (first, pandas),
    }
    return page.table(
        [{"this / that": title, "this, s": a, "that, s": b, "ratio": a / b} for title, (a, b) in pairs.items()]
    )


def _command(arguments: list) -> float:
    return float(np.median([measure.command(arguments)[0] for _ in range(5)]))
