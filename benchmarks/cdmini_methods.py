"""The four methods that the CD-MiNi figures compare."""

import hashlib
import json
from pathlib import Path

import pandas as pd

import causalweave as cw
from benchmarks.bench import Bench
from benchmarks.peers import CACHE, Data
from causalweave import cdmini

METHODS = ("default", "em", "adversarial", "vote")


def adjacency(bench: Bench, method: str, data: Data) -> pd.DataFrame:
    """A method's graph. The paper's estimators are slow, so theirs are cached under their input and source."""
    if method == "vote":
        return bench.peers.adjacency(method, data)
    if method == "default":
        return cw.discover(data, progress=False).adjacency
    sources = [path.read_bytes() for path in sorted(Path(cdmini.__file__).parent.glob("*.py"))]
    tables = [frame.to_csv(index=False).encode() for frame in data.values()]
    path = CACHE / "cdmini" / f"{method}-{hashlib.sha256(b''.join(sources + tables)).hexdigest()}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(cw.discover(data, method=method, progress=False).adjacency.to_dict("split")))
    return pd.DataFrame(**json.loads(path.read_text()))
