import bz2
import gzip
import lzma
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from causalweave import InputError
from causalweave.exports.text import to_csv
from causalweave.reading import read

CLEAN = "a,b,c\n1.5,-2.25,1300\n0.25,4,12\n3,5.125,7\n"
VALUES = {"a": [1.5, 0.25, 3], "b": [-2.25, 4, 5.125], "c": [1300, 12, 7]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
NAMES = ["p44/42", 'say "x"', "<i>IL-6</i>", "=1+1", "Größe $m^2$", "007", "'q", "a;b,c", "two\nlines"]


@pytest.fixture
def load(tmp_path):
    def load(content, name="lab.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(tmp_path / name, **options)["lab"]

    return load


FORMS = {
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": re.sub("(?m)^|,", "   ", CLEAN).rstrip(),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": re.sub(r"[^;\n]+", r'"\g<0>"', GERMAN).replace(";", ","),
    "points between thousands": GERMAN.replace("1300", "1.300"),
    "commas between thousands": CLEAN.replace("1300", '"1,300"'),
    "spaces between thousands": GERMAN.replace("1300", "1\N{NARROW NO-BREAK SPACE}300"),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "title": "Results, May\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "export details": "Device,X 1\nRows,3\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "empty rows": "\n" + CLEAN.replace("\n0.25", "\n\n,,\n  \n0.25") + ",,\n,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("c,", "c"),
    "trailing separator in the header": CLEAN.replace("c", "c,"),
    "pandas": pd.DataFrame(VALUES, index=[7, 2, 4]).to_csv(),
    "pandas twice": ",Unnamed: 0," + pd.DataFrame(VALUES).reset_index().to_csv().split(",", 2)[2],
    "write.csv": '"","a","b","c"\n"1",1.5,-2.25,1300\n"2",0.25,4,12\n"3",3,5.125,7\n',
    "write.table": '"a" "b" "c"\n"m1" 1.5 -2.25 1300\n"m2" 0.25 4 12\n"m3" 3 5.125 7\n',
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_ordinary_forms_give_the_clean_table(load, content):
    frame = load(content)
    assert frame.to_dict("list") == VALUES
    assert all(dtype.kind in "if" for dtype in frame.dtypes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Größe $m^2$", "µg", "°C", "âge", "€"])
def test_encodings(load, encoding, name):
    notes = []
    assert list(load(CLEAN.replace("a", name).encode(encoding), notes=notes)) == [name, "b", "c"]
    assert len(notes) == (encoding == "cp1252")


def test_utf_8_is_never_taken_for_another_encoding(load):
    random = np.random.default_rng(0)
    letters = list("éÜßµ°²±×→αβγΔжЯ身長🙂ab1 _")  # noqa: RUF001
    for _ in range(60):
        name = "".join(random.choice(letters, random.integers(1, 9))) + "x"
        assert name.strip() in load(CLEAN.replace("a", name))


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(load, ending, module):
    packed = module.compress(GERMAN.encode())
    assert load(packed, f"lab.csv.{ending}").to_dict("list") == VALUES
    with pytest.raises(InputError, match="ended before"):
        load(packed[:-9], f"lab.csv.{ending}")


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="no paths for pipes")
def test_a_pipe():
    source, sink = os.pipe()
    os.write(sink, CLEAN.encode())
    os.close(sink)
    assert read({"lab": f"/dev/fd/{source}"})["lab"].to_dict("list") == VALUES
    os.close(source)


@pytest.mark.parametrize("word", ["", "NA", " NA ", "n/a", "NaN", "null", "None", "-", ".", "?", "#DIV/0!"])
def test_missing_cells(load, word):
    np.testing.assert_array_equal(load(GERMAN.replace("0,25", word))["a"], [1.5, np.nan, 3])


def test_text_stays_text_and_the_numbers_beside_it_are_read(load):
    frame = load("id;a;b\nm 1;1,5;2\nm 2;<0,1;3\nm 3;2,5;4\n")
    assert frame.to_dict("list") == {"id": ["m 1", "m 2", "m 3"], "a": [1.5, "<0,1", 2.5], "b": [2, 3, 4]}


def test_semicolons_inside_text_are_no_separator(load):
    assert load("terms,a\nx;y;z,1.5\nu;v;w,2.5\n")["a"].tolist() == [1.5, 2.5]


def test_names_survive_our_own_csv(load):
    frame = pd.DataFrame(np.arange(27).reshape(3, 9) / 4, columns=NAMES)
    pd.testing.assert_frame_equal(load(to_csv(frame)), frame)
    edges = pd.DataFrame({"cause": NAMES, "effect": NAMES[::-1]})
    assert load(to_csv(edges)).to_dict("list") == edges.to_dict("list")


@pytest.mark.parametrize("header", ["007,8,9", "0,1,2", "7157,1956,672"])
def test_numbers_that_can_only_be_names(load, header):
    notes = []
    assert list(load(header + "\n1.5,2.5,3.5\n0.5,1.5,2.5\n", notes=notes)) == header.split(",")
    assert "taken as the names" in notes[0]


LONG = "a,b,c\n" + "1.5,2,3\n" * 400


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (CLEAN[6:], "row 1 holds numbers"),
        ("1,5\n2,6\n3,9\n", "row 1 holds numbers"),
        ("a,b\n1,2,3\n4,5,6\n", "no row above it has a name for each"),
        (CLEAN.replace("c\n", "c\nmg,ml,s\n"), "rows 1 .* and 2 .*units"),
        (CLEAN.replace("c\n", "c\nmg,,\n"), "rows 1 .* and 2 .*units"),
        (CLEAN.replace("0.25,", ""), "row 3 has 2 cells"),
        (LONG + "1,2\n", "row 402 has 2 cells"),
        (LONG + "1,2,3,4\n1,2,3\n", "row 402 has 4 cells"),
        (LONG + '1,"2,3\n', "row 402 has 2 cells"),
        (LONG + '1,2,"3\n', "quotation mark"),
        ('a,b\n"1,234",5\n"2,345",6\n', "1,234 could be 1234 or 1.234"),
        ("a;b\n987;5\n1.234;6\n985;7\n2.345;8\n", "could be 1.234 or 1234"),
        ("a;b\n1,5;5\n2.5;6\n", "both decimal points .2.5. and decimal commas .1,5."),
        (",a,b\nm1,1,2\nm2,3,4\nMean,2,3\n", "'Mean' .* summary"),
        (CLEAN.encode("utf-16-le"), "not text in"),
    ],
    ids=lambda value: repr(value[-20:]),
)
def test_doubtful_files_are_refused_with_the_cause(load, content, message):
    with pytest.raises(InputError, match=f"'lab': cannot read .*{message}"):
        load(content)


def test_what_was_skipped_is_told(load):
    notes = []
    load("Plate 7\n" + FORMS["pandas"], notes=notes)
    assert "'Plate 7'" in notes[0]
    assert "first column has no name" in notes[1]


def test_an_unnamed_variable_is_not_taken_for_row_numbers(load):
    assert list(load(CLEAN[1:])) == ["", "b", "c"]


def test_a_csv_file_needs_no_heavy_library(tmp_path):
    (tmp_path / "lab.csv").write_text(CLEAN)
    code = "import sys; from causalweave.reading import read; read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "lab.csv"], text=True).split()
    assert not {"polars", "python_calamine", "pyarrow.parquet", "numba", "scipy"} & set(loaded)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_random_tables_read_back(load, end, encoding):
    random = np.random.default_rng(0)
    for separator, mark in [",.", ";,", ";.", "\t,", "\t.", ",,"] * 3:
        values = random.normal(size=(random.integers(3, 400), random.integers(2, 7))).round(random.integers(1, 6))
        values[:, :-1][random.random(values[:, :-1].shape) < 0.2] = np.nan
        frame = pd.DataFrame(values, columns=random.permutation(NAMES[:6])[: values.shape[1]])
        text = frame.to_csv(sep=separator, decimal=mark, index=random.random() < 0.3, lineterminator=end)
        title = random.choice(["", end, f'Plate "7{end}{end}'])
        pd.testing.assert_frame_equal(load((title + text).encode(encoding)), frame)
