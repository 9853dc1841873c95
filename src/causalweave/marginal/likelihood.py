"""The Gaussian likelihood of a window's equations in one group of data sets, with its gradient and information."""

import numpy as np

from causalweave.arrays import Ints
from causalweave.inference.compact import kernel
from causalweave.inference.lanes import row_products, sweep_each
from causalweave.inference.vectors import Lanes, lanes, total
from causalweave.marginal.equations import add_equations, add_noise_rows, read_terms
from causalweave.marginal.fit import Fit
from causalweave.marginal.window import Window


@kernel
def log_likelihood(window: Window, g: int, slots: Ints, fit: Fit) -> float:
    """The log likelihood of group g, up to a constant. Fills its part of `fit`, from `terms` to `visible`."""
    hidden, obeys, moments = lanes(window.hidden)[g], lanes(window.obeys)[g], lanes(window.moments)[g]
    terms, means, joint = lanes(fit.terms)[g], lanes(fit.means)[g], lanes(fit.joint)[g]
    given, alone, ones, column_room = (
        lanes(fit.squares)[0],
        lanes(fit.squares)[1],
        lanes(fit.lines)[0],
        lanes(fit.lines)[1],
    )
    span, free = len(hidden), len(obeys)

    read_terms(slots, fit.parameters, obeys, g, fit.terms[g])
    for row in range(span):
        ones[row] = 1.0
        for column in range(row + 1):
            given[row, column] = lanes(window.precision_given)[g, row, column]
            alone[row, column] = lanes(window.precision_alone)[g, row, column]
    add_equations(slots, terms, given)
    add_equations(slots, terms, alone)
    twice = sweep_each(alone, span, ones[:span], 1.0, column_room) - sweep_each(
        given, span, hidden, 1.0, column_room
    )

    for row in range(span):
        for column in range(row + 1):
            entry = given[row, column]
            twice -= entry * moments[row, column] * (1.0 if row == column else 2.0)
            means[row, column], means[column, row] = -entry * hidden[row], -entry * hidden[column]
            joint[row, column] = joint[column, row] = entry * hidden[row] * hidden[column] - alone[row, column]
        means[row, row] += 1.0 - hidden[row]
    add_noise_rows(slots, terms, means, 0, span)
    add_noise_rows(slots, terms, joint, 0, span)
    for row in range(span):
        for effect in range(free):
            joint[row, span + effect] = joint[span + effect, row]
    add_noise_rows(slots, terms, joint, span, span + free)
    row_products(means[span:], moments, lanes(fit.seen)[g])
    for effect in range(free):
        lanes(fit.visible)[g, effect] = joint[span + effect, span + effect] * terms[effect]
    return 0.5 * total(lanes(window.rows)[g] * twice)


@kernel
def fill_information(window: Window, g: int, slots: Ints, first: int | np.intp, fit: Fit, block: Lanes) -> None:
    """Fill the bordered information of group g, for the slots from `first` on, after `log_likelihood`.

    Let Z be the covariance that the model gives the variables' conditional means, and S the one they have in
    the data, both extended by the noise terms e. A weight of j on i has gradient n (S - Z)[e_i, j] / w_i, and
    information n (Z[e_i, e_k] Z[j, l] + Z[e_i, l] Z[e_k, j]) / (w_i w_k) with the weight of l on k.
    A log variance acts like a weight of e_i / 2 on i.
    """
    obeys, precision, scales = lanes(window.obeys)[g], lanes(fit.terms)[g], lanes(fit.lines)[0]
    means, joint, seen = lanes(fit.means)[g], lanes(fit.joint)[g], lanes(fit.seen)[g]
    free, span, size = len(obeys), np.uint32(means.shape[1]), len(slots)
    for a in range(size):
        effect = slots[a, 1]
        scales[a] = precision[effect] * (0.5 if a < free else obeys[effect])
        if a < first:
            continue
        cause = np.uint32(span + effect) if a < free else slots[a, 0]
        of_noise, of_cause, row = joint[span + effect], joint[cause], block[a]
        slope, weight = -of_noise[cause], lanes(window.rows)[g] * scales[a]
        for column in range(means.shape[1]):
            slope += seen[effect, column] * means[cause, column]
        block[size, a] = weight * slope
        for b in range(min(a + 1, free)):
            noise = span + slots[b, 1]
            row[b] = weight * precision[b] * of_noise[noise] * of_cause[noise]
        for b in range(np.uint32(free), np.uint32(a + 1)):
            noise, other = span + slots[b, 1], slots[b, 0]
            row[b] = weight * scales[b] * (of_noise[noise] * of_cause[other] + of_noise[other] * of_cause[noise])
    block[size, size] = 0.0


@kernel
def fill_expected(window: Window, fit: Fit) -> None:
    hidden, moments, expected, half = (
        lanes(window.hidden),
        lanes(window.moments),
        lanes(fit.expected),
        lanes(fit.squares)[0],
    )
    for g in range(len(hidden)):
        completion = lanes(fit.means)[g][: len(half)]
        row_products(completion, moments[g], half)
        row_products(half, completion, expected[g])
        for row in range(len(half)):
            for column in range(len(half)):
                expected[g, row, column] += completion[row, column] * hidden[g, column]
