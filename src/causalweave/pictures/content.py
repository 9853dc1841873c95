"""What the pictures show of a result, as tables."""

import numpy as np
import pandas as pd

from causalweave.result import Graph, Result
from causalweave.result.listing import SURE, link_probabilities

FAINTEST = 0.05  # the least probable link that the page's slider can bring up


def standardised(graph: Graph, edges: pd.DataFrame) -> pd.DataFrame:
    """With `weight`, `low` and `high` in standard deviations of the effect per standard deviation of the cause."""
    deviations = graph.deviations
    # A hidden cause has unit variance.
    units = deviations.reindex(edges["cause"], fill_value=1).to_numpy() / deviations[edges["effect"]].to_numpy()
    return edges.assign(**{column: edges[column] * units for column in ("weight", "low", "high")})


def hidden_edges(graph: Graph) -> list[pd.DataFrame]:
    """Each hidden cause's edges, with the columns of `graph.edges`."""
    tables = [confounder.edges for confounder in graph.confounders] if isinstance(graph, Result) else []
    return [
        edges.assign(
            link_probability=edges["probability"],
            # Only a single fit has no intervals.
            verdict=np.select([edges["low"].isna(), edges["probability"] >= SURE], ["unrated", "sure"], "likely"),
            measured_together=True,
        )
        for edges in tables
    ]


def candidates(result: Result, most: int) -> list[tuple[str, str, float]]:
    """The most probable links that are not listed, each with its probability."""
    links = link_probabilities(result.probabilities.to_numpy(), result.draws if result.cycles else None)
    listed = result.adjacency.to_numpy() != 0
    ones, others = np.nonzero(np.triu(links >= FAINTEST, 1) & ~listed & ~listed.T)
    best = np.argsort(-links[ones, others], kind="stable")[:most]
    names = result.adjacency.index
    return [(names[i], names[j], links[i, j]) for i, j in zip(ones[best], others[best], strict=True)]


def edge_name(cause: str, effect: str, verdict: str = "") -> str:
    return f"{cause} {'—' if verdict == 'undirected' else '→'} {effect}"
