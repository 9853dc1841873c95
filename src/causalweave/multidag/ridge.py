"""Read a fit as ridge regressions, which have standard errors: for its noise levels, and to prune its weights.

At the minimum each data set's weights solve (gram + diag(penalty / |g|)) g = cross, however few its rows.
"""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compiled import compiled
from causalweave.multidag.descent import DAMPING
from causalweave.multidag.fit import Fit


class Ridge:
    """One effect's regressions on the causes that it uses. Arrays have the data sets first."""

    def __init__(self, fit: Fit, effect: int, freedom: Floats) -> None:
        objective = fit.objective
        self.causes: Ints = np.flatnonzero(fit.weights[effect].any(axis=1))
        self.weights = fit.weights[effect, self.causes].T.copy()
        self.required = objective.required[effect, self.causes]
        gram = objective.gram[np.ix_(self.causes, self.causes)].transpose(2, 0, 1)
        ridge = objective.penalties[effect, self.causes] / np.linalg.norm(self.weights, axis=0)
        ridge = ridge + DAMPING * np.einsum("kii->ki", gram).max(axis=0)
        self.inverse = np.linalg.inv(gram + np.diag(ridge))

        slopes = 2 * objective.cross[effect, self.causes].T - np.einsum("kij,kj->ki", gram, self.weights)
        squares = max(objective.energy[effect] - np.vdot(self.weights, slopes), DAMPING * objective.energy[effect])
        used = np.vdot(self.inverse, gram)
        self.noise_variance = float(squares * freedom.mean() / max(freedom.sum() - used, 1.0))
        self.error_variance = self.noise_variance / freedom.mean()  # times `inverse`: the weights' covariance

    def pruned(self, least_z_squared: float) -> Floats:
        """(K, causes): drop each data set's weakest cause and refit the rest, until all are strong."""
        weights = self.weights.copy()
        _eliminate(weights, self.inverse.copy(), self.required, least_z_squared * self.error_variance)
        return weights


@compiled
def _eliminate(weights: Floats, inverse: Floats, required: Bools, least_gain: float) -> None:
    sets, count = weights.shape
    for k in range(sets):
        for _ in range(count):
            weakest, lowest = -1, least_gain
            for cause in range(count):
                if not required[cause] and inverse[k, cause, cause] > 0:
                    gain = weights[k, cause] ** 2 / inverse[k, cause, cause]
                    if gain < lowest:
                        weakest, lowest = cause, gain
            if weakest < 0:
                break
            for cause in range(count):
                if cause != weakest and inverse[k, cause, cause] > 0:
                    share = inverse[k, cause, weakest] / inverse[k, weakest, weakest]
                    weights[k, cause] -= share * weights[k, weakest]
                    for other in range(count):
                        inverse[k, cause, other] -= share * inverse[k, weakest, other]
            weights[k, weakest] = inverse[k, weakest, weakest] = 0.0
