import numpy as np
import pandas as pd
import polars as pl
import pytest

from causalweave import InputError
from causalweave.reading import read

FRAME = pd.DataFrame({"a": [1.0, 2.0, 4.0], "b": [3.0, 1.0, 2.0]})


def file(path, content="a,b\n1,3\n2,1\n4,2\n"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_every_kind_of_source_gives_its_values_and_a_name(tmp_path):
    frames = read([FRAME, file(tmp_path / "lab.csv"), pl.DataFrame(FRAME.to_dict("list")), FRAME.to_numpy()])
    assert list(frames) == [0, "lab", 2, 3]
    assert [list(frame) for frame in frames.values()] == [["a", "b"]] * 3 + [["x0", "x1"]]
    assert all(np.array_equal(frame, FRAME) for frame in frames.values())


def test_one_source_alone_and_a_mapping(tmp_path):
    path = str(file(tmp_path / "lab.csv"))
    assert list(read(FRAME)) == [0]
    assert list(read(path)) == ["lab"]
    assert list(read({"z": path, 7: FRAME})) == ["z", 7]


def test_numbers_as_names_become_text_but_not_in_the_callers_frame():
    frame = pd.DataFrame(np.eye(2))
    assert list(read(frame)[0]) == ["0", "1"]
    assert list(frame) == [0, 1]


def test_the_header_is_kept_as_written(tmp_path):
    path = file(tmp_path / "lab.csv", '\ufeff007,NA,a,a,,"x, ""y""",1.50\n1,2,3,4,5,6,7\n')
    assert list(read(path)["lab"]) == ["007", "NA", "a", "a", "", 'x, "y"', "1.50"]


def test_files_with_one_stem_are_both_kept(tmp_path):
    paths = [
        file(tmp_path / "north" / "lab.csv"),
        file(tmp_path / "south" / "lab.csv"),
        file(tmp_path / "c.csv"),
    ]
    assert list(read(paths)) == [str(paths[0]), str(paths[1]), "c"]


def test_a_file_given_twice_is_refused(tmp_path):
    with pytest.raises(InputError, match="given 2 times"):
        read([file(tmp_path / "lab.csv")] * 2)


def test_by_keeps_labels_as_written_and_in_order(tmp_path):
    frames = read(file(tmp_path / "all.csv", "site,a\nNA,1\n007,2\n7,3\nNA,4\n"), by="site")
    assert [(name, frame.to_dict("list")) for name, frame in frames.items()] == [
        ("NA", {"a": [1, 4]}),
        ("007", {"a": [2]}),
        ("7", {"a": [3]}),
    ]


def test_by_ignores_the_index_and_unused_categories():
    table = FRAME.assign(site=pd.Categorical([2, 1, 2], categories=[1, 2, 3])).set_axis([5, 5, 0])
    assert {name: list(frame["a"]) for name, frame in read(table, by="site").items()} == {2: [1, 4], 1: [2]}


@pytest.mark.parametrize(
    ("data", "by", "message"),
    [
        ([], None, "No data sets"),
        (np.zeros(3), None, "2-D array"),
        ({"lab": [1, 2]}, None, "'lab' is of type list"),
        (FRAME, "site", "no column 'site'.*'a', 'b'"),
        (FRAME[["a", "a"]], "a", "2 columns named 'a'"),
        (FRAME.head(0), "a", "no rows"),
        ([FRAME, FRAME], "a", "2 tables"),
        (FRAME.assign(site=["x", None, "x"]), "site", "'site': row 2 names no data set"),
    ],
)
def test_wrong_sources(data, by, message):
    with pytest.raises(InputError, match=message):
        read(data, by)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read(tmp_path / "absent.csv")
