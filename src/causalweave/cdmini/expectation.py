"""The E step, by groups of noise terms. See `covariance` for y, U and C.

Given a joint state of a group's mixtures, with means m and variances 1 + d, the data are Gaussian. With
K = inv(I + diag(d) U) diag(d) and t = m + K (y - U m), their log density exceeds that under unit Gaussians by

    m'y - m'U m / 2 + (y - U m)' K (y - U m) / 2 - log det(I + diag(d) U) / 2,

and the noise terms have the mean y + (I - U) t and the covariance (I - U) + (I - U) K (I - U).
U is zero between terms that no unmeasured variable ties together, so such groups add their gains exactly.
"""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.cdmini.mixture import Mixture
from causalweave.inference.compiled import compiled, kernel

UNTIED = 1e-9
CELLS = 32_768  # states times rows handled at once, to stay in the processor's cache


class Expectation(NamedTuple):
    gain: float  # the log likelihood, less that under Gaussian noise
    moments: Floats  # (3, terms, components): expected counts, sums and sums of squares of the noise
    slope: Floats  # (terms, terms): of the gain, in C
    stiffness: Floats  # (terms,): the information on a term's location beyond a Gaussian's, as a share of that


def groups(visible: Floats, largest: int) -> list[Ints]:
    """The noise terms that the data show, joined by their strongest ties into groups of at most `largest`.

    Where a tie is left out, each part sees the others as Gaussians of the same variance. That is the first
    parallel pass of expectation propagation, with one factor for each part.
    """
    members = {term: [term] for term in np.flatnonzero(visible.diagonal() > UNTIED).tolist()}
    ties = np.abs(np.triu(visible, 1))
    for a, b in sorted(np.argwhere(ties > UNTIED).tolist(), key=lambda pair: -ties[pair[0], pair[1]]):
        if a in members and b in members and b not in members[a] and len(members[a] + members[b]) <= largest:
            joined = members[a] + members[b]
            members.update(dict.fromkeys(joined, joined))
    return [np.array(group) for term, group in members.items() if term == group[0]]


def expect(guesses: Floats, visible: Floats, mixture: Mixture, parts: list[Ints]) -> Expectation:
    """One data set's E step. `guesses` is y, (terms, rows)."""
    moments = np.zeros((3, *mixture.shares.shape))
    pull, curvature = np.zeros_like(guesses), np.zeros_like(visible)
    gain = sum(_enumerate(guesses, visible, mixture, terms, moments, pull, curvature) for terms in parts)
    # The chain rule, from the slopes in y (pull) and in U (minus half the curvature).
    cross = pull @ guesses.T
    unseen = cross - curvature @ visible
    slope = unseen - visible @ unseen - cross.T @ visible
    scores = guesses - visible @ pull
    stiffness = np.vecdot(scores, scores) / (np.vecdot(guesses, guesses) + UNTIED) - 1
    return Expectation(gain, moments, slope, np.maximum(stiffness, 0))


@compiled
def _enumerate(
    guesses: Floats,
    visible: Floats,
    mixture: Mixture,
    terms: Ints,
    moments: Floats,
    pull: Floats,
    curvature: Floats,
) -> float:
    """A group's gain. Fills its part of `moments`, of `pull` (each row's mean t) and of `curvature` (tt' + K)."""
    size, components, rows = len(terms), mixture.shares.shape[1], guesses.shape[1]
    states, pairs = components**size, (size + 1) * (size + 2) // 2
    forms, coefficients = np.zeros((states, size + 1, size + 1)), np.empty((states, pairs))
    for state in range(states):
        _quadratic_form(visible, mixture, terms, state, forms[state])
        for i in range(size + 1):
            for j in range(i + 1):
                coefficients[state, _pair(i, j)] = forms[state, i, j] / (2 if i == j else 1)

    gain, sums, stride = 0.0, np.zeros((states, pairs)), max(CELLS // states, 64)
    for first in range(0, rows, stride):
        width = min(stride, rows - first)
        extended, products = np.ones((size + 1, width)), np.empty((pairs, width))
        for i in range(size + 1):
            if i < size:
                source = guesses[terms[i], first:]
                for row in range(width):
                    extended[i, row] = source[row]
            for j in range(i + 1):
                pair = _pair(i, j)
                for row in range(width):
                    products[pair, row] = extended[i, row] * extended[j, row]
        chances = coefficients @ products
        gain += _normalise(chances)
        sums += chances @ products.T
        average = coefficients.T @ chances
        for i in range(size):
            target = pull[terms[i], first:]
            for j in range(size + 1):
                pair, factor = _pair(i, j), 2.0 if i == j else 1.0
                for row in range(width):
                    target[row] += factor * average[pair, row] * extended[j, row]

    unseen, second = np.zeros((size, size + 1)), np.empty((size + 1, size + 1))
    for i in range(size):
        for j in range(size):
            unseen[i, j] = (i == j) - visible[terms[i], terms[j]]
    for state in range(states):
        for i in range(size + 1):
            for j in range(size + 1):
                second[i, j] = sums[state, _pair(i, j)]
        form, count = forms[state], second[size, size]
        spread, noise = form @ second @ form, unseen @ form
        for i in range(size):
            doubt = unseen[i, i]
            for j in range(size):
                curvature[terms[i], terms[j]] += spread[i, j] + count * form[i, j]
                doubt += noise[i, j] * unseen[i, j]
            noise[i, i] += 1  # now the row that turns (y, 1) into the term's mean
            total, squares = 0.0, count * doubt
            for j in range(size + 1):
                total += noise[i, j] * second[j, size]
                for k in range(size + 1):
                    squares += noise[i, j] * second[j, k] * noise[i, k]
            component = state // components**i % components
            moments[0, terms[i], component] += count
            moments[1, terms[i], component] += total
            moments[2, terms[i], component] += squares
    return gain


@compiled
def _quadratic_form(visible: Floats, mixture: Mixture, terms: Ints, state: int, form: Floats) -> None:
    """Fill the zeros of `form` with F: a state's log share plus its gain is (y, 1)' F (y, 1) / 2, and t = F (y, 1).

    The terms take their components one at a time, each a change of rank one.
    """
    size, components = len(terms), mixture.shares.shape[1]
    score = np.empty(size + 1)  # turns (y, 1) into this term's y - U t, given the terms before it
    for i in range(size):
        term, component = terms[i], state // components**i % components
        seen = visible[term, term]
        for j in range(size + 1):
            score[j] = i == j
            for k in range(i):
                score[j] -= visible[term, terms[k]] * form[k, j]
            if j < i:
                seen += score[j] * visible[term, terms[j]]
        mean, excess = mixture.means[term, component], mixture.variances[term, component] - 1
        widening = 1 + excess * seen
        for j in range(size + 1):
            for k in range(size + 1):
                form[j, k] += excess / widening * score[j] * score[k]
            form[j, size] += mean / widening * score[j]
            form[size, j] += mean / widening * score[j]
        form[size, size] += np.log(mixture.shares[term, component] ** 2 / widening) - mean**2 * seen / widening


@compiled
def _normalise(chances: Floats) -> float:
    """Turn each column of log weights into probabilities, and return the sum of the columns' log totals."""
    states, width = chances.shape
    top, total = chances[0].copy(), np.zeros(width)
    for state in range(states):
        for row in range(width):
            top[row] = top[row] if top[row] > chances[state, row] else chances[state, row]
    for state in range(states):
        for row in range(width):
            chances[state, row] = _decay(chances[state, row] - top[row])
            total[row] += chances[state, row]
    gain = 0.0
    for row in range(width):
        gain += top[row] + np.log(total[row])
        total[row] = 1 / total[row]
    for state in range(states):
        for row in range(width):
            chances[state, row] *= total[row]
    return gain


@kernel
def _decay(x: float) -> float:
    """exp(x) for x <= 0, to 1e-13. Unlike the library's, it runs in vector lanes."""
    x = (x if x > -40.0 else -40.0) / 256
    value = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x / 720)))))
    for _ in range(8):
        value *= value
    return value


@kernel
def _pair(i: int, j: int) -> int:
    return max(i, j) * (max(i, j) + 1) // 2 + min(i, j)
