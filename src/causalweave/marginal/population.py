"""The chains, and what they share."""

from collections.abc import Callable
from functools import partial

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.inference.chains import Clock, chain_generators
from causalweave.inference.compiled import is_loaded
from causalweave.inference.workers import Mapper, finished
from causalweave.marginal.chain import WHOLE, Chain, Reader, Reading, advance
from causalweave.marginal.guide import Guide
from causalweave.marginal.learning import lessons_of
from causalweave.marginal.model import Model
from causalweave.marginal.neighbourhoods import grow
from causalweave.marginal.tour import tour


class Population:
    def __init__(self, model: Model, seed: int) -> None:
        self.model, self.guide = model, Guide.blank(model.size)
        self.chains = [self._new_chain(rng) for rng in chain_generators(seed)]
        if not is_loaded(tour) or (model.size > WHOLE and not is_loaded(grow)):
            # A throwaway visit compiles on this thread, where Ctrl-C works and no time limit runs yet.
            chain = self._new_chain(np.random.default_rng(0))
            finished(advance(model, self.guide, [1.0], lessons_of, Clock(0.0), chain))

    def restart(self, model: Model) -> None:
        """Forget graphs that were bent to fit another model."""
        self.model, self.guide = model, Guide.blank(model.size)
        self.chains = [self._new_chain(chain.rng) for chain in self.chains]

    def advance(
        self, parallel: Mapper, temperatures: list[float], read: Reader[Reading], clock: Clock
    ) -> tuple[list[Floats], list[Reading]]:
        """One round. Returns each chain's edge probabilities, and what `read` makes of its snapshots."""
        outcomes = parallel(partial(advance, self.model, self.guide, temperatures, read, clock), self.chains)
        self.chains, findings, readings = (list(column) for column in zip(*outcomes, strict=True))
        self.guide = self.guide.after(findings)
        return [found.held for found in findings], readings

    def each(self, parallel: Mapper, job: Callable[[Model, Bools, Floats], Reading]) -> list[Reading]:
        """Do `job` on each chain's graph and parameters."""
        return parallel(partial(_on_chain, job, self.model), self.chains)

    def _new_chain(self, rng: np.random.Generator) -> Chain:
        return Chain(self.model.required.copy(), self.model.start, rng)


def _on_chain(job: Callable[[Model, Bools, Floats], Reading], model: Model, chain: Chain) -> Reading:
    return job(model, chain.graph, chain.parameters)
