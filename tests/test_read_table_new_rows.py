"""Encoding new rows, and saving their predictions."""

import csv

import numpy as np
import pandas as pd
import pytest

from coursekit.tables.saving import save
from helpers import read_table

TRAINING = "age,sex,结果\n30,male,是\n41.5,female,否\n52,male,否\n28,female,是\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="new.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def table(write):
    return read_table(write(TRAINING, "training.csv"))


def age_in_hundreds(X):
    return X[:, 1] / 100


def saved(separator=","):
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(
    "rows",
    [
        "age,sex\n60.5,male\n",
        "Sex;note;AGE;结果\nMALE;new here;60,5;\n",
        "New patients\n\nsex age\nmale 60.5",
        "60.5,male\n",
        "60.5\tmale\t是\n",
        [{"sex": "male", "age": 60.5}],
        [{"sex": " Male", "age": "60.5"}],
        pd.DataFrame({"sex": pd.Categorical(["male"]), "age": [60.5]}),
    ],
)
def test_one_new_row(table, write, rows):
    rows = write(rows) if isinstance(rows, str) else rows
    assert table.take(np.array([0, 1])).encode(rows).tolist() == [[1, 60.5, 1]]


def test_training_rows_encode_as_they_were_read(table):
    assert table.encode(table.path).tolist() == table.X.tolist()


def test_without_a_header(write):
    table = read_table(write("1.5 7 0\n2.5 3 1\n0.5 4 1\n", "training.txt"))
    assert table.encode(write("0 1\n5 6\n")).tolist() == [[1, 0, 1], [1, 5, 6]]
    assert table.encode([{0: 2, 1: 3}]).tolist() == [[1, 2, 3]]
    with pytest.raises(ValueError, match="4 columns and no header"):
        table.encode(write("1 2 3 4\n"))


def test_a_single_column(write):
    table = read_table(write("mean size,y\n1.5,0\n2.5,1\n", "training.csv"))
    for text in "mean size\n30.5\n", "mean size\n30,5\n\n", "30.5":
        assert table.encode(write(text)).tolist() == [[1, 30.5]]
    table.save_predictions(write("mean size\n25\n\n75\n"), age_in_hundreds, "out.csv")
    assert [row[1] for row in saved()] == ["probability", "0.25", "", "0.75"]


@pytest.mark.parametrize(
    "rows, message",
    [
        ("age,sex\n1,male\n\n2,mael\n", "Row 4, column 'sex': 'mael'.*'female', 'male'"),
        ("age,sex\n6o,male\n", "Row 2, column 'age': '6o'"),
        ("age,sex\n,male\n", "Row 2, column 'age'.*gap"),
        ("age\n60\n", "no column 'sex'"),
        ([{"age": 1, "sex": "male"}, {"age": 2}], "Row 2, column 'sex'.*gap"),
        ([], "no new rows"),
        ([[60, "male"]], "list of dicts"),
    ],
)
def test_messages(table, write, rows, message):
    with pytest.raises(ValueError, match=message):
        table.encode(write(rows) if isinstance(rows, str) else rows)


def test_every_row_is_saved_with_its_own_cells(table, write, capsys):
    new = write("id,age,sex,probability\n007,75,male,a\n008,NA,male,b\n009,25,female,c\n")
    for _ in range(2):
        result = table.save_predictions(new, age_in_hundreds, "out.csv")
    assert saved() == [
        ["id", "age", "sex", "probability", "probability_", "predicted"],
        ["007", "75", "male", "a", "0.75", "是"],
        ["008", "NA", "male", "b", "", ""],
        ["009", "25", "female", "c", "0.25", "否"],
    ]
    assert result["predicted"].tolist() == ["是", "", "否"]
    assert "No prediction for row 3: column 'age' has a gap." in capsys.readouterr().out
    assert new.with_name("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_semicolons_come_back_as_semicolons(table, write):
    table.save_predictions(write("age;sex\n12,5;male\n"), age_in_hundreds, "out.csv", 0.125)
    assert saved(";")[1] == ["12,5", "male", "0,125", "是"]


def test_formulas_stay_text(table):
    notes = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "-1.5", -2, "a=b"]
    rows = pd.DataFrame({"=note": notes, "age": 50, "sex": "male"}, index=[0] * 8)
    table.save_predictions(rows, age_in_hundreds, "out.csv")
    expected = ["'=note", "'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "'\t=1", "-1.5", "-2", "a=b"]
    assert [row[0] for row in saved()] == expected
    assert list(rows) == ["=note", "age", "sex"]


def test_no_data_is_overwritten(table, write, tmp_path):
    new = write("age,sex,probability,predicted\n60,male,,\n")
    write("a,b\n1,2\n", "other.csv")
    (tmp_path / "link.csv").hardlink_to(new)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in "training.csv", f"../{tmp_path.name}/new.csv", "link.csv", "other.csv", "a.xlsx":
        with pytest.raises(ValueError, match="Choose a new name"):
            table.save_predictions(new, age_in_hundreds, path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_scores_are_not_probabilities(table):
    with pytest.raises(ValueError, match="from 0 to 1"):
        table.save_predictions(table.path, lambda X: X[:, 1], "out.csv")


def test_a_row_that_cannot_be_used_gets_a_reason(write, capsys):
    training = write("plan,visits,left\npro,3,no\ntrial,,yes\nbasic,1,yes\npro,2,no\n", "t.csv")
    table = read_table(training)
    new = write("plan,visits\npro,50\ntrial,2\nbasic,6o\n?,\n")
    result = table.save_predictions(new, lambda X: X[:, 2] / 100, "out.csv")
    assert result["predicted"].tolist() == ["yes", "", "", ""]
    assert "row 3: column 'plan': 'trial' is not a category" in capsys.readouterr().out
    rows = table.read_new(new)
    assert rows.usable.tolist() == [True, False, False, False]
    assert rows.with_predictions([0.5])["why_no_prediction"].tolist()[2:] == [
        "column 'visits': '6o' is not a number",
        "column 'plan' has a gap; column 'visits' has a gap",
    ]
    assert table.read_new([{"plan": "gold", "visits": 1}]).X.shape == (0, 3)


def test_earlier_predictions_and_notes_in_them_are_kept(table, tmp_path):
    out, kept = tmp_path / "out.csv", []
    for age, note in (10, b"call her"), (20, b"call him"), (30, b""):
        table.save_predictions([{"age": age, "sex": "male"}], age_in_hundreds, out)
        assert saved()[1][0] == str(age)
        kept.append(out.read_bytes() + note)
        out.write_bytes(kept[-1])
    table.save_predictions([{"age": 30, "sex": "male"}], age_in_hundreds, out)
    assert sorted(path.read_bytes() for path in tmp_path.glob("out*")) == kept


def test_a_file_of_the_users_own_predictions_is_refused(table, write):
    own = write("team,win_probability,predicted\nred,0.7,win\n", "out.csv")
    with pytest.raises(ValueError, match="Choose a new name"):
        table.save_predictions(table.path, age_in_hundreds, own)
    table.save_predictions(table.path, age_in_hundreds, "results.csv")
    assert saved()[1] == ["red", "0.7", "win"]


def test_save_takes_the_next_free_name(write, tmp_path):
    write("mine", "methods.txt")
    names = [save(text, "methods.txt").name for text in ("µ", "µ", "other")]
    assert names == ["methods-2.txt", "methods-2.txt", "methods-3.txt"]
    assert (tmp_path / "methods.txt").read_text() == "mine"
    assert (tmp_path / "methods-2.txt").read_text(encoding="utf-8") == "µ"
    with pytest.raises(ValueError, match="Check the folder"):
        save("text", "nowhere/methods.txt")


@pytest.mark.parametrize("first", ["Cholesterol, mmol/L", "Creatinine, µmol/L", "", "a  b"])
def test_headings_and_signs_are_saved_as_they_were(write, tmp_path, first):
    path = write(f'"{first}",x,x2,y\n4.5,1,+/-,+\n6.5,2,--,-\n')
    read_table(path, features="x").save_predictions(path, lambda X: X[:, 1] / 3, "out.csv")
    assert saved()[0][-6:] == [first, "x", "x2", "y", "probability", "predicted"]
    assert [[row[-4], row[-3], row[-1]] for row in saved()[1:]] == [
        ["+/-", "+", "-"],
        ["--", "-", "+"],
    ]
    # A viewer that keeps the byte-order mark must find the same number of headings.
    with open("out.csv", encoding="utf-8", newline="") as file:
        assert len({len(row) for row in csv.reader(file)}) == 1


def test_decimal_commas_are_not_a_feature_and_a_label(write):
    table = read_table(write("dose,y\n1.5,0\n2.5,1\n", "training.csv"))
    with pytest.raises(ValueError, match="Give them a header"):
        table.encode(write("1,5\n2,5\n3,7\n"))
    assert table.encode(write("dose\n1,5\n2,5\n3,7\n"))[:, 1].tolist() == [1.5, 2.5, 3.7]


def test_a_named_index_is_saved(table):
    rows = pd.DataFrame({"patient": ["P7"], "age": [75], "sex": ["male"]}).set_index("patient")
    table.save_predictions(rows, age_in_hundreds, "out.csv")
    assert saved()[1] == ["P7", "75", "male", "0.75", "是"]
    with pytest.raises(ValueError, match="Give a function"):
        table.save_predictions(rows, [0.5], "out.csv")


@pytest.mark.parametrize("gap", [{"id": None}, {"id": np.nan}, {}])
def test_whole_numbers_in_dicts_keep_their_digits_beside_a_gap(table, gap):
    rows = [{"id": 110101199003070011, "age": 61, "sex": "male"}, {**gap, "sex": "male"}]
    table.save_predictions(rows, age_in_hundreds, "out.csv")
    assert saved()[1:] == [
        ["110101199003070011", "61", "male", "0.61", "是"],
        ["", "", "male", "", ""],
    ]
