import json

import numpy as np
import pandas as pd

import causalweave as cw


def test_a_result_says_what_it_was_made_from(tmp_path):
    north, south, _ = cw.simulate.overlapping(4, 3, rows=200).data.values()
    south[:150].to_csv(tmp_path / "south.csv", index=False)
    result = cw.discover({"north": north, 7: tmp_path / "south.csv"}, seed=np.int64(3), n_jobs=1)
    assert result.rows == {"north": 200, 7: 150}
    assert set(result.measured.columns[result.measured.loc[7]]) == set(south)
    record = json.loads(json.dumps(result.provenance))
    assert (record["version"], record["seed"], record["options"]["weights"]) == (cw.__version__, 3, "auto")
    assert [(i["name"], i["path"], i["shape"]) for i in record["inputs"]] == [
        ("north", None, [200, 3]),
        (7, str(tmp_path / "south.csv"), [150, 3]),
    ]
    assert len({i["sha256"] for i in record["inputs"]}) == 2


def test_a_treatment_is_named_and_weights_keep_their_units():
    data = cw.simulate.overlapping(4, 4, noise="strong", flaw="outliers")
    result = cw.discover(data.data, n_jobs=1)
    assert any(note.startswith("Replaced") for note in result.notes)
    np.testing.assert_allclose(result.adjacency, data.adjacency, atol=0.15)


def test_every_sheet_keeps_its_workbook(tmp_path):
    books = [tmp_path / "a.xlsx", tmp_path / "b.xlsx"]
    for seed, book in enumerate(books):
        with pd.ExcelWriter(book) as sheets:
            for name, frame in cw.simulate.cohorts(4, 2, 30, links=3, seed=seed).data.items():
                frame.to_excel(sheets, sheet_name=name, index=False)
    inputs = cw.discover(books, method="group-lasso").provenance["inputs"]
    assert [source["path"] for source in inputs] == [str(book) for book in books for _ in range(2)]
