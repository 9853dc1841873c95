"""The choice between shared, similar and unrelated weights: each is searched for until it has clearly lost."""

from dataclasses import dataclass, replace

from causalweave.arrays import Ints
from causalweave.factored.data import REQUIRED, Data
from causalweave.factored.learning import log_posteriors
from causalweave.factored.priors import SHARED, SIMILAR, UNRELATED, Priors, starting_priors
from causalweave.problem import Problem

# The log evidence that separate weights must gain to pay for their further priors.
SEPARATE_COST = 5.0
# A kind that explains less than this share of what the best does, by a wide margin, cannot catch up.
HOPELESS_SHARE, HOPELESS_MARGIN = 0.75, 50.0
LOOSE_NOISE = 2.0


@dataclass(frozen=True)
class Race:
    rivals: tuple[Priors, ...]  # the leader first
    evidence_for_separate: float | None = None

    @classmethod
    def start(cls, problem: Problem, data: Data) -> "Race":
        if len(problem.samples) == 1 or problem.weights == "shared":
            kinds = [SHARED]
        else:
            kinds = [UNRELATED, SIMILAR] if problem.weights == "separate" else [UNRELATED, SHARED, SIMILAR]
        return cls(tuple(starting_priors(problem, data, kind) for kind in kinds))

    @property
    def leader(self) -> Priors:
        return self.rivals[0]

    def called(self) -> "Race":
        return replace(self, rivals=self.rivals[:1])

    def judged(self, data: Data, graphs: Ints) -> tuple["Race", float]:
        """Without the hopeless rivals; and the leader's log posterior."""
        if len(self.rivals) == 1:
            return self, float(log_posteriors(data, self.leader, graphs).mean())
        heights = self._heights(data, graphs)
        ranked = sorted(self.rivals, key=lambda priors: -heights[priors.kind])
        top = heights[ranked[0].kind]
        empty = log_posteriors(data, ranked[0]._replace(steadiness=LOOSE_NOISE), data.constraints[REQUIRED][None])
        floor = top - max((1 - HOPELESS_SHARE) * (top - empty[0]), HOPELESS_MARGIN)
        rivals = ranked[:1] + [priors for priors in ranked[1:] if heights[priors.kind] > floor]
        if SHARED not in heights:
            return replace(self, rivals=tuple(rivals)), top
        # Similar weights lie between the other kinds, so they fall with the shared ones if unrelated ones lead.
        if ranked[0].kind == UNRELATED and heights[SHARED] <= floor:
            rivals = ranked[:1]
        return Race(tuple(rivals), max(heights[kind] for kind in heights if kind != SHARED) - heights[SHARED]), top

    def _heights(self, data: Data, graphs: Ints) -> dict[int, float]:
        """Each kind's log posterior on the best of all the graphs, so that none loses by a poorer search."""
        heights = {
            priors.kind: float(log_posteriors(data, priors, graphs).max()) - SEPARATE_COST * (priors.kind != SHARED)
            for priors in self.rivals
        }
        for priors in self.rivals:
            if priors.kind == SIMILAR and SHARED in heights:
                # Similar weights must win because they differ, not because the prior on their means fits better.
                alike = priors._replace(weight_variance=1e-7, presence=1 - 1e-12)
                heights[SHARED] = max(heights[SHARED], float(log_posteriors(data, alike, graphs).max()))
        return heights
