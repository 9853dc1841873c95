"""What a check says, and what it is told of a fit."""

from dataclasses import dataclass
from functools import cached_property

from causalweave.arrays import Bools, Floats
from causalweave.structure import in_loops

FALSE_ALARMS = 1e-3  # for each check, over all the tests that it makes


@dataclass(frozen=True)
class Check:
    """One assumption.

    Attributes:
        holds: None where these data cannot test it.
        message: One sentence: what was found, and what to do about it.
        doubt: Whether it puts part of the answer in doubt. A condition can fail without doing so.
    """

    name: str
    holds: bool | None
    message: str
    doubt: bool = False


@dataclass(frozen=True)
class Fitted:
    weights: Floats  # (variables + hidden causes, variables): the listed edges, in standard units
    unknown: Bools
    separate: bool
    chose_separate: bool  # from the evidence, and not on request
    open_directions: int  # how many edges' directions only non-Gaussian noise could settle

    @cached_property
    def plain(self) -> Bools:
        """The variables whose noise is a regression's residual: they have no loop and no hidden cause."""
        size, graph = len(self.unknown), self.weights != 0
        return ~in_loops(graph[:size]) & ~graph[size:].any(axis=0)
