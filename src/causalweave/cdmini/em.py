"""Maximum likelihood with Gaussian-mixture noise, by generalised EM.

The objective is the Gaussian score of `covariance` plus the gain that the mixtures bring. After each E step the
mixtures take their closed-form M step, and the weights and noise sizes a scoring step on the expected slope.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.cdmini.covariance import Step, advanced, is_sound, project, scoring_step
from causalweave.cdmini.expectation import expect, groups
from causalweave.cdmini.mixture import Mixture, log_prior, matching_moments, maximised, standardised
from causalweave.cdmini.model import Fit, Model, lay_out, rows_at_hand
from causalweave.cdmini.search import Objective, search
from causalweave.cdmini.settings import EM
from causalweave.inference.chains import Clock
from causalweave.problem import Problem

MOST_ROWS = 5000  # of each data set; the rest count through their covariance alone
SEARCH_STATES, SEARCH_ITERATIONS, TRIES_PER_VARIABLE = 64, 6, 6
TOLERANCE = 0.01
SHORTEST_SHARE = 0.1


def fit(problem: Problem, settings: EM, rng: np.random.Generator, clock: Clock) -> Floats:
    model, origin = lay_out(problem, settings)
    likelihood = Likelihood(model, rows_at_hand(problem, MOST_ROWS), settings, clock)
    objective = Objective(
        quick=lambda start: likelihood.fitted(start, min(SEARCH_STATES, settings.exact_states), SEARCH_ITERATIONS),
        thorough=lambda start: likelihood.fitted(start, settings.exact_states, settings.iterations),
        tries_per_variable=TRIES_PER_VARIABLE,
    )
    return search(model, origin, objective, settings, problem.scale, rng, clock)


@dataclass(frozen=True)
class Likelihood:
    model: Model
    tables: list[Floats]
    settings: EM
    clock: Clock

    def fitted(self, start: Fit, states: int, iterations: int) -> Fit:
        path = [
            start._replace(score=-np.inf),
            *(fit for fit, _ in islice(self.climb(start, states), iterations + 1)),
        ]
        return path[-1]

    def climb(self, fit: Fit, states: int) -> Iterator[tuple[Fit, Mixture]]:
        """The parameters of one graph at the start and after each iteration, until the objective stops rising."""
        if not is_sound(self.model, fit):
            return
        components = self.settings.components
        guesses, visible = self._projected(fit)
        parts = [groups(ties, int(np.log(states + 0.5) / np.log(components))) for ties in visible]
        mixture = matching_moments(guesses, visible, components, self.settings.identical_noise)
        if not (outcome := self.iterate(fit, mixture, parts)):
            return
        (step, target), share = outcome, 1.0
        yield fit._replace(score=step.score), mixture
        while share > SHORTEST_SHARE and not self.clock.expired:
            trial = advanced(fit, step, share)
            blend = standardised(Mixture(*(a + share * (b - a) for a, b in zip(mixture, target, strict=True))))
            outcome = self.iterate(trial, blend, parts)
            if not (outcome and outcome[0].score > step.score):
                share /= 2
                continue
            rise = outcome[0].score - step.score
            fit, mixture, (step, target), share = trial, blend, outcome, min(1.0, 1.5 * share)
            yield fit._replace(score=step.score), mixture
            if rise < TOLERANCE:
                return

    def iterate(self, fit: Fit, mixture: Mixture, parts: list[list[Ints]]) -> tuple[Step, Mixture] | None:
        """One E step, and the M step that follows from it. None if the weights are unstable, or time is up."""
        if not is_sound(self.model, fit):
            return None
        pooled, expectations = self.settings.identical_noise, []
        for m, (guesses, visible) in enumerate(zip(*self._projected(fit), strict=True)):
            if self.clock.expired:
                return None
            own = Mixture(*(np.ascontiguousarray(part[0 if pooled else m]) for part in mixture))
            expectations.append(expect(guesses, visible, own, parts[m]))
        gains, moments, slopes, stiffness = map(np.array, zip(*expectations, strict=True))
        # Rows that are not independent are worth less than their number.
        worth = np.minimum(1, self.model.rows / [max(table.shape[1], 1) for table in self.tables])
        step = scoring_step(self.model, fit, worth[:, None, None] * slopes, stiffness)
        moments = worth[:, None, None] * moments.swapaxes(0, 1)
        score = step.score + worth @ gains + log_prior(mixture)
        if not np.isfinite(score):
            return None
        return step._replace(score=score), maximised(moments.sum(axis=1, keepdims=True) if pooled else moments)

    def _projected(self, fit: Fit) -> tuple[list[Floats], list[Floats]]:
        """Each data set's y and U."""
        views = [project(self.model, m, fit) for m in range(len(self.tables))]
        return (
            [projection @ table for (_, projection, _), table in zip(views, self.tables, strict=True)],
            [projection @ loadings.T for loadings, projection, _ in views],
        )
