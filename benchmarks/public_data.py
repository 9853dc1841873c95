"""Public data with a known graph, read in place from ../shared/data or from $CAUSALWEAVE_DATA.

`sachs` is the flow cytometry of Sachs, Perez, Pe'er, Lauffenburger and Nolan (Science, 2005).
"""

import os
from pathlib import Path

import pandas as pd

import causalweave as cw

FOLDER = Path(os.environ.get("CAUSALWEAVE_DATA") or Path(__file__).parents[2] / "shared" / "data")
# The columns of each part, by the number of parts.
SACHS_PANELS = {
    1: ["Raf Mek Plcg PIP2 PIP3 Erk Akt PKA PKC P38 Jnk"],
    2: ["Raf Mek Erk Akt PKA PKC P38 Jnk", "Plcg PIP2 PIP3 Erk Akt PKA PKC"],
    3: ["Raf Mek Erk Akt PKA", "PKA PKC P38 Jnk Erk", "Plcg PIP2 PIP3 PKC PKA"],
}


def data_sets(name: str) -> dict[str, pd.DataFrame]:
    """A collection's raw tables, by their files' stems."""
    return {path.stem: pd.read_csv(path) for path in sorted((FOLDER / name / "data").iterdir())}


def truth(name: str, variables: list[str]) -> pd.DataFrame:
    """A collection's known graph, with causes in rows."""
    edges = pd.read_csv(FOLDER / name / "truth.csv")
    return pd.crosstab(edges["cause"], edges["effect"]).reindex(index=variables, columns=variables, fill_value=0)


def sachs_first_condition(parts: int = 1) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """The anti-CD3/CD28 cells, dealt in turn to 1, 2 or 3 data sets with different columns, and the true graph."""
    cells = data_sets("sachs")["01_cd3cd28"]
    data = {f"part_{n + 1}": cells[panel.split()].iloc[n::parts] for n, panel in enumerate(SACHS_PANELS[parts])}
    return data, truth("sachs", list(cells))


def link_f1(found: pd.DataFrame, true: pd.DataFrame) -> float:
    """F1 of the links, whatever their direction."""
    return cw.metrics.f1(found.abs() + found.abs().T, true.abs() + true.abs().T)
