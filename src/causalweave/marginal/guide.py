"""What the chains tell each other between rounds: where to look, and what has been tried."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.marginal.memory import Writes, blank_memory, merge
from causalweave.marginal.moves import MOVES
from causalweave.marginal.proposals import PROMISE, TRIES

FORGETTING = 0.7
LEAST_EFFORT = 0.02


@dataclass(frozen=True)
class Findings:
    """What one chain saw in one round."""

    memory: Writes
    record: Floats
    held: Floats  # the share of the round that had each edge
    graphs: list[Bools]  # after each pass
    weights: list[Floats]  # their shared weights


@dataclass(frozen=True)
class Guide:
    memory: Floats
    record: Floats  # (tries and promise, move, d, d)
    held: Floats  # (chains, d, d): each chain's recent edge probabilities
    archive: Bools  # (graphs, d, d): the last two rounds' graphs
    loadings: Floats  # (d, d): their mean weights, by which hidden causes are recognised

    @classmethod
    def blank(cls, size: int) -> "Guide":
        return cls(
            blank_memory(size),
            np.zeros((2, MOVES, size, size)),
            np.zeros((1, size, size)),
            np.zeros((1, size, size), bool),
            np.zeros((size, size)),
        )

    def after(self, findings: Sequence[Findings]) -> "Guide":
        graphs = [graph for found in findings for graph in found.graphs]
        return Guide(
            memory=merge(self.memory, [found.memory for found in findings]),
            record=FORGETTING * self.record + sum(found.record for found in findings),
            held=(self.held + np.array([found.held for found in findings])) / 2,
            archive=np.concatenate([self.archive[-len(graphs) :], graphs]),
            loadings=np.mean([weights for found in findings for weights in found.weights], axis=0),
        )

    @cached_property
    def effort(self) -> Floats:
        """How often to try each move: rarely where it has been hopeless in both directions."""
        both = self.record + self.record.mT
        return (2 * (both[PROMISE] + 0.1) / (both[TRIES] + 1)).clip(LEAST_EFFORT, 1)

    @cached_property
    def links(self) -> Floats:
        return self.held.mean(axis=0)

    @cached_property
    def dispute(self) -> Floats:
        """How far the chains differ on each edge."""
        return self.held.std(axis=0)
