"""CD-MiNi's Figure 5: the first condition of the Sachs data, whole and split in two and three."""

import pandas as pd

import causalweave as cw
from benchmarks import page, plots, public_data
from benchmarks.bench import Bench
from benchmarks.cdmini_methods import METHODS, adjacency

SCORES = {"link F1": public_data.link_f1, "F1": cw.metrics.f1}


def run(bench: Bench) -> str:
    rows = []
    for parts in public_data.SACHS_PANELS:
        data, truth = public_data.sachs_first_condition(parts)
        for method in METHODS:
            found = adjacency(bench, method, data)
            rows.append(
                {"data sets": parts, "method": method, "edges": int((found != 0).to_numpy().sum())}
                | {name: score(found, truth) for name, score in SCORES.items()}
            )
    with plots.figure(bench, "figure5", panels=len(SCORES)) as panels:
        for axes, score in zip(panels, SCORES, strict=True):
            plots.lines(axes, pd.DataFrame(rows), x="data sets", y=score, by="method")
            axes.set(ylim=(0, 1.2), xticks=list(public_data.SACHS_PANELS), yticks=[0, 0.25, 0.5, 0.75, 1])
    return f"{plots.image('figure5', 'F1 on the Sachs data against the number of parts')}\n\n{page.table(rows)}"
