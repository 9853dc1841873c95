"""Time and peak memory of every feature, through Python and through the command line, start-up included."""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

SIZES = {"small": ((7, 5), (12, 4, 40)), "large": ((24, 14), (80, 12, 60))}
# title: which input, and the options of discover
FITS = {
    "default, labs": ("labs", {}),
    "default, cohorts": ("cohorts", {}),
    "missing cells": ("holes", {}),
    "confounders": ("labs", {"confounders": 1}),
    "cycles": ("labs", {"cycles": True}),
    "em": ("labs", {"method": "em"}),
    "adversarial": ("labs", {"method": "adversarial"}),
    "group-lasso": ("cohorts", {"method": "group-lasso"}),
    "continuous": ("cohorts", {"method": "continuous"}),
    "group-lasso, 20 resamples": ("cohorts", {"method": "group-lasso", "bootstrap": 20}),
}


def run(bench: Bench) -> str:
    rows: dict[str, dict[str, object]] = {}
    for size, (labs, cohorts) in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            for title, call, arguments in _features(Path(folder), labs, cohorts, bench.first_seed):
                if size == "small":
                    call()  # compiles, and loads what it needs
                row = rows.setdefault(title, {"feature": title})
                row[f"{size}: Python s"] = f"{_seconds(call):.3f}"
                seconds, megabytes = (
                    measure.command([sys.executable, "-m", "causalweave", *arguments]) if arguments else ("", "")
                )
                row |= {f"{size}: command s": seconds, f"{size}: peak MB": megabytes}
    return page.table(list(rows.values()))


def _features(folder: Path, labs: tuple, cohorts: tuple, seed: int) -> list[tuple[str, Callable, list]]:
    """Each feature's title, its call, and its command's arguments if it has a command."""
    rng, frames = (
        np.random.default_rng(seed),
        cw.simulate.overlapping(*labs, rows=1500, noise="strong", seed=seed).data,
    )
    inputs = {
        "labs": frames,
        "holes": {name: frame.mask(rng.random(frame.shape) < 0.1) for name, frame in frames.items()},
        "cohorts": cw.simulate.cohorts(*cohorts, seed=seed).data,
    }
    files = {kind: measure.as_files(data, folder / kind) for kind, data in inputs.items()}
    features = [
        (
            title,
            partial(cw.discover, files[kind], progress=False, **options),
            ["discover", *files[kind], *_flags(options)],
        )
        for title, (kind, options) in FITS.items()
    ]
    result, saved = cw.discover(files["labs"], progress=False), folder / "result.json"
    result.save(saved)
    cause, effect = result.edges.loc[0, ["cause", "effect"]]
    return [
        *features,
        ("reading and checks", partial(cw.check, files["labs"]), ["check", *files["labs"]]),
        ("effect", partial(result.effect, cause, effect), ["effect", saved, cause, effect]),
        ("suggest", result.suggest, ["suggest", saved]),
        ("export", partial(result.export, folder / "a.graphml"), ["export", saved, folder / "a.graphml"]),
        ("plot", partial(result.plot, path=folder / "a.png"), []),
        (
            "report (the command also fits)",
            partial(result.report, folder / "a.html"),
            ["discover", *files["labs"], "--out", folder / "out"],
        ),
    ]


def _flags(options: dict) -> list[str]:
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]


def _seconds(call: Callable) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start
