"""Real and third-party data, with default settings and raw values, beside the peers."""

import pandas as pd

import causalweave as cw
from benchmarks import measure, page, public_data
from benchmarks.bench import Bench
from benchmarks.peers import Data, flop_f1

COLLECTIONS = {
    "sachs": {},
    "light_tunnel": {},
    "netsim2": {},
    "feedback1": {"cycles": True},
    "feedback5": {"cycles": True},
}


def run(bench: Bench) -> str:
    rows = [_collection(bench, name, options) for name, options in COLLECTIONS.items()]
    rows += [_first_condition(bench, parts) for parts in (1, 2, 3)]
    trials, whole = pd.DataFrame(rows), len(COLLECTIONS) + 1
    means = {column: trials[column][:whole].astype(float).mean() for column in ("F1", "best peer")}
    counts = {column: int(trials[column].sum()) for column in ("sure", "sure_right", "true")}
    rows.append(dict.fromkeys(rows[0], "") | {"data": "**all** (F1 without the splits)"} | means | counts)
    return page.table([_shown(row) for row in rows])


def _collection(bench: Bench, name: str, options: dict) -> dict[str, object]:
    data = public_data.data_sets(name)
    truth = public_data.truth(name, list(next(iter(data.values()))))
    if (targets := public_data.FOLDER / name / "targets.csv").exists():
        options = options | {"interventions": targets}
    result = cw.discover(data, progress=False, **options)
    peers = {
        "DirectLiNGAM": cw.metrics.f1(bench.peers.adjacency("vote", _pooled(data)), truth),
        "FLOP": flop_f1(bench.peers.adjacency("flop", data), truth),
    }
    if all(frame.std().all() for frame in data.values()):  # it cannot take a constant column
        peers["MultiGroupDirectLiNGAM"] = cw.metrics.f1(bench.peers.adjacency("multigroup", data), truth)
    return _row(name, cw.metrics.f1(result, truth), peers) | measure.sure_counts(result, truth)


def _first_condition(bench: Bench, parts: int) -> dict[str, object]:
    data, truth = public_data.sachs_first_condition(parts)
    result = cw.discover(data, progress=False)
    names = {"vote": "DirectLiNGAM", "flop": "FLOP"} if parts == 1 else {"vote": "vote", "impute": "impute"}
    peers = {name: public_data.link_f1(bench.peers.adjacency(peer, data), truth) for peer, name in names.items()}
    title = "sachs, first condition, links only" + (f", split in {parts}" if parts > 1 else "")
    return _row(title, public_data.link_f1(result.adjacency, truth), peers) | measure.sure_counts(result, truth)


def _pooled(data: Data) -> Data:
    return {"pooled": pd.concat([frame - frame.mean() for frame in data.values()])}


def _row(title: str, f1: float, peers: dict[str, float]) -> dict[str, object]:
    best = max(peers, key=peers.get)
    return {"data": title, "F1": f1, "best peer": peers[best], "which": best}


def _shown(row: dict) -> dict[str, object]:
    counts = {"`sure` right": "{sure_right} of {sure}".format(**row), "true edges": row["true"]}
    return {column: row[column] for column in ("data", "F1", "best peer", "which")} | counts
