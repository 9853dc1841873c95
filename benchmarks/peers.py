"""Run the peers in an environment of their own, because their pinned libraries clash with ours."""

import hashlib
import json
import os
import subprocess
import venv
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
CACHE = HERE / ".cache"
METHODS = HERE / "peer_methods.py"
REQUIREMENTS = HERE / "peer-requirements.txt"

Data = Mapping[str, pd.DataFrame]


class Peers:
    """Asks one long-lived process, so that a peer's time includes neither imports nor transfers."""

    def __init__(self, worker: "subprocess.Popen[str]") -> None:
        self.worker = worker

    def adjacency(self, method: str, data: Data) -> pd.DataFrame:
        """The peer's graph, cached under everything that could change it."""
        request = _request(method, data)
        key = hashlib.sha256(METHODS.read_bytes() + REQUIREMENTS.read_bytes() + request.encode()).hexdigest()
        path = CACHE / "answers" / f"{key}.json"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(self._ask(request)["adjacency"]))
        return pd.DataFrame(**json.loads(path.read_text()))

    def seconds(self, method: str, data: Data) -> float:
        return self._ask(_request(method, data))["seconds"]

    def _ask(self, request: str) -> dict:
        print(request, file=self.worker.stdin, flush=True)
        if not (answer := self.worker.stdout.readline()):
            raise RuntimeError("The peers' process ended; its error is above.")
        return json.loads(answer)


@contextmanager
def running_peers() -> Iterator[Peers]:
    python = Path(os.environ.get("CAUSALWEAVE_PEERS") or _environment()) / "bin" / "python"
    # On these small matrices, threaded BLAS would make the peers up to twice as slow.
    environment = {"OPENBLAS_NUM_THREADS": "1"} | dict(os.environ)
    with subprocess.Popen(
        [python, METHODS], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as worker:
        yield Peers(worker)


def flop_f1(found: pd.DataFrame, truth: pd.DataFrame) -> float:
    """F1 of FLOP's answer, in which an undirected edge counts half in each direction."""
    true = truth != 0
    return float(2 * (found * true).to_numpy().sum() / (found.to_numpy().sum() + true.to_numpy().sum()))


def _environment() -> Path:
    folder = CACHE / "venv"
    if not folder.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin" / "python", "-m", "pip", "install", "-q", "-r", REQUIREMENTS], check=True)
    return folder


def _request(method: str, data: Data) -> str:
    return json.dumps({"method": method, "frames": [frame.to_dict("list") for frame in data.values()]})
