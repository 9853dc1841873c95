"""Small pictures for docs/benchmarks.md.

with plots.figure(bench, "name", panels=2) as (left, right):
    plots.lines(left, frame, x="rows", y="F1", by="method")
return plots.image("name", "F1 against rows")
"""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.bench import Bench
from benchmarks.page import PAGE

PANEL_INCHES = 3.4, 2.8
MARKERS = "os^Dv<>"  # so that colour is not all that tells the lines apart


@contextmanager
def figure(bench: Bench, name: str, panels: int = 1) -> Iterator[list[Axes]]:
    """A row of panels, saved as docs/images/NAME.png unless the run is a trial."""
    width, height = PANEL_INCHES
    picture = Figure(figsize=(width * panels, height), layout="constrained")
    yield list(picture.subplots(1, panels, squeeze=False)[0])
    if not bench.is_trial:
        picture.savefig(PAGE.parent / "images" / f"{name}.png", dpi=90)


def image(name: str, description: str) -> str:
    return f"![{description}](images/{name}.png)"


def lines(axes: Axes, runs: pd.DataFrame, *, x: str, y: str, by: str, doubling: bool = False) -> None:
    """The mean of `y` against `x`, a line for each value of `by`. `doubling` spaces 1, 2, 4, ... evenly."""
    for number, (label, group) in enumerate(runs.groupby(by, sort=False)):
        axes.plot(group.groupby(x)[y].mean(), marker=MARKERS[number % len(MARKERS)], markersize=4, label=str(label))
    if doubling:
        axes.set_xscale("log", base=2)
        axes.set_xticks(ticks := sorted(set(runs[x])), map(str, ticks))
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title=by, fontsize="small", title_fontsize="small", frameon=False)


def heatmap(axes: Axes, shares: pd.DataFrame, title: str) -> None:
    """A table of numbers from 0 to 1, written on their colours."""
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(shares.shape[1]), map(str, shares.columns))
    axes.set_yticks(range(shares.shape[0]), map(str, shares.index))
    axes.set(title=title, xlabel=shares.columns.name, ylabel=shares.index.name)
    for row, values in enumerate(shares.to_numpy()):
        for column, value in enumerate(values):
            colour = "white" if value > 0.6 else "black"
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=colour, fontsize="small")
