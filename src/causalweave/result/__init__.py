"""An estimate in the user's terms: labelled, and in the data's own units."""

from causalweave.result.alternatives import Confounder, Equivalent
from causalweave.result.differences import Differences
from causalweave.result.graph import Graph
from causalweave.result.labelling import label
from causalweave.result.whole import Result

__all__ = ["Confounder", "Differences", "Equivalent", "Graph", "Result", "label"]
