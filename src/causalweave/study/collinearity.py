"""Find columns that are exact linear functions of others.

Any `rows` centred columns are dependent, so a dependence counts only where chance cannot explain it. With
more rows than columns, any number of columns can be judged at once; with fewer, pairs and triples are.
"""

from bisect import bisect_left
from collections.abc import Iterator
from math import comb, log

import numpy as np

from causalweave.arrays import Floats

SINGULAR = 1e-11  # an eigenvalue of a correlation matrix: what rounding to six or seven digits leaves
FALSE_ALARMS = 1e-4
INVOLVED = 1e-4  # a smaller share in a dependence is rounding
SAME_IMAGE = 1e-8


def dependent_columns(correlation: Floats, rows: int) -> list[int]:
    """A minimal set of columns of which each is a weighted sum of the rest, or none."""
    for columns in _suspects(correlation, rows):
        block = correlation[columns][:, columns]
        if _is_singular(block):
            return [columns[place] for place in _first_dependence(block)]
    return []


def _suspects(correlation: Floats, rows: int) -> Iterator[list[int]]:
    size = len(correlation)
    if _beyond_chance(size, size, rows):
        yield list(range(size))
        return
    if _beyond_chance(2, size, rows):
        yield from np.argwhere(np.triu(np.abs(correlation) > 1 - SINGULAR, 1)).tolist()
    if _beyond_chance(3, size, rows):
        yield from _triples_in_a_plane(correlation)


def _beyond_chance(count: int, size: int, rows: int) -> bool:
    """Whether `count` of `size` noisy columns would hardly ever look singular in this many rows."""
    if count > size or count >= rows:
        return False
    return log(comb(size, count)) + (rows - count) / 2 * log(count**2 * SINGULAR) < log(FALSE_ALARMS)


def _triples_in_a_plane(correlation: Floats) -> list[list[int]]:
    """Candidates, without trying every triple.

    If i, j and k lie in a plane, what i leaves of j and of k is one direction, so both have the same image on
    any probe. Sorting the images puts them side by side.
    """
    probe = correlation @ np.cos(np.arange(len(correlation)))
    probe /= np.abs(probe).max()
    left = np.sqrt(np.maximum(1 - correlation**2, SINGULAR))
    images = np.abs(probe - correlation * probe[:, None]) / left
    np.fill_diagonal(images, np.inf)
    close = np.diff(np.sort(images, axis=1)) < SAME_IMAGE
    firsts = np.flatnonzero(close.any(axis=1))
    order = np.argsort(images[firsts], axis=1)  # several times slower than a sort, so only where it is needed
    row, rank = np.nonzero(close[firsts])
    return np.column_stack([firsts[row], order[row, rank], order[row, rank + 1]]).tolist()


def _is_singular(correlation: Floats) -> bool:
    """Whether an eigenvalue is below `SINGULAR`, which a factorisation tells sooner than the eigenvalues do."""
    try:
        np.linalg.cholesky(correlation - SINGULAR * np.eye(len(correlation)))
    except np.linalg.LinAlgError:
        return True
    return False


def _first_dependence(correlation: Floats) -> list[int]:
    """The smallest singular leading block has one null vector, which keeps separate dependences apart."""
    size = bisect_left(range(len(correlation) + 1), True, lo=2, key=lambda n: _is_singular(correlation[:n, :n]))
    shares = np.abs(np.linalg.eigh(correlation[:size, :size]).eigenvectors[:, 0])
    return np.flatnonzero(shares > INVOLVED * shares.max()).tolist()
