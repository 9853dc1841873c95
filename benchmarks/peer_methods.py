"""The peers. Runs in their environment, and answers each line of JSON on standard input with one."""

import json
import sys
import time
import warnings

import lingam
import numpy as np
import pandas as pd
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

THRESHOLD = 0.1


def direct_lingam(frame: pd.DataFrame) -> pd.DataFrame:
    weights = lingam.DirectLiNGAM().fit(frame.to_numpy()).adjacency_matrix_.T
    return pd.DataFrame(np.where(np.abs(weights) < THRESHOLD, 0, weights), frame.columns, frame.columns)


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


METHODS = {"vote": vote, "impute": impute}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        request = json.loads(line)
        frames = [pd.DataFrame(columns) for columns in request["frames"]]
        start = time.perf_counter()
        adjacency = METHODS[request["method"]](frames)
        seconds = time.perf_counter() - start
        print(json.dumps({"adjacency": adjacency.to_dict("split"), "seconds": seconds}), flush=True)
