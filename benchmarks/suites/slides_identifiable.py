"""Order recovery when only K' of the data sets could tell their order alone."""

import pandas as pd

import causalweave as cw
from benchmarks import page, plots, slides
from benchmarks.bench import Bench

VARIABLES, DATA_SETS, SEEDS = 32, 8, 5
IDENTIFIABLE = 0, 1, 2, 4, 8
ROWS, COMPARED_ROWS = (20, 80, 320), 80


def run(bench: Bench) -> str:
    runs = pd.DataFrame(
        _run(identifiable, rows, method, seed)
        for seed in bench.seeds(SEEDS, "identifiable")
        for identifiable in IDENTIFIABLE
        for rows in ROWS
        for method in (slides.LABELS if rows == COMPARED_ROWS else ["group-lasso"])
    )
    compared = runs[runs["rows"] == COMPARED_ROWS]
    with plots.figure(bench, "slides-identifiable", 2) as (left, right):
        plots.lines(left, runs[runs["method"] == "group-lasso"], x="theta", y="recovery", by="rows")
        plots.lines(right, compared, x="K'", y="recovery", by="method")
        left.set_title("group-lasso")
        right.set_title(f"{COMPARED_ROWS} rows")
    table = page.table(slides.side_by_side(compared, ["K'"], ("recovery", "FDR", "TPR")))
    return f"{table}\n\n{plots.image('slides-identifiable', 'Recovery against the identifiable data sets')}"


def _run(identifiable: int, rows: int, method: str, seed: int) -> dict[str, object]:
    truth = cw.simulate.cohorts(VARIABLES, DATA_SETS, rows, identifiable=identifiable, seed=seed)
    theta = slides.theta(VARIABLES, identifiable**2 / DATA_SETS, rows)
    case = {"K'": identifiable, "rows": rows, "theta": theta, "method": slides.LABELS[method]}
    return case | slides.scores(truth, method)
