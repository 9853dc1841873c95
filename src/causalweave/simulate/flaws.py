"""Ways in which real data break the linear model with independent noise terms."""

from typing import Literal, get_args

import numpy as np

from causalweave.arrays import Floats

Flaw = Literal[
    "outliers", "shared-scale", "skewed", "saturation", "measurement-error", "common-cause", "autocorrelated"
]
FLAWS: tuple[Flaw, ...] = get_args(Flaw)
AUTOCORRELATION = 0.7


def flawed_values(rng: np.random.Generator, noise: Floats, weights: Floats, flaw: Flaw | None) -> Floats:
    """The variables (rows, d) that these noise terms give under `flaw`. A common cause is part of `weights`."""
    if flaw == "shared-scale":
        noise = noise * rng.lognormal(0, 0.5, (len(noise), 1))
    if flaw == "autocorrelated":
        noise = noise.copy()
        for row in range(1, len(noise)):
            noise[row] = AUTOCORRELATION * noise[row - 1] + np.sqrt(1 - AUTOCORRELATION**2) * noise[row]
    values = noise @ np.linalg.inv(np.eye(len(weights)) - weights)
    if flaw == "saturation":
        for _ in weights:  # each pass settles one more generation
            values = noise + 2 * np.tanh(values / 2) @ weights
    if flaw == "outliers":
        values = np.where(rng.random(values.shape) < 0.01, 10 * values, values)
    if flaw == "skewed":
        values = np.exp((values - values.mean(axis=0)) / values.std(axis=0) / 2)
    if flaw == "measurement-error":
        values = values + rng.normal(size=values.shape) * values.std(axis=0) * np.sqrt(0.2)
    return values
