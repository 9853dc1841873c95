"""Results with known graphs, made without a fit."""

import numpy as np
import pandas as pd

from causalweave.estimate import Draws, Edges, Estimate, Separate
from causalweave.result import label
from causalweave.study import assemble

AWKWARD = ["p44/42", 'say "x"', "<i>IL-6</i>", "=1+1", "Größe $m^2$", "007"]


def result_of(weights, names="abcd", data_sets=("one",), *, rated=True, cycles=False, **parts):
    """`weights` is (draws, 1 or data sets, d, d) among the sorted names; the columns come in reverse order."""
    weights, rng = np.array(weights, float), np.random.default_rng(0)
    frames = {
        name: pd.DataFrame(rng.normal(size=(40 + place, len(names))), columns=sorted(names, reverse=True))
        for place, name in enumerate(data_sets)
    }
    study = assemble({name: frame / frame.std() for name, frame in frames.items()}, cycles=cycles)
    pairs = np.nonzero(weights.any(axis=(0, 1)))
    drawn = weights[:, :, *pairs]
    estimate = Estimate(
        edges=edges_of(weights.reshape(-1, *weights.shape[2:]), rated),
        unknown=parts.pop("unknown", np.zeros(weights.shape[2:], bool)),
        converged=True,
        timed_out=False,
        rated=rated,
        separate=Separate(*pairs, edges_of(drawn, rated)) if weights.shape[1] > 1 else None,
        draws=Draws(*pairs, drawn) if rated else None,
        **parts,
    )
    return label(study, estimate)


def edges_of(drawn, rated=True):
    found = np.count_nonzero(drawn, axis=0)
    mean, margin = np.sum(drawn, axis=0) / np.maximum(found, 1), 0.125 if rated else np.nan
    return Edges(found / len(drawn), mean, mean - margin, mean + margin)


def rich_result(names=AWKWARD, data_sets=("one", 2), rated=True):
    """A chain with separate weights, an open first direction, an unknown pair and a hidden cause."""
    size = len(names)
    weights = np.tile(np.eye(size, k=1), (10, len(data_sets), 1, 1))
    weights *= np.random.default_rng(0).uniform(0.4, 0.6, weights.shape)
    weights[:4, :, 1, 0], weights[:4, :, 0, 1] = 0.5, 0
    unknown = np.eye(size, k=size - 1, dtype=bool)
    hidden = edges_of([[[0] * (size - 3) + [0.5, 0, -0.5]]], rated)
    return result_of(weights, names, data_sets, rated=rated, unknown=unknown | unknown.T, hidden=hidden)
