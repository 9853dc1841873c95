"""Graphs worth an estimator's time: those that fit the covariances. This stage cannot see the noise's shape."""

from collections.abc import Iterator

import numpy as np

from causalweave.arrays import Floats
from causalweave.cdmini import moves
from causalweave.cdmini.covariance import fit_covariances
from causalweave.cdmini.model import Fit, Model
from causalweave.inference.chains import Clock
from causalweave.inference.compiled import compiled

PROPOSALS = 25  # in one annealing run, for each ordered pair of variables
HOTTEST, COLDEST = 1.5, 0.2  # temperatures, in units of one edge's usual cost
WORK_BETWEEN_CHECKS = 2e7
SLACK = 8.0  # how much worse than a graph its rivals may fit the covariances
HINT = 1.5  # the log likelihood that an added edge must bring to be a rival


def annealed(model: Model, origin: Fit, rng: np.random.Generator, clock: Clock) -> Fit:
    """The best graph that one run of simulated annealing meets."""
    count, span = model.measured.shape
    length = PROPOSALS * span * min(span, 12)
    temperatures = np.geomspace(HOTTEST, COLDEST, length) * max(np.log(model.rows.sum()) / 2, 1.0)
    # How far the score may fall at each proposal, and the four numbers that choose it.
    draws = np.column_stack([temperatures * rng.exponential(size=length), rng.random((length, 4))])
    current = best = origin
    stride = max(1, int(WORK_BETWEEN_CHECKS / (count * span**3)))
    for first in range(0, length, stride):
        if clock.expired:
            break
        current, best = _walk(model, current, best, draws[first : first + stride])
    return best


@compiled
def _walk(model: Model, current: Fit, best: Fit, draws: Floats) -> tuple[Fit, Fit]:
    for draw in draws:
        kind, a, b, c = _proposal(model, current, draw[1:])
        candidate, valid = moves.moved(model, current, kind, a, b, c)
        if valid:
            bar = current.score - draw[0]
            candidate = fit_covariances(model, candidate, bar)
            if candidate.score > bar:
                current = candidate
            if candidate.score > best.score:
                best = candidate
    return current, best


@compiled
def _proposal(model: Model, fit: Fit, draw: Floats) -> tuple[int, int, int, int]:
    span, size = len(fit.edges), model.size
    places = np.nonzero(fit.edges.ravel())[0]
    a, b, c = int(draw[1] * span), int(draw[2] * size), size + int(draw[3] * (span - size))
    if draw[0] < 0.05 and span > size:
        if len(places) and draw[0] < 0.025:
            a, b = divmod(places[int(draw[1] * len(places))], span)
        return moves.CONFOUND, a, b, c
    if draw[0] < 0.3 or not len(places):
        return moves.ADD, a, b, 0
    kind = moves.DELETE + int((draw[0] - 0.3) / 0.7 * 6)
    a, b = divmod(places[int(draw[1] * len(places))], span)
    c = int(draw[2] * span)
    if draw[3] < 0.7:  # an end is most often mistaken for one of its neighbours
        end = a if kind == moves.MOVE_CAUSE else b
        near = np.nonzero(fit.edges[end] | fit.edges[:, end])[0]
        c = near[int(draw[2] * len(near))]
    return kind, a, b, c


def rivals(model: Model, fit: Fit, clock: Clock) -> list[Fit]:
    """The graphs one move away that fit the covariances nearly as well, best first."""
    fit = fit_covariances(model, fit, -np.inf)
    seen, found = {fit.edges.tobytes()}, []
    for move in _moves(model, fit):
        if clock.expired:
            break
        candidate, valid = moves.moved(model, fit, *move)
        if valid and (key := candidate.edges.tobytes()) not in seen:
            seen.add(key)
            only_adds = move[0] != moves.CONFOUND and (candidate.edges >= fit.edges).all()
            bar = fit.score - (model.penalty - HINT if only_adds else SLACK)
            candidate = fit_covariances(model, candidate, bar)
            if candidate.score > bar:
                found.append(candidate)
    return sorted(found, key=lambda rival: -rival.score)


def _moves(model: Model, fit: Fit) -> Iterator[tuple[int, int, int, int]]:
    span = len(fit.edges)
    near = fit.edges | fit.edges.T
    for a, b in np.argwhere(model.allowed & ~fit.edges).tolist():
        yield moves.ADD, a, b, 0
    unused = [cause for cause in range(model.size, span) if not fit.edges[cause].any()]
    for a, b in np.argwhere(fit.edges).tolist():
        for kind in (moves.DELETE, moves.REVERSE, moves.REVERSE_SHARING_PARENTS, moves.SWAP_ROLES):
            yield kind, a, b, 0
        yield from ((moves.MOVE_CAUSE, a, b, c) for c in range(span) if near[a, c])
        yield from ((moves.MOVE_EFFECT, a, b, c) for c in range(span) if near[b, c])
        yield from ((moves.CONFOUND, a, b, c) for c in unused[:1])
