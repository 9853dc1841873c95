"""Carry changed edge probabilities through an estimate: each data set's edges, and the draws."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.estimate import Draws, Edges, Estimate, Separate


class Transfer(NamedTuple):
    """How a list of edges changes, and where each edge and each newly probable opposite stands afterwards."""

    lost: Floats  # the share of each edge's probability that is gone
    turned: Floats  # the part of that which went to its opposite
    causes: Ints
    effects: Ints
    own: Ints
    opposite: Ints  # for the edges with a turned share

    @classmethod
    def of(cls, causes: Ints, effects: Ints, before: Floats, after: Floats) -> "Transfer":
        size, had = len(before), before[causes, effects].clip(1e-9)
        lost = ((before - after)[causes, effects] / had).clip(0)
        turned = np.minimum((after - before)[effects, causes] / had, lost).clip(0)
        codes, opposite = causes * size + effects, (effects * size + causes)[turned > 0]
        union = np.union1d(codes, opposite)
        return cls(
            lost, turned, *divmod(union, size), np.searchsorted(union, codes), np.searchsorted(union, opposite)
        )


def with_probabilities(estimate: Estimate, after: Floats) -> Estimate:
    """In standard units, a direction that was never sampled has about the weight of its opposite."""
    old = estimate.edges
    unseen = (old.probabilities == 0) & (after > 0)
    weights, low, high = (np.where(unseen, values.T, values) for values in (old.weights, old.low, old.high))
    return replace(
        estimate,
        edges=Edges(after, weights, low, high),
        separate=estimate.separate and _separate(estimate.separate, old.probabilities, after),
        draws=estimate.draws and _draws(estimate.draws, old.probabilities, after),
    )


def _separate(separate: Separate, before: Floats, after: Floats) -> Separate:
    own, transfer = separate.edges, Transfer.of(separate.causes, separate.effects, before, after)
    parts, turns = np.zeros((4, len(own.weights), len(transfer.causes))), transfer.turned > 0
    parts[1:, :, transfer.opposite] = np.array([own.weights, own.low, own.high])[..., turns]
    parts[:, :, transfer.own] = own.probabilities * (1 - transfer.lost), own.weights, own.low, own.high
    parts[0][:, transfer.opposite] += (own.probabilities * transfer.turned)[:, turns]
    return Separate(transfer.causes, transfer.effects, Edges(*parts))


def _draws(draws: Draws, before: Floats, after: Floats) -> Draws:
    transfer = Transfer.of(draws.causes, draws.effects, before, after)
    chances = np.random.default_rng(0).random((len(draws.weights), 1, len(transfer.lost)))
    weights = np.zeros((*draws.weights.shape[:2], len(transfer.causes)), np.float32)
    weights[..., transfer.own] = draws.weights * (chances >= transfer.lost)
    weights[..., transfer.opposite] += (draws.weights * (chances < transfer.turned))[..., transfer.turned > 0]
    return Draws(transfer.causes, transfer.effects, weights)
