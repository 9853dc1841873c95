"""How time grows with rows, data sets and cores, and what starting the command costs."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

Maker = Callable[..., cw.simulate.Simulation]

COMMAND = [sys.executable, "-m", "causalweave"]
EXAMPLE = [*COMMAND, "discover", *sorted((Path(__file__).parents[2] / "examples").glob("lab_*.csv"))]


def run(bench: Bench) -> str:
    seeds = list(bench.seeds(5, "scaling"))

    def in_turns(*cases: tuple[Maker, int]) -> list[float]:
        """Each case's mean time on its number of cores. Taking turns keeps the machine's drift out of the ratio."""
        inputs = [[(make(seed=seed).data, cores) for make, cores in cases] for seed in seeds]
        times = [[measure.seconds(data, n_jobs=cores) for data, cores in turn] for turn in inputs]
        return np.mean(times, axis=0).tolist()

    def growth(larger: Maker, smaller: Maker) -> list[float]:
        return in_turns((larger, -1), (smaller, -1))

    def by_cores(make: Maker) -> list[float]:
        return in_turns((make, 1), (make, 2))

    growth(_labs(6, 4), _cohorts(8, 2, 20))  # a warm-up
    pandas, helping, first, later = np.median([_start_up() for _ in seeds], axis=0)
    pairs = {
        "300,000 rows a data set / 3000, at 10 variables": growth(
            _labs(10, 6, rows=300_000), _labs(10, 6, rows=3000)
        ),
        "30 labs / 3, at 10 variables": growth(_labs(10, 6, data_sets=30), _labs(10, 6)),
        "80 cohorts / 8, at 32 variables and 20 rows": growth(_cohorts(32, 80, 20), _cohorts(32, 8, 20)),
        "one core / two, labs with 20 variables": by_cores(_labs(20, 11)),
        "one core / two, 6 labs with 100 variables": by_cores(_labs(100, 50, data_sets=6)),
        "one core / two, 8 cohorts with 128 variables": by_cores(_cohorts(128, 8, 20)),
        "`--help` / `import pandas`": (helping, pandas),
        "a later run on the examples / `import pandas`": (later, pandas),
        "the first run, which compiles / `import pandas`": (first, pandas),
    }
    return page.table(
        [{"this / that": title, "this, s": a, "that, s": b, "ratio": a / b} for title, (a, b) in pairs.items()]
    )


def _labs(*size: int, **settings: int) -> Maker:
    return partial(cw.simulate.overlapping, *size, noise="strong", **settings)


def _cohorts(*size: int) -> Maker:
    return partial(cw.simulate.cohorts, *size)


def _start_up() -> list[float]:
    """Seconds to import pandas, to show the help, and to run the examples twice from an empty cache."""
    commands = [sys.executable, "-c", "import pandas"], [*COMMAND, "--help"], EXAMPLE, EXAMPLE
    with tempfile.TemporaryDirectory() as empty:
        return [measure.command(command, env=os.environ | {"NUMBA_CACHE_DIR": empty})[0] for command in commands]
