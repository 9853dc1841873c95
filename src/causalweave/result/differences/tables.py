"""What the two tables have in common."""

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats
from causalweave.study import Study

FALSE_ALARMS = 0.01  # for each of the two tables
LEAST_FREEDOM = 4
EDGE_COLUMNS = ["cause", "effect", "lowest", "highest", "lowest_in", "highest_in", "p_value"]
NOISE_COLUMNS = ["data_set", "variable", "mean_shift", "variance_ratio", "declared", "p_value"]


def data_set_names(study: Study) -> np.ndarray:
    return np.fromiter(study.data_sets, object)


def ranked_table(names: list[str], columns: list[np.ndarray], chosen: Bools, size: Floats) -> pd.DataFrame:
    rows = np.flatnonzero(chosen)
    rows = rows[np.lexsort((-size[rows], columns[-1][rows]))]
    return pd.DataFrame({name: column[rows] for name, column in zip(names, columns, strict=True)}, copy=False)
