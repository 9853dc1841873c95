"""How far a noise term is from Gaussian: an odd and an even bounded statistic of it, at unit variance.

With g(y) = (1 + y^2 / 8)^-4 they are y g(y) and g(y). Being bounded, they are steadier than skewness and
kurtosis under heavy tails. Each is scaled to mean 0 and variance 1 on Gaussian data.
"""

import math

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.compiled import kernel

ODD, EVEN = 0, 1
# These statistics are the only cost that grows with the rows, and this many already show any usual shape.
MOST_SHAPE_ROWS = 3000


def spaced_rows(values: Floats, most: int) -> Floats:
    """At most `most` evenly spaced rows, centred."""
    kept = values[np.linspace(0, len(values) - 1, min(len(values), most)).astype(int)]
    return kept - kept.sum(axis=0) / max(len(kept), 1)


def _hermite_series(terms: int = 10) -> Floats:
    """Coefficients of y g(y) + g(y) in orthonormal Hermite polynomials, whose parity tells the two apart."""
    grid = np.linspace(-12, 12, 481)
    weighted = (1 + grid) * (1 + grid**2 / 8) ** -4 * np.exp(-(grid**2) / 2)
    weighted *= (grid[1] - grid[0]) / math.sqrt(2 * math.pi)
    previous, current, series = np.zeros_like(grid), np.ones_like(grid), []
    for degree in range(terms):
        series.append(weighted @ current)
        previous, current = current, (grid * current - math.sqrt(degree) * previous) / math.sqrt(degree + 1)
    return np.array(series)


_SERIES = _hermite_series()
_EVEN_MEAN = float(_SERIES[0])
# Degrees one and two say nothing of shape: standardising fixes them.
_POWERS = np.array([_SERIES[3:9:2], _SERIES[4:10:2]]) ** 2
_ODD_SCALE, _EVEN_SCALE = (float(scale) for scale in np.sqrt(_POWERS.sum(axis=1)))
_POWERS /= _POWERS.sum(axis=1, keepdims=True)


@kernel
def shape_statistics(noise: Floats) -> tuple[float, float]:
    """The odd and the even statistic of float32 values with mean 0 and variance 1."""
    odd = even = np.float32(0.0)
    for row in range(len(noise)):
        value = noise[row]
        bump = np.float32(8.0) / (np.float32(8.0) + value * value)
        bump *= bump
        bump *= bump
        odd += value * bump
        even += bump
    return float(odd) / len(noise) / _ODD_SCALE, (float(even) / len(noise) - _EVEN_MEAN) / _EVEN_SCALE


@kernel
def shape_correlation(correlation: float, parity: int) -> float:
    """The correlation between the statistics of two Gaussian variables that have this correlation."""
    square = correlation * correlation
    series = _POWERS[parity, 0] + square * (_POWERS[parity, 1] + square * _POWERS[parity, 2])
    return series * square * (correlation if parity == ODD else square)
