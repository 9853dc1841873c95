"""Whatever the user gave, as named pandas frames whose column names are text. Cells are not judged here."""

from causalweave.reading.sources import read

__all__ = ["read"]
