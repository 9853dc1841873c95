"""The Gaussian likelihood of a window's equations in one data set, with its gradient and information."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.compiled import kernel
from causalweave.inference.linalg import add_row, multiply, padded, sandwich, set_row, sweep
from causalweave.marginal.window import Window


class Fit(NamedTuple):
    """A window's parameters, and what they imply in each data set."""

    parameters: Floats  # (M + 1, f + 1, k)
    expected: Floats  # (M, f, f padded): second moments of the variables, hidden ones included, given the data
    directions: Floats  # (M, k, f padded): turn a message into each noise term's conditional mean
    visible: Floats  # (M, k): the share of each noise term's variance that the measured variables reveal


class Room(NamedTuple):
    """Matrices that every evaluation overwrites, allocated once."""

    square: Floats  # (6, f, f padded)
    tall: Floats  # (2, f + k, f padded)
    wide: Floats  # (f, f + k padded)
    joint: Floats  # (f + k, f + k padded)
    noise_precision: Floats  # (k,)
    scales: Floats  # for each parameter
    places: Ints  # its noise term and its cause in `joint`; unsigned, which spares a test for negative indices


def blank_fit(parameters: Floats) -> Fit:
    count, span, free = parameters.shape[0] - 1, parameters.shape[1] - 1, parameters.shape[2]
    return Fit(
        parameters=np.array(parameters, order="C"),
        expected=np.zeros((count, span, padded(span))),
        directions=np.zeros((count, free, padded(span))),
        visible=np.zeros((count, free)),
    )


def room_for(span: int, free: int) -> Room:
    both = span + free
    return Room(
        square=np.zeros((6, span, padded(span))),
        tall=np.zeros((2, both, padded(span))),
        wide=np.zeros((span, padded(both))),
        joint=np.zeros((both, padded(both))),
        noise_precision=np.zeros(free),
        scales=np.empty((span + 1) * free),
        places=np.empty(((span + 1) * free, 2), np.uint32),
    )


@kernel
def log_likelihood(window: Window, m: int, slots: Ints, fit: Fit, room: Room, block: Floats) -> float:
    """The log likelihood of data set m, up to a constant. Fills `fit`, and `block` with the bordered information.

    slots: (cause, effect) of each parameter; the cause f stands for the log noise variance.

    Let Z be the covariance that the model gives the variables' conditional means, and S the one they have in
    the data, both extended by the noise terms e. A weight of j on i has gradient n (S - Z)[e_i, j] / w_i, and
    information n (Z[e_i, e_k] Z[j, l] + Z[e_i, l] Z[e_k, j]) / (w_i w_k) with the weight of l on k.
    A log variance acts like a weight of e_i / 2 on i.
    """
    span, free = window.hidden.shape[1], len(room.noise_precision)
    given, alone, completion, half, turned = (
        room.square[0],
        room.square[1],
        room.square[2],
        room.square[3],
        room.square[4],
    )
    extend, extended, joint = room.tall[0], room.tall[1], room.joint
    equations, hidden, moments, expected = extend[span:], window.hidden[m], window.moments[m], fit.expected[m]
    precision, scales, places = room.noise_precision, room.scales, room.places

    for row in range(span):
        set_row(given, row, 1.0, window.precision_given[m], row)
        set_row(alone, row, 1.0, window.precision_alone[m], row)
        extend[row, row] = 1.0
    for effect in range(free):
        for column in range(span):
            equations[effect, column] = column == effect
    for a in range(len(slots)):
        cause, effect = slots[a, 0], slots[a, 1]
        value = fit.parameters[-1, cause, effect] + fit.parameters[m, cause, effect]
        if cause == span:
            precision[effect] = np.exp(-value)
        else:
            equations[effect, cause] = -value * window.obeys[m, effect]
    for a in range(len(slots)):
        effect = slots[a, 1]
        row = effect if slots[a, 0] == span else slots[a, 0]
        add_row(given, row, equations[effect, row] * precision[effect], equations, effect)
        add_row(alone, row, equations[effect, row] * precision[effect], equations, effect)

    twice = sweep(alone, span, range(span))
    for row in range(span):
        if hidden[row]:
            twice -= sweep(given, span, range(row, row + 1))
    for row in range(span):
        set_row(completion, row, -1.0 if hidden[row] else 1.0, given if hidden[row] else extend, row)
        for column in range(span):
            twice -= given[row, column] * moments[row, column]
    multiply(equations, completion, fit.directions[m])
    sandwich(completion, moments, half, turned, expected)

    implied, surplus = alone, completion
    for row in range(span):
        set_row(implied, row, -1.0, alone, row)
        set_row(surplus, row, 1.0, expected, row)
        add_row(surplus, row, -1.0, implied, row)
        if hidden[row]:
            for column in range(span):
                doubt = -given[row, column] * hidden[column]
                implied[row, column] -= doubt
                surplus[row, column] += doubt
                expected[row, column] += doubt
    sandwich(extend, implied, extended, room.wide, joint)
    multiply(equations, surplus, half[:free])

    rows, size = window.rows[m], len(slots)
    for a in range(size):
        cause, effect = slots[a, 0], slots[a, 1]
        noise = span + effect
        if cause == span:
            fit.visible[m, effect] = joint[noise, noise] * precision[effect]
            cause, scale, slope = noise, precision[effect] / 2, 0.0
            for column in range(span):
                slope += half[effect, column] * equations[effect, column]
        else:
            scale, slope = precision[effect] * window.obeys[m, effect], half[effect, cause]
        scales[a], places[a, 0], places[a, 1] = scale, noise, cause
        block[a, size] = block[size, a] = rows * scale * slope
        of_noise, of_cause = joint[noise], joint[cause]
        for b in range(a + 1):
            other_noise, other_cause = places[b, 0], places[b, 1]
            pairing = of_noise[other_noise] * of_cause[other_cause] + of_noise[other_cause] * of_cause[other_noise]
            block[a, b] = block[b, a] = rows * scale * scales[b] * pairing
    block[size, size] = 0.0
    return 0.5 * rows * twice
