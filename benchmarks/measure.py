"""Measurements of causalweave that several suites can take."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import causalweave as cw
from benchmarks.peers import Data

# A child's peak starts at its parent's, so a small process in between starts the one that is measured.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def sure_counts(result: cw.Result, truth: pd.DataFrame) -> dict[str, int]:
    sure = result.edges[result.edges["verdict"] == "sure"]
    right = sum(truth.at[edge.cause, edge.effect] != 0 for edge in sure.itertuples())
    return {"sure": len(sure), "sure_right": int(right), "true": int((truth != 0).to_numpy().sum())}


def trial(truth: cw.simulate.Simulation, **options: object) -> tuple[cw.Result, dict[str, float]]:
    """A result with default settings but for `options`, and its scores."""
    result = cw.discover(truth.data, progress=False, **options)
    return result, {"ours": cw.metrics.f1(result, truth)} | sure_counts(result, truth.adjacency)


def sure_columns(trials: pd.DataFrame) -> dict[str, object]:
    """Precision and coverage of `sure` edges, counting each edge equally."""
    total = trials[["sure", "sure_right", "true"]].sum()
    return {
        "`sure` right": total["sure_right"] / total["sure"] if total["sure"] else "",
        "`sure` cover": total["sure_right"] / total["true"],
    }


def seconds(data: Data, **options: object) -> float:
    start = time.perf_counter()
    cw.discover(data, progress=False, **options)
    return time.perf_counter() - start


def command(arguments: list, env: dict[str, str] | None = None) -> tuple[float, int]:
    """A command's seconds, and its peak resident memory in MB."""
    elapsed, peak = subprocess.check_output([sys.executable, "-c", LAUNCHER, *arguments], env=env).split()
    return float(elapsed), round(int(peak) / 1e6)


def as_files(data: Data, folder: Path) -> list[Path]:
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{name}.csv" for name in data]
    for path, frame in zip(paths, data.values(), strict=True):
        frame.to_csv(path, index=False)
    return paths


def peak_megabytes(data: Data) -> int:
    """The peak resident memory of `causalweave discover` on the data as files."""
    with tempfile.TemporaryDirectory() as folder:
        return command([sys.executable, "-m", "causalweave", "discover", *as_files(data, Path(folder))])[1]
