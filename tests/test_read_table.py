"""The forms that a table is saved in, and the messages for those that are unclear."""

import contextlib
import csv
import io
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import helpers
from coursekit.tables import files, plan
from helpers import read_table

ROWS = [[1.5, 20, 0], [-2.25, 35, 1], [0.5, 41, 1], [3.75, 28, 0], [4.5, 1250, 1], [6.5, 33, 0]]
X = [[1, *row[:2]] for row in ROWS]
Y = [row[2] for row in ROWS]
BODY = "".join(f"{dose},{age},{label}\n" for dose, age, label in ROWS)
HEADER = "dose,age,label\n"

FORMS = {
    "commas": lambda text: text,
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "decimal commas in spaces": lambda text: text.replace(",", " ").replace(".", ","),
    "spaces": lambda text: text.replace(",", " "),
    "aligned": lambda text: "  " + text.replace(",", "    ").replace("\n", " \n  "),
    "stray spaces": lambda text: text.replace(",", " , ").replace("\n", " \n"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "empty rows": lambda text: text.replace("\n", "\n,,\n"),
    "margins": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
    "quotes": lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "thousands": lambda text: text.replace("1250", '"1,250"'),
    "European": lambda text: text.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "money": lambda text: text.replace("-2.25", "($2.25)").replace("1.5", "$1.50"),
    "true minus": lambda text: text.replace("-", "−"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "table.csv", **options)

    return read


def columns(**cells):
    rows = [list(cells), *zip(*cells.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("header", [HEADER, ""])
@pytest.mark.parametrize("title", ["", "Results of the spring trial\n\n", "# Source: clinic\n"])
def test_every_form_gives_the_clean_result(read, form, header, title):
    for newline in "\n", "\r\n", "\r", "\r\r\n":
        table = read((title + FORMS[form](header + BODY)).replace("\n", newline))
        assert_array_equal(table.X, X)
        assert_array_equal(table.y, Y)
        assert table.names == ["intercept", *(["dose", "age"] if header else ["0", "1"])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"])
def test_short_files_in_each_encoding(read, encoding):
    western = ["âge,durée,résultat", "dose µg,temp °C,y", "año,niño,y", "Länge,Höhe,Klasse"]
    chinese = ["厚度,大小,类别", "身高,体重,标签", "年龄,x,y"]
    for header in {"gbk": chinese, "cp1252": western}.get(encoding, western + chinese):
        assert read(f"{header}\n{BODY}", encoding).names[1:] == header.split(",")[:2]


def test_workbook_with_a_title_and_margins(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], ["Trial"], [], ["dose", "age", "label"], *ROWS]:
        book.active.append([None, *row])
    book.save(tmp_path / "table.xlsx")
    assert_array_equal(read_table(tmp_path / "table.xlsx").X, X)
    book.active["C7"] = "4l"
    book.save(tmp_path / "table.xlsx")
    with pytest.raises(ValueError, match="Row 7, column 'age': '4l'"):
        read_table(tmp_path / "table.xlsx")


def test_workbook_with_european_text_beside_real_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in ["a", "b", "c", "y"], ["0,5", "1.200", 1.125, 0], ["2,5", "3.400", 2.375, 1]:
        book.active.append(row)
    book.active.append(["4,5", "950", 3, 1])
    book.save(tmp_path / "table.xlsx")
    expected = [[1, 0.5, 1200, 1.125], [1, 2.5, 3400, 2.375], [1, 4.5, 950, 3]]
    assert_array_equal(read_table(tmp_path / "table.xlsx").X, expected)


@given(
    st.lists(st.tuples(st.floats(-1e6, 1e6), st.integers(-999, 999)), max_size=30),
    st.sampled_from(",;\t "),
    st.booleans(),
)
def test_random_numbers_come_back(tmp_path_factory, pairs, separator, has_header):
    rows = [[*pair, n % 2] for n, pair in enumerate(pairs)] + ROWS
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["a", "b", "y"]] * has_header + rows)
    path = tmp_path_factory.mktemp("random") / "table.txt"
    path.write_bytes(text.getvalue().encode())
    table = read_table(path, features=[0, 1], missing=[])
    assert_allclose(np.c_[table.X[:, 1:], table.y], rows, rtol=1e-12, atol=1e-300)


@pytest.mark.parametrize(
    "zero, one",
    [("0", "1"), ("-1", "+1"), ("2", "10"), ("no", "yes"), ("false", "true"), ("否", "是")],
)
def test_labels(read, capsys, zero, one):
    text = columns(x=[3, 1, 4, 1.5], y=[one, zero, one.upper(), zero.title()])
    table = read(text)
    assert table.y.tolist() == [1, 0, 1, 0] and table.target == "y"
    assert table.classes == (zero, one.lstrip("+"))
    assert f"{table.classes[1]!r} is 1" in capsys.readouterr().out
    assert read(text, positive=zero.upper()).y.tolist() == [0, 1, 0, 1]


def test_names_and_positions(read):
    text = columns(Label=Y, a=[3, 1, 4, 1, 5, 9], b=[2, 7, 1, 8, 2, 8])
    for options in {"target": 0, "features": [2]}, {"target": " label", "features": "B"}:
        assert read(text, **options).X[:, 1].tolist() == [2, 7, 1, 8, 2, 8]


@pytest.mark.parametrize("gap", ["", "?", "NA", " ? ", "n/a", "-", "NAN", "n.a.", "#DIV/0!"])
def test_gaps_drop_their_rows(read, gap):
    table = read(HEADER + BODY.replace("41", gap))
    assert_array_equal(table.X, X[:2] + X[3:])
    assert "Left out 1 of 6 rows for gaps (1 in 'age'): row 4." in table.notes


def test_categories_come_from_the_kept_rows(read):
    sex = ["male", "female", "MALE ", "Female", "other", "None"]
    table = read(columns(sex=sex, x=[3, 1, 4, 1, "?", 9], y=Y), features=["sex", "x"])
    assert table.names == ["intercept", "sex=male", "sex=None", "x"]
    assert table.X[:, 1:3].tolist() == [[1, 0], [0, 0], [1, 0], [0, 0], [0, 1]]
    genes = read(columns(gene=["AA", "Aa", "aa"] * 2, y=Y))
    assert genes.names == ["intercept", "gene=Aa", "gene=aa"]


RANDOM = np.random.default_rng(0)
BASE = {"x": RANDOM.normal(size=40).round(2), "y": [0, 1] * 20}
NOT_FEATURES = {
    "PassengerId": RANDOM.integers(1, 999, 40),
    "patient_id": np.arange(40) // 2,
    "": RANDOM.permutation(99)[:40],
    "Unnamed: 0": RANDOM.permutation(99)[:40],
    "entry": range(1, 41),
    "who": [f"Dr {chr(65 + n % 26)}. Lee{chr(97 + n // 26)}" for n in range(40)],
    "seen": ["2024-01-05", "2024-02-11"] * 20,
    "opened": [20240105, 20240211] * 20,
    "site": ["north"] * 40,
    "cabin": ["", "", "B", "", "C"] * 8,
}
MEASUREMENTS = {
    "price": RANDOM.integers(100_000, 900_000, 40),
    "age": range(20, 60),
    "hours studied": range(1, 41),
    "index": RANDOM.normal(size=40),
    "paid": RANDOM.permutation(99)[:40],
    "number of visits": RANDOM.integers(0, 9, 40),
}


@pytest.mark.parametrize("name", NOT_FEATURES)
def test_what_is_no_feature_is_named(read, name):
    table = read(columns(**{name: NOT_FEATURES[name]}, **BASE))
    assert table.names == ["intercept", "x"] and len(table.y) == 40
    assert any(note.startswith(f"Left out '{name}") for note in table.notes)


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_whole_numbers_can_be_measurements(read, name):
    assert read(columns(**{name: MEASUREMENTS[name]}, **BASE)).names[1] == name


POSTCODE_NAMES = ["zip", "ZIP Code", "zipcode", "postcode", "postal_code", "BillingZip", "邮编"]
PHONE_NAMES = ["phone", "Phone Number", "home_phone", "Tel.", "mobile no", "联系电话", "手机号"]


@pytest.mark.parametrize("name", POSTCODE_NAMES + PHONE_NAMES)
def test_postcodes_and_phone_numbers_are_codes(read, name):
    text = columns(**{name: [90210, 10001, 60614, 73301] * 10}, **BASE)
    table = read(text)
    assert table.names == ["intercept", "x"] and table.ids is None
    assert f"Left out {name!r}: it holds names or codes." in table.notes
    assert read(text, features=[name]).names == ["intercept", name]


def test_having_or_using_a_phone_is_a_feature(read):
    cells = {
        "telephone": ["no", "yes"] * 20,
        "work_phone": [0, 1] * 20,
        "phone calls": [7, 1200] * 20,
    }
    assert read(columns(**cells, **BASE)).names[1:4] == [
        "telephone=yes",
        "work_phone",
        "phone calls",
    ]


def test_the_only_feature_is_no_id(read):
    assert read(columns(x=range(1, 41), y=BASE["y"])).names == ["intercept", "x"]


def test_a_first_sample_of_rare_words_is_no_header(read):
    table = read(columns(colour=["pink", "red", "red", "blue", "blue"], y=["a", *"bbbb"]))
    assert table.y.tolist() == [0, 1, 1, 1, 1]


def test_ids_follow_their_rows_unless_asked_for_as_a_feature(read):
    text = columns(row=range(40), patient_id=np.arange(40) // 2, **BASE)
    assert read(text, features=["x"]).take(np.array([2, 3, 39])).ids.tolist() == [1, 1, 19]
    assert read(text, features=["patient_id"]).names == ["intercept", "patient_id"]


def test_large_numbers_without_a_name_need_a_choice(read):
    text = columns(price=MEASUREMENTS["price"], **BASE).partition("\n")[2]
    with pytest.raises(ValueError, match="ids or measurements"):
        read(text)
    assert_array_equal(read(text, features=[0]).X[:, 1], MEASUREMENTS["price"])


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        (HEADER, {}, "no rows"),
        ("1\n0\n1\n", {}, "one column"),
        ("Title\n\n" + HEADER + "\n" + BODY.replace("41", "4l"), {}, "Row 7, column 'age': '4l'"),
        (BODY.replace("20", "2o"), {}, "Row 1, column '1': '2o'"),
        (BODY.replace("41", "inf"), {}, "Row 3.*finite"),
        (HEADER + BODY + "1,2,maybe\n", {"positive": 1}, "'maybe' in row 8"),
        (HEADER + BODY.replace("41,", ""), {}, "Row 4 has 2 cells"),
        (HEADER + BODY.replace("41,", "4,1,"), {}, "Row 4 has 4 cells"),
        (HEADER + BODY * 30 + "1,2,3,0\n", {}, "Row 182 has 4 cells"),
        (HEADER + BODY.replace("41", '"41'), {}, "Row 4 opens a quote"),
        (BODY.replace("20,", ""), {}, "Row 1 has 2 cells"),
        ("dose,label\n" + BODY, {}, "Row 1 has 2 cells"),
        ('x,y\n"1,234",0\n"2,500",1\n7,1\n', {}, "Row 2.*'1,234' is unclear"),
        ("x;y\n950;0\n1.200;1\n7;1\n", {}, "Row 3.*'1.200' is unclear"),
        (HEADER + BODY, {"target": "outcome"}, "no column 'outcome'.*'dose'"),
        (HEADER + BODY, {"features": [7]}, "no column 7"),
        (HEADER + BODY, {"features": ["label"]}, "target cannot be a feature"),
        (HEADER + BODY, {"features": []}, "No feature"),
        (HEADER + BODY, {"positive": "yes"}, "not a label"),
        ("a,a,y\n" + BODY, {}, "Several columns are named 'a'"),
        ("x,y\n1,0\n2,0\n", {}, "holds only '0'"),
        ("x,y\n1,0\n2,0\n?,1\n", {}, "both classes"),
    ],
)
def test_messages(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_text_far_down_a_column_leaves_its_numbers_alone(read):
    table = read("x;z;y\n" + "1,125;0,5;0\n2,250;1,5;1\n" * 150_000 + "-;1;0\n1.000,5;1;1\n")
    assert table.X[[0, 1, -1], 1].tolist() == [1.125, 2.25, 1000.5]


@pytest.mark.parametrize("cell", ["1.200", "1,200"])
def test_a_first_mark_far_down_between_semicolons_is_unclear(read, cell):
    with pytest.raises(ValueError, match=f"Row 202.*'{cell}' is unclear"):
        read("x;y\n" + "950;0\n700;1\n" * 100 + f"{cell};1\n")


def test_quoted_decimal_commas_leave_the_commas_between_cells_alone(read):
    table = read("x,a,b,y\n" + '"1,5",2,25,0\n"0,25",3,5,1\n' * 500_000 + '"1.000,5",1.200,7,1\n')
    assert table.X[[0, -2, -1], 1:].tolist() == [[1.5, 2, 25], [0.25, 3, 5], [1000.5, 1200, 7]]


def test_limits(read, monkeypatch):
    with pytest.raises(ValueError, match="1,199 indicators.*'word'"):
        read(columns(word=[f"w{n}" for n in range(1200)], y=[0, 1] * 600), features=["word"])
    monkeypatch.setattr(plan, "MAX_ENTRIES", 10)
    with pytest.raises(ValueError, match="6 rows and 3 columns"):
        read(BODY)
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="limit.*sample"):
        read(BODY)


def test_paths(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / "my data.csv").write_text(BODY)
    for path in "~/my data.csv", f'"{tmp_path / "my data.csv"}"':
        assert_array_equal(read_table(path).X, X)
    with pytest.raises(ValueError, match="no file"):
        read_table(tmp_path / "other.csv")
    for content in b"PK\x03\x04 broken", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99):
        (tmp_path / "old.xls").write_bytes(content)
        with pytest.raises(ValueError, match="Save the table as"):
            read_table(tmp_path / "old.xls")


def test_pandas_loads_only_when_needed():
    code = "import helpers, sys; helpers.load_tumors(); assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("entry", range(7))
def test_published_answers(published, tmp_path, entry):
    model = json.loads((published / "index.json").read_text())[entry]
    path = published / model["file"]
    options = {name: model[name] for name in ("target", "positive", "features")}
    if path.name == "challenger_data.csv":
        with pytest.raises(ValueError, match="'Challenger Accident' in row 26"):
            read_table(path, **options)
        lines = path.read_text().splitlines(keepends=True)
        path = tmp_path / path.name
        path.write_text("".join(lines[:25]))
    table = read_table(path, **options)
    assert (len(table.y), table.names) == (model["rows_used"], model["names"])
    fitted = helpers.fit(table.X, table.y)
    # The index rounds to ten decimals.
    assert_allclose(fitted.weights, model["weights"], rtol=1e-6, atol=5e-11)
    assert_allclose(fitted.standard_errors, model["standard_errors"], rtol=1e-4)


def test_published_defaults(published):
    tumors = read_table(published / "breast-cancer-wisconsin.data")
    assert tumors.names == ["intercept", *"123456789"]
    assert (len(tumors.y), tumors.ids[0]) == (683, 1000025)
    titanic = read_table(published / "titanic_train.csv", "Survived")
    kept = [feature.name for feature in titanic.plan.features]
    assert kept == ["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]
    assert "Left out 'Cabin': 687 of its 891 cells are empty." in titanic.notes


def test_a_column_that_varies_only_in_dropped_rows_is_left_out(read):
    text = "dose,ward,label\n1.5,2,0\n2.5,2,1\n3.5,2,0\n?,7,1\n"
    assert read(text).names == ["intercept", "dose"]
    with pytest.raises(ValueError, match="'ward' never varies in the rows used"):
        read(text, features=["dose", "ward"])


def test_text_ids_under_any_name_tie_rows_together_and_gaps_among_them_do_not(read):
    ids = [f"P{k // 2:03}" for k in range(60)] + ["", ""]
    table = read("who,dose,label\n" + "".join(f"{i},{k}.5,{k % 2}\n" for k, i in enumerate(ids)))
    assert table.names == ["intercept", "dose"]
    assert list(table.ids[:60]) == ids[:60] and len(set(table.ids)) == 32


def test_a_column_of_numbers_and_many_words_is_left_out(read):
    codes = [*"123456" * 2, *"abcdef"] * 4
    table = read("dose,bay,label\n" + "".join(f"{k}.5,{c},{k % 2}\n" for k, c in enumerate(codes)))
    assert table.names == ["intercept", "dose"]
    assert "Left out 'bay': it mixes numbers with text" in "".join(table.notes)


def test_a_final_full_stop_makes_no_new_category_or_label(read):
    table = read("sex,dose,label\nmale,1.5,no\nfemale,2.5,yes\nmale.,3.5,yes.\nfemale,4.5,no\n")
    assert table.names == ["intercept", "sex=male", "dose"]
    assert (list(table.X[:, 1]), list(table.y)) == ([1, 0, 1, 0], [0, 1, 1, 0])


def test_a_short_row_is_found_among_gaps_in_the_last_column(read):
    text = HEADER + BODY + "7.5,30,\n"
    assert len(read(text).y) == 6
    with pytest.raises(ValueError, match="Row 9 has 2 cells"):
        read(text + "8.5,1\n")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_names_that_the_output_cannot_show_stop_nothing(read, encoding):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with contextlib.redirect_stdout(pipe):
        assert read("年龄,x,患病\n" + BODY).y.tolist() == Y
    assert rb"\u5e74\u9f84" in pipe.buffer.getvalue()


def test_numbers_with_a_unit_become_no_categories(read):
    table = read(columns(weight=[f"{50 + n // 2} kg" for n in range(40)], **BASE))
    assert table.names == ["intercept", "x"] and "have a unit" in table.plan["weight"].why


@pytest.mark.parametrize("later", ["007", "TRUE", "inf"])
def test_words_keep_their_spelling_in_a_long_file(tmp_path, later):
    """pandas judges a long file a block at a time, and would convert a block of these."""
    path, half = tmp_path / "long.csv", 300_000
    rows = "north,TRUE,0\nsouth,FALSE,1\n" * 100 + f"{later},TRUE,1\n{later},FALSE,0\n" * half
    path.write_text("site,flag,y\n" + rows)
    plan = read_table(path, categories=["site"]).plan
    assert plan["site"].levels == {"north": 100, "south": 100, later: 2 * half}
    assert list(plan["flag"].levels) == ["FALSE", "TRUE"]
