"""Workbooks, and what a spreadsheet program makes of the files that we save."""

import datetime
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest

from helpers import read_table

TABLE = [["dose", "age", "y"], [1.234, 20, 0], [2.512, 35, 1], [3.75, 41, 1]]
X = [[1, *row[:2]] for row in TABLE[1:]]


@pytest.fixture
def save(tmp_path):
    def save(change=lambda book: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def rewrite(path, *pairs):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            for old, new in pairs:
                content = content.replace(old, new)
            archive.writestr(name, content)
    return path


def test_a_sheet_of_notes_is_passed_over(save):
    path = save(Notes=[["About this file"], ["Collected in May"]], Data=TABLE)
    assert read_table(path).X.tolist() == X
    codebook = [["Title", "Heart study"], ["dose", "in mg"], ["Year", 2020], ["y", "ill"]]
    for settings in {}, {"target": "y"}:
        table = read_table(save(About=codebook, Data=TABLE), **settings)
        assert table.X.tolist() == X and "one of 'About', 'Data'" in table.notes[1]


def test_the_wrong_sheet_lists_the_others(save):
    codebook = [["name", "type"], ["dose", "number"], ["age", "number"], ["ill", "number"]]
    path = save(Codebook=codebook, Data=TABLE)
    with pytest.raises(ValueError, match="sheet= to one of 'Codebook', 'Data'"):
        read_table(path)
    for settings in {"sheet": "data"}, {"sheet": 1}, {"target": "y"}:
        table = read_table(path, **settings)
        assert table.X.tolist() == table.encode(path).tolist() == X
    with pytest.raises(ValueError, match="no filled sheet 'Results'"):
        read_table(path, sheet="Results")


def test_hidden_sheets_are_read_only_by_name(save):
    path = rewrite(save(Data=TABLE), (b'state="visible"', b'state="hidden"'))
    with pytest.raises(ValueError, match="sheet= to one of 'Data'"):
        read_table(path)
    assert read_table(path, sheet="Data").X.tolist() == X


def test_strict_open_xml(save):
    usual, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    parts = b"spreadsheetml/2006/main", b"officeDocument/2006/relationships"
    pairs = [(usual + part, strict + part.replace(b"2006/", b"")) for part in parts]
    assert read_table(rewrite(save(Data=TABLE), *pairs)).X.tolist() == X


def test_a_stray_cell_far_away(save):
    path = save(lambda book: book["Data"].cell(1_048_576, 300, "x"), Data=TABLE)
    with pytest.raises(ValueError, match="Delete any stray cell"):
        read_table(path)
    path = save(lambda book: book["Data"].cell(50_000, 1, 7), Data=TABLE)
    assert read_table(path).X.tolist() == X


def test_dates_and_whole_numbers_are_saved_as_they_were(save, tmp_path):
    day, moment = datetime.date(2024, 1, 31), datetime.datetime(2024, 2, 1, 9, 30)
    table = read_table(save(Data=TABLE))
    new = save(New=[["seen", "dose", "age"], [day, 1.5, 20], [moment, 2, None]])
    table.save_predictions(new, lambda X: X[:, 2] / 80, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "2024-01-31,1.5,20,0.25,0",
        "2024-02-01 09:30:00,2,,,",
    ]


@pytest.fixture
def convert(tmp_path):
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed")

    def convert(path, suffix, *options):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [office, profile, "--headless", *options, "--convert-to", suffix, "--outdir"]
        subprocess.run([*command, tmp_path / "saved", path], check=True, capture_output=True)
        return tmp_path / "saved" / f"{path.stem}.{suffix}"

    return convert


@pytest.mark.slow
def test_workbooks_that_libreoffice_saved(save, convert):
    rows = [["Trial"], [], ["seen", "dose", "twice", "smoker", "y"]]
    for n, (dose, _, y) in enumerate(TABLE[1:], start=4):
        rows.append([datetime.date(2024, 1, n), dose, f"=2*B{n}", n > 4, y])
    rows += [[datetime.date(2024, 1, 9), 1, "=1/0", True, 0], ["Total", "=SUM(B4:B7)", 0, None, 1]]
    path = save(Notes=[["Read me"]], Data=rows)
    for suffix in "xlsx", "xls", "ods":
        table = read_table(convert(path, suffix))
        assert table.X[:, 1:].tolist() == [[1.234, 2.468, 0], [2.512, 5.024, 1], [3.75, 7.5, 1]]


@pytest.mark.slow
def test_libreoffice_opens_our_predictions(convert, tmp_path):
    rows = pd.DataFrame(
        {"Cholesterol, mmol/L": [4.5, 6.5], "note": ["=1+1", "+/-"], "y": ["-", "+"]}
    )
    table = read_table(rows, features=[0])
    table.save_predictions(rows, lambda X: X[:, 1] / 10, tmp_path / "out.csv")
    book = openpyxl.load_workbook(convert(tmp_path / "out.csv", "xlsx"))
    assert list(book.active.values) == [
        ("Cholesterol, mmol/L", "note", "y", "probability", "predicted"),
        (4.5, "'=1+1", "-", 0.45, "-"),
        (6.5, "+/-", "+", 0.65, "+"),
    ]
