"""Whatever the user gave, as named pandas frames whose column names are text and match across data sets.

    notes: list[str] = []
    frames = read(data, by, rename={"IL-6": "IL6"}, notes=notes)

`rename` maps old names to new ones in every data set. `notes` receives whole sentences for the user: what was
skipped, which spellings were joined, which names nearly match. They are appended even if `read` then raises.
`paths` receives the file of each data set that has one.

Names that differ only in case or outer spaces become one spelling, so look up a name from an option with
`spelled(name, variables)`. Missing cells are NaN. Text stays text: cells are not judged here.
"""

from causalweave.reading.names import spelled
from causalweave.reading.sources import lists_edges, read

__all__ = ["lists_edges", "read", "spelled"]
