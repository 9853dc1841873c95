"""Tables as text for other programs."""

import json

import numpy as np
import pandas as pd

# What a spreadsheet would run as a formula, and the escape itself, so that the escape can be undone.
NEEDS_ESCAPE = r"^(?=\s*[=+\-@]|['\t\r])"


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe, in the header too."""
    safe = table.replace(NEEDS_ESCAPE, "'", regex=True)
    header = pd.Series(table.columns).replace(NEEDS_ESCAPE, "'", regex=True).tolist()
    # With both characters in the line ending, a name that holds either is quoted and cannot start a new row.
    return safe.to_csv(index=False, header=header, lineterminator="\r\n")


def to_json(table: pd.DataFrame) -> str:
    # Not DataFrame.to_json, which keeps ten decimals and so would turn a weight in small units into 0.
    finite = table.notna() & ~table.isin([np.inf, -np.inf])
    return json.dumps(table.astype(object).where(finite, None).to_dict("records"), indent=2) + "\n"
