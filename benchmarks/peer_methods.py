"""The peers. Runs in their environment, and answers each line of JSON on standard input with one."""

import json
import sys
import time
import warnings
from functools import partial

import flopsearch
import lingam
import numpy as np
import pandas as pd
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

THRESHOLD = 0.1


def direct_lingam(frame: pd.DataFrame) -> pd.DataFrame:
    return thresholded(lingam.DirectLiNGAM().fit(frame.to_numpy()).adjacency_matrix_.T, frame.columns)


def thresholded(weights: np.ndarray, names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(np.where(np.abs(weights) < THRESHOLD, 0, weights), names, names)


def vote(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Keep a link that most data sets holding both variables find, in the commoner direction."""
    names = sorted({name for frame in frames for name in frame})
    sizes = np.abs([direct_lingam(frame).reindex(index=names, columns=names) for frame in frames])
    holders, votes, strength = np.isfinite(sizes).sum(0), (sizes > 0).sum(0), np.nansum(sizes, 0)
    commoner = (votes > votes.T) | ((votes == votes.T) & (strength > strength.T))
    return pd.DataFrame((commoner & (votes + votes.T > holders / 2)).astype(float), names, names)


def impute(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Stack the data sets, fill in what each did not measure, and run DirectLiNGAM."""
    stacked = pd.concat(frames)
    filled = IterativeImputer(sample_posterior=True, random_state=0).fit_transform(stacked)
    return direct_lingam(pd.DataFrame(filled, columns=stacked.columns))


def flop(frames: list[pd.DataFrame], restarts: int) -> pd.DataFrame:
    """FLOP on the data sets, each centred, stacked. An undirected edge is 0.5 in both directions."""
    pooled = pd.concat([frame - frame.mean() for frame in frames])
    marks = flopsearch.flop(np.ascontiguousarray(pooled), 2.0, restarts=restarts)
    return pd.DataFrame(np.where(marks == 2, 0.5, marks), pooled.columns, pooled.columns)


def rcd(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """RCD on one complete data set. A pair with a hidden common cause is NaN in both directions."""
    (frame,) = frames
    return thresholded(lingam.RCD().fit(frame.to_numpy()).adjacency_matrix_.T, frame.columns)


def multigroup(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """MultiGroupDirectLiNGAM on complete data sets: the median weights of the edges that most of them have."""
    names = frames[0].columns
    fit = lingam.MultiGroupDirectLiNGAM().fit([frame[names].to_numpy() for frame in frames])
    weights = np.array([thresholded(matrix.T, names) for matrix in fit.adjacency_matrices_])
    typical = np.nanmedian(np.where(weights == 0, np.nan, weights), axis=0)
    return pd.DataFrame(np.where((weights != 0).mean(axis=0) > 0.5, typical, 0), names, names)


METHODS = {
    "vote": vote,
    "impute": impute,
    "flop": partial(flop, restarts=20),
    "flop-once": partial(flop, restarts=0),
    "rcd": rcd,
    "multigroup": multigroup,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        request = json.loads(line)
        frames = [pd.DataFrame(columns) for columns in request["frames"]]
        start = time.perf_counter()
        adjacency = METHODS[request["method"]](frames)
        seconds = time.perf_counter() - start
        print(json.dumps({"adjacency": adjacency.to_dict("split"), "seconds": seconds}), flush=True)
