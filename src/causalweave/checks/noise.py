"""Whether the noise is non-Gaussian, by its characteristic function at one frequency, which is bounded."""

import numpy as np
from scipy.special import chdtrc

from causalweave.arrays import Floats
from causalweave.checks.check import Check, Fitted
from causalweave.checks.excerpt import FEWEST_ROWS, Excerpt, examined_variables, scope
from causalweave.errors import listed
from causalweave.study import Study

NAME = "non_gaussian"
LEVEL = 0.01
FREQUENCY = 1.2
# Of sin(t y) and cos(t y) for a Gaussian y, less the parts that standardising fixes.
_DECAY = np.exp(-(FREQUENCY**2))
SINE_VARIANCE = (1 - _DECAY**2) / 2 - FREQUENCY**2 * _DECAY
COSINE_MEAN, COSINE_VARIANCE = np.sqrt(_DECAY), (1 + _DECAY**2) / 2 - _DECAY - FREQUENCY**4 * _DECAY / 2


def non_gaussian_noise(study: Study, parts: list[Excerpt], fitted: Fitted | None) -> Check:
    statistic, freedom = np.zeros((2, study.problem.size))
    for part in parts:
        if part.rows_at_hand >= FEWEST_ROWS:
            # A variable that is not Gaussian has some noise that is not, but its own residual shows that better.
            noise, fits = part.scores[: len(part.variables)].copy(), part.regressions
            noise[np.searchsorted(part.variables, fits.effects[fits.fitted])] = fits.residuals[fits.fitted]
            statistic[part.variables] += _departures(noise)
            freedom[part.variables] += 2
    tested = np.flatnonzero(freedom)
    if not len(tested):
        return Check(NAME, None, f"No data set has the {FEWEST_ROWS} rows needed to judge a distribution's shape.")
    chances = chdtrc(freedom[tested], statistic[tested])
    if chances.min() * len(tested) > LEVEL:
        finding = f"All the random variation looks bell-shaped (Gaussian){scope(study)}"
        if fitted and not fitted.open_directions:
            return Check(NAME, False, f"{finding}, but no arrow rests on that.")
        at_stake = f"the direction of {fitted.open_directions} of the edges" if fitted else "some directions"
        remedy = "trust links more than arrows, or add rows or experiments"
        return Check(NAME, False, f"{finding}, which leaves open {at_stake}: {remedy}.", doubt=True)
    shaped = set(tested[chances < LEVEL].tolist())
    if gaussian := [study.variables[place] for place in examined_variables(study).tolist() if place not in shaped]:
        remedy = "the others make up for that" if len(gaussian) == 1 else "edges among them may need more rows"
        message = (
            f"The random variation of {listed(gaussian)} looks bell-shaped (Gaussian){scope(study)}, which gives "
            f"no clue to direction: {remedy}."
        )
        return Check(NAME, len(gaussian) == 1, message)  # one Gaussian term does no harm
    message = f"No variable's random variation is bell-shaped{scope(study)}, which helps to tell cause from effect."
    return Check(NAME, True, message)


def _departures(scores: Floats) -> Floats:
    """For each row, chi-squared with two degrees of freedom if it is Gaussian."""
    angles = (FREQUENCY * scores).astype(np.float32)
    odd, even = np.sin(angles).mean(axis=1, dtype=float), np.cos(angles).mean(axis=1, dtype=float) - COSINE_MEAN
    return scores.shape[1] * (odd**2 / SINE_VARIANCE + even**2 / COSINE_VARIANCE)
