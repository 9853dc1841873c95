"""Running chains side by side, round after round, until they agree."""

import time
from collections.abc import Sequence

import numpy as np

from causalweave.arrays import Floats, Ints

# Fixed, so that the answer does not depend on the number of cores.
CHAINS = 4
MIN_ROUNDS = 3
# Chains that still differ after this many rounds hold rival answers, which more rounds would not reconcile.
MAX_ROUNDS = 24
# The standard error that the probabilities of the edges in play may have: at worst, and on average.
WORST_ERROR, TYPICAL_ERROR = 0.15, 0.05


def chain_generators(seed: int) -> list[np.random.Generator]:
    return np.random.default_rng(seed).spawn(CHAINS)


class Clock:
    """Tells when the time limit has passed."""

    def __init__(self, time_limit: float | None) -> None:
        self.deadline = time.time() + (np.inf if time_limit is None else time_limit)

    @property
    def expired(self) -> bool:
        return time.time() >= self.deadline


class Tally:
    """Each chain's edge probabilities, round by round. The first quarter of the rounds is left out as warm-up."""

    def __init__(self) -> None:
        # Only the edges that some chain held: their flat places, and (chains, edges) probabilities.
        self.rounds: list[tuple[Ints, Floats]] = []
        self.count = 0

    def add(self, by_chain: Sequence[Floats]) -> None:
        self.count += 1
        self._shape = by_chain[0].shape
        places = np.flatnonzero(sum(by_chain) > 0)
        self.rounds.append((places, np.array([held.flat[places] for held in by_chain], np.float32)))
        del self.rounds[: len(self.rounds) - (self.count - self.count // 4)]
        self._places, columns = np.unique(np.hstack([places for places, _ in self.rounds]), return_inverse=True)
        held = np.hstack([held for _, held in self.rounds])
        self._by_chain = np.array([np.bincount(columns, row) for row in held]) / len(self.rounds)

    @property
    def probabilities(self) -> Floats:
        probabilities = np.zeros(self._shape)
        probabilities.flat[self._places] = self._by_chain.mean(axis=0).clip(0, 1)
        return probabilities

    @property
    def disagreement(self) -> float:
        """The Monte Carlo error between chains, as a multiple of what is allowed."""
        by_chain = self._by_chain
        in_play = by_chain[:, by_chain.max(axis=0) > 0.25]
        if not in_play.size:
            return 0.0
        errors = np.sort(in_play.std(axis=0, ddof=1)) / np.sqrt(len(by_chain))
        # Among many edges a few are always unlucky, so "worst" passes over one in fifty.
        worst = errors[-1 - len(errors) // 50]
        return float(max(worst / WORST_ERROR, errors.mean() / TYPICAL_ERROR))

    @property
    def converged(self) -> bool:
        return self.count >= MIN_ROUNDS and self.disagreement <= 1

    @property
    def stuck(self) -> bool:
        """Whether the chains differ so much that even the last round would not bring them to agree."""
        return self.count >= 2 * MIN_ROUNDS and self.count * self.disagreement**2 > MAX_ROUNDS

    @property
    def finished(self) -> bool:
        return self.converged or self.count >= MAX_ROUNDS

    @property
    def progress(self) -> float:
        """Errors fall with the square root of the rounds, which tells how many are still needed."""
        if not self.count:
            return 0.0
        return min(self.count / MIN_ROUNDS, max(self.count / MAX_ROUNDS, max(self.disagreement, 1.0) ** -2))
