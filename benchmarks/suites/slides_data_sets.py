"""FDR, TPR and weight error against the number of data sets, for `group-lasso` and the default method."""

import pandas as pd

from benchmarks import page, plots, slides
from benchmarks.bench import Bench

VARIABLES, ROWS, SEEDS = 32, 20, 4
SCORES = "FDR", "TPR", "weight error"


def run(bench: Bench) -> str:
    runs = pd.DataFrame(
        {"data sets": data_sets, "method": label}
        | slides.scores(slides.cell(VARIABLES, data_sets, ROWS, seed), method)
        for seed in bench.seeds(SEEDS, "data sets")
        for data_sets in slides.DATA_SETS
        for method, label in slides.LABELS.items()
    )
    with plots.figure(bench, "slides-data-sets", len(SCORES)) as panels:
        for axes, score in zip(panels, SCORES, strict=True):
            plots.lines(axes, runs, x="data sets", y=score, by="method", doubling=True)
    table = slides.side_by_side(runs, ["data sets"], SCORES)
    return f"{page.table(table)}\n\n{plots.image('slides-data-sets', 'Errors against the number of data sets')}"
