import gzip
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from causalweave import InputError, limits
from causalweave.reading import read

NAMES = ["p44/42", 'say "x"', "<i>IL-6</i>", "=1+1", "Größe $m^2$", "007"]
FRAME = pd.DataFrame(np.arange(18).reshape(3, 6) / 4, columns=NAMES)
ROWS = [NAMES, *FRAME.to_numpy().tolist()]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
        for cell in sheet[1]:
            cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(path)
    return path


def open_document(path):
    def cell(value):
        if isinstance(value, str):
            return (
                f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
            )
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<document><table:table table:name="one">{rows}</table:table></document>')
    return path


def test_names_and_values_survive_every_format(tmp_path):
    FRAME.to_parquet(tmp_path / "c.parquet")
    polars = pl.DataFrame(FRAME.to_dict("list"))
    sources = [workbook(tmp_path / "a.xlsx", one=ROWS), open_document(tmp_path / "b.ods"), tmp_path / "c.parquet"]
    frames = read([*sources, polars, polars.lazy()])
    assert list(frames) == ["a", "b", "c", 3, 4]
    for frame in frames.values():
        pd.testing.assert_frame_equal(frame, FRAME)


def test_each_sheet_is_a_data_set(tmp_path):
    path = workbook(tmp_path / "lab.xlsx", May=ROWS, about=[["Measured by us"]], June=ROWS, hidden=ROWS)
    notes = []
    assert list(read(path, notes=notes)) == ["May", "June"]
    assert "'hidden', 'about'" in notes[0]
    assert list(read([path, FRAME])) == ["lab/May", "lab/June", 1]
    assert list(read([f"{path}#June", f"{path}#hidden"])) == ["June", "hidden"]
    with pytest.raises(InputError, match=r"no such sheet.*'May'"):
        read(f"{path}#July")


def test_an_untidy_sheet(tmp_path):
    rows = [
        ["Plate 7"],
        [],
        [None, "Site", "a", 12],
        [None, 1, "1,5", 2],
        [],
        [None, 1, "NA", 3],
        [None, "007", 2.5, 4],
    ]
    frames = read(workbook(tmp_path / "lab.xlsx", one=rows), by="site")
    assert list(frames) == ["1", "007"]
    pd.testing.assert_frame_equal(frames["1"], pd.DataFrame({"a": [1.5, np.nan], "12": [2.0, 3.0]}))


@pytest.mark.parametrize("ending", ["xlsx", "xls", "parquet", "csv.gz"])
def test_a_file_that_is_not_what_its_ending_says(tmp_path, ending):
    (tmp_path / f"lab.{ending}").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="'lab': cannot read"):
        read(tmp_path / f"lab.{ending}")


def test_a_folder(tmp_path):
    with pytest.raises(InputError, match="holds no CSV"):
        read(tmp_path)
    for name in "b.CSV", "a.tsv.gz", "._a.csv", "~$c.xlsx", "notes.pdf":
        FRAME.to_csv(tmp_path / name, index=False)
    (tmp_path / "truth.csv").write_text("cause,effect,weight\na,b,0.5\n")
    notes = []
    assert list(read(tmp_path, notes=notes)) == ["a", "b"]
    assert "'notes.pdf'" in notes[0]
    assert "truth.csv lists edges" in notes[1]
    assert list(read({"north": tmp_path})) == ["north/a", "north/b"]
    (tmp_path / "pair.csv").write_text("cause,effect\n0.1,0.5\n0.3,0.2\n")
    assert list(read(tmp_path)) == ["a", "b", "pair"]


def test_size_counts_after_decompression(tmp_path, monkeypatch):
    table = pd.DataFrame({"a": np.ones(8000), "b": 2.5})
    (tmp_path / "lab.csv.gz").write_bytes(gzip.compress(table.to_csv(index=False).encode()))
    table.to_csv(tmp_path / "lab.csv", index=False)
    table.to_parquet(tmp_path / "lab.parquet")
    workbook(tmp_path / "lab.xlsx", one=[["a", "b"], *[[1, 2.5]] * 1000])
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50_000)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="more than the limit"):
            read(path)


def test_limits_on_variables_and_data_sets(tmp_path):
    wide = pd.DataFrame(np.ones((3, 5001))).add_prefix("x")
    wide.to_csv(tmp_path / "wide.csv", index=False)
    assert read(wide.iloc[:, 1:])[0].shape == (3, 5000)
    for data in wide, tmp_path / "wide.csv", [wide.iloc[:, :3000], wide.iloc[:, 2000:]]:
        with pytest.raises(InputError, match="5,001 columns"):
            read(data)
    for data, by in ([FRAME] * 10_001, None), (pd.DataFrame({"site": range(10_001), "a": 1.5}), "site"):
        with pytest.raises(InputError, match="10,001 data sets"):
            read(data, by)
    limits.check_marginal_variables(500)
    with pytest.raises(InputError, match="limit is 500"):
        limits.check_marginal_variables(501)


def test_truth_values_do_not_pass_for_numbers(tmp_path):
    path = workbook(tmp_path / "lab.xlsx", one=[["a", "b"], [1, 2], [True, 3], [0, 4], [2, 5]])
    assert read(path)["lab"]["a"].tolist() == [1, "True", 0, 2]


def test_a_sheet_that_is_no_table_can_be_passed_over(tmp_path):
    with pytest.raises(InputError, match=r"sheet 'sums'.*lab\.xlsx#SHEET"):
        read(workbook(tmp_path / "lab.xlsx", May=ROWS, sums=ROWS[1:]))
