"""Reading a million rows, beside pandas given the file's layout."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks import page
from benchmarks.bench import Bench

ROWS, COLUMNS = 1_000_000, 10
# In a process of its own, because a peak cannot be reset. Linux only.
MEASURE = """
import time, pandas
from causalweave.reading import read

def kilobytes(field):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(field))

before, start = kilobytes("VmRSS"), time.perf_counter()
{call}
print(time.perf_counter() - start, 1024 * (kilobytes("VmHWM") - before))
"""


def run(bench: Bench) -> str:
    table = pd.DataFrame(np.random.default_rng(bench.first_seed).normal(size=(ROWS, COLUMNS))).add_prefix("x")
    plain = table.round(3).to_csv(index=False)
    forms = {
        "3 decimals": (plain, ""),
        "8 decimals": (table.round(8).to_csv(index=False), ""),
        "semicolons, decimal commas": (plain.replace(",", ";").replace(".", ","), "sep=';', decimal=','"),
        "missing cells, a text column": (
            table.round(3).mask(table > 1.5).assign(id=table.index.map("mouse {}".format)).to_csv(index=False),
            "",
        ),
    }
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        return page.table([_row(bench, title, path, *form) for title, form in forms.items()])


def _row(bench: Bench, title: str, path: Path, content: str, layout: str) -> dict[str, object]:
    size = path.write_text(content)
    calls = f"read({str(path)!r})", f"pandas.read_csv({str(path)!r}, {layout})"
    trials = [[_cost(call) for call in calls] for _ in bench.seeds(21, title)]
    (seconds, memory), (pandas_seconds, pandas_memory) = np.median(trials, axis=0)
    return {
        "file": title,
        "runs": len(trials),
        "MB": size / 1e6,
        "seconds": seconds,
        "time / pandas'": seconds / pandas_seconds,
        "memory / size": memory / size,
        "pandas' memory / size": pandas_memory / size,
    }


def _cost(call: str) -> list[float]:
    return list(map(float, subprocess.check_output([sys.executable, "-c", MEASURE.format(call=call)]).split()))
