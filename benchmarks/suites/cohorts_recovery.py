"""How often the default method's `sure` edges recover the order, with equal noise variances."""

import numpy as np

import causalweave as cw
from benchmarks import page
from benchmarks.bench import Bench

ROWS, DATA_SETS = (10, 20, 40, 80, 160), (1, 2, 4, 8, 16, 32)
# variables, seeds, and the mean that the MultiDAG slides report for twice the rows
SIZES = [(32, 1, 0.81), (64, 1, 0.70), (128, 1, 0.50), (256, 1, 0.30)]


def run(bench: Bench) -> str:
    sections = []
    for variables, seeds, published in SIZES:
        trials = np.array(
            [
                # Each cell draws graphs of its own, so that a mean over the table rests on many.
                [
                    [_recovery(variables, count, rows, seed * 10_000 + 40 * rows + count) for count in DATA_SETS]
                    for rows in ROWS
                ]
                for seed in bench.seeds(seeds, f"{variables} variables")
            ]
        )
        lines = [
            {"rows": rows} | {f"K = {count}": share for count, share in zip(DATA_SETS, shares, strict=True)}
            for rows, shares in zip(ROWS, trials.mean(axis=0), strict=True)
        ]
        sections.append(
            f"**{variables} variables:** mean {trials.mean():.2f} over {trials.size} runs, {len(trials)} a cell. "
            f"The slides reach {published:.2f} with twice the rows.\n\n{page.table(lines)}"
        )
    return "\n\n".join(sections)


def _recovery(variables: int, data_sets: int, rows: int, seed: int) -> float:
    truth = cw.simulate.cohorts(variables, data_sets, rows, seed=seed)
    result = cw.discover(truth.data, equal_variance=True, progress=False)
    return float(
        np.mean([cw.metrics.order_recovered(result[name].probabilities >= 0.9, truth.order) for name in truth.data])
    )
