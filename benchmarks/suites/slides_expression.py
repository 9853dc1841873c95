"""Simulated expression on the slides' 100-gene network: one large data set, ten small ones, or one small one."""

import pandas as pd

import causalweave as cw
from benchmarks import page, plots, public_data, slides
from benchmarks.bench import Bench

NETWORK = public_data.FOLDER / "ecoli100" / "truth.csv"
SIZES, HILLS, SEEDS = [(1, 1000), (10, 100), (1, 100)], (2.0, 0.05), 3
SCORES = {"F1": cw.metrics.f1, "FDR": cw.metrics.fdr, "TPR": cw.metrics.tpr}


def run(bench: Bench) -> str:
    network = pd.read_csv(NETWORK)
    runs = pd.DataFrame(
        _run(network, *size, hill, method, seed)
        for seed in bench.seeds(SEEDS, "expression")
        for hill in HILLS
        for size in SIZES
        for method in slides.LABELS
    )
    with plots.figure(bench, "slides-expression", len(HILLS)) as panels:
        for axes, (hill, group) in zip(panels, runs.groupby("e", sort=False), strict=True):
            group.pivot_table("F1", "K, n", "method", sort=False).plot.bar(ax=axes, rot=0, ylim=(0, 1), ylabel="F1")
            axes.set_title(f"e = {hill}")
    table = page.table(slides.side_by_side(runs, ["e", "K, n"], tuple(SCORES)))
    return f"{table}\n\n{plots.image('slides-expression', 'F1 on simulated gene expression')}"


def _run(
    network: pd.DataFrame, data_sets: int, rows: int, hill: float, method: str, seed: int
) -> dict[str, object]:
    truth = cw.simulate.expression(network, data_sets, rows, hill=hill, seed=seed)
    result = cw.discover(truth.data, method=method, n_jobs=1, progress=False)
    case = {"e": f"{hill:g}", "K, n": f"{data_sets}, {rows}", "method": slides.LABELS[method]}
    return case | {name: cw.metrics.by_data_set(score, result, truth).mean() for name, score in SCORES.items()}
