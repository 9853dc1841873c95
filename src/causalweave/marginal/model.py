"""Everything that a graph's score depends on."""

from dataclasses import dataclass

import numpy as np

from causalweave.marginal.data import Data
from causalweave.marginal.priors import Priors
from causalweave.marginal.window import Window, cut


@dataclass(frozen=True)
class Model:
    data: Data
    priors: Priors
    whole: Window  # on all the variables
    salt: int  # changes with the priors, so that remembered scores lapse

    @classmethod
    def of(cls, data: Data, priors: Priors, salt: int = 0) -> "Model":
        size = data.hidden.shape[1]
        whole, _ = cut(data, priors, np.zeros((size, size), bool), priors.centre, np.arange(size))
        return cls(data, priors, whole, salt)

    def with_priors(self, priors: Priors) -> "Model":
        return Model.of(self.data, priors, self.salt + 1)
