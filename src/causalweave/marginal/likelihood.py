"""The Gaussian likelihood of a window's equations in one data set, with its gradient and information."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.compiled import kernel
from causalweave.inference.linalg import add_row, multiply, padded, sandwich, sweep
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
    precision = room.noise_precision

    for row in range(span):
        for column in range(span):
            given[row, column] = window.precision_given[m, row, column]
            alone[row, column] = window.precision_alone[m, row, column]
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
        for column in range(span):
            twice -= given[row, column] * moments[row, column]
            completion[row, column] = -given[row, column] if hidden[row] else 1.0 * (row == column)
    multiply(equations, completion, fit.directions[m])
    sandwich(completion, moments, half, turned, expected)

    implied, surplus = alone, completion
    for row in range(span):
        for column in range(span):
            doubt = -given[row, column] if hidden[row] and hidden[column] else 0.0
            implied[row, column] = -alone[row, column] - doubt
            surplus[row, column] = expected[row, column] - implied[row, column]
            expected[row, column] += doubt
    sandwich(extend, implied, extended, room.wide, joint)
    multiply(equations, surplus, half[:free])

    rows, size = window.rows[m], len(slots)
    for a in range(size):
        cause, effect = slots[a, 0], slots[a, 1]
        noise, scale = span + effect, precision[effect]
        if cause == span:
            fit.visible[m, effect] = joint[noise, noise] * scale
            cause, scale, slope = noise, scale / 2, 0.0
            for column in range(span):
                slope += half[effect, column] * equations[effect, column]
        else:
            scale, slope = scale * window.obeys[m, effect], half[effect, cause]
        block[a, size] = block[size, a] = rows * scale * slope
        for b in range(a + 1):
            other_noise = span + slots[b, 1]
            is_variance = slots[b, 0] == span
            other_cause = other_noise if is_variance else slots[b, 0]
            block[a, b] = block[b, a] = (
                rows * scale * precision[slots[b, 1]] * (0.5 if is_variance else window.obeys[m, slots[b, 1]])
            ) * (
                joint[noise, other_noise] * joint[cause, other_cause]
                + joint[noise, other_cause] * joint[cause, other_noise]
            )
    block[size, size] = 0.0
    return 0.5 * rows * twice
