"""Noise terms for the generators. Each has mean zero."""

import numpy as np

from causalweave.arrays import Floats

STRONG_FAMILIES = ("uniform", "laplace", "exponential", "two-peaked")


def paper_noise(rng: np.random.Generator, rows: int) -> Floats:
    """The CD-MiNi paper's mixture of two Gaussians, which is often close to one Gaussian."""
    means = rng.uniform(0.3, 0.6, 2) * rng.choice([-1, 1], 2)
    deviations = np.sqrt(rng.uniform(0.1, 0.5, 2))
    first_share = rng.uniform(0.3, 0.6)
    component = (rng.random(rows) >= first_share).astype(int)
    return rng.normal(means[component], deviations[component]) - means @ [first_share, 1 - first_share]


def family_noise(rng: np.random.Generator, rows: int, family: str) -> Floats:
    """Noise of one family, with a variance drawn from U(0.5, 1.5)."""
    unit_variance = {
        "gaussian": lambda: rng.normal(size=rows),
        "uniform": lambda: rng.uniform(-1, 1, rows) * np.sqrt(3),
        "laplace": lambda: rng.laplace(size=rows) / np.sqrt(2),
        "exponential": lambda: rng.exponential(size=rows) - 1,
        "two-peaked": lambda: rng.normal(rng.choice([-1, 1], rows), 0.5) / np.sqrt(1.25),
    }
    return unit_variance[family]() * np.sqrt(rng.uniform(0.5, 1.5))
