"""The whole of lesson 13, on files unlike the one that it is stored with."""

import json

import numpy as np
import pandas as pd
import pytest
from lessons import read, run

PUBLISHED = [
    "testSet.txt",
    "ex2data1.txt",
    "ex2data2.txt",
    "breast-cancer-wisconsin.data",
    "challenger_data.csv",
    "titanic_train.csv",
    "bank.csv",
]


def run_lesson(folder, then="", **settings):
    notebook = read(13)
    cell = next(cell for cell in notebook.cells if "settings" in cell.metadata.get("tags", []))
    cell.source += "".join(f"\n{name} = {value!r}" for name, value in settings.items())
    printed = run(notebook, folder, then)
    assert "same probabilities: True" in printed
    return printed


def made_up(folder, rows, features, noise=1.0, names=None):
    generator = np.random.default_rng(rows)
    table = pd.DataFrame(generator.normal(size=(rows, features)).round(3), columns=names)
    table = table if names else table.add_prefix("x")
    table["ill"] = table.iloc[:, 0] + noise * generator.logistic(size=rows) > 0
    table.to_csv(folder / "mine.csv", index=False)
    return table


@pytest.mark.parametrize("file", PUBLISHED)
def test_published_file(file, published, tmp_path):
    index = json.loads((published / "index.json").read_text(encoding="utf-8"))
    entry = next(each for each in index if each["file"] == file)
    lines = (published / file).read_bytes().splitlines(keepends=True)
    kept = [line for line in lines if b"Challenger Accident" not in line]
    (tmp_path / file).write_bytes(b"".join(kept))
    then = (
        f"np.testing.assert_allclose(w, {entry['weights']}, rtol=1e-6, atol=1e-10)\n"
        f"np.testing.assert_allclose(se, {entry['standard_errors']}, rtol=1e-4)"
    )
    settings = {key: entry[key] for key in ("target", "positive", "features")}
    printed = run_lesson(tmp_path, then, path=file, **settings)
    assert ("Cross-validated" in printed) == (entry["rows_used"] < 200)


def test_separable_data_with_one_feature_goes_on_with_a_penalty(tmp_path):
    made_up(tmp_path, 12, 1, noise=0)
    printed = run_lesson(tmp_path, path="mine.csv")
    for words in ("separated by 'x0'", "We go on with l2=1", "Cross-validated", "show little"):
        assert words in printed


def test_fifty_features_and_new_rows(tmp_path):
    table = made_up(tmp_path, 1500, 50)
    table.iloc[:7, -2::-1].to_csv(tmp_path / "new.csv", index=False)
    then = """
rest = LogisticRegression(**no_penalty, tol=1e-10).fit(X[~held, 1:], y[~held])
assert np.allclose(p, rest.predict_proba(X[held, 1:])[:, 1], atol=1e-4)
assert np.allclose(predictions.probability, library.predict_proba(scaled)[:7, 1])"""
    assert "Held back 300 rows" in run_lesson(tmp_path, then, path="mine.csv", new_rows="new.csv")
    assert len(pd.read_csv(tmp_path / "predictions.csv")) == 7


def test_odd_names_and_a_repeated_column(tmp_path):
    table = made_up(tmp_path, 300, 2, names=[r"$\cost$", "_<b>dose</b>"])
    table.insert(2, "twice", 2 * table.iloc[:, 1])
    table["ill"] = table["ill"].map({True: "_$bad^$", False: "fine"})
    table.to_csv(tmp_path / "mine.csv", index=False)
    printed = run_lesson(tmp_path, path="mine.csv")
    assert "_<b>dose</b>" in printed and "We go on with l2=1" in printed


def test_a_few_patients_with_many_rows_each_never_straddle_a_fold(tmp_path):
    table = made_up(tmp_path, 400, 1)
    table["ill"] = np.repeat([0, 1, 0, 1], 100)
    table.insert(0, "patient id", np.repeat([11, 12, 13, 14], 100))
    table.to_csv(tmp_path / "mine.csv", index=False)
    then = "assert (np.ptp(fold.reshape(4, 100), axis=1) == 0).all()"
    assert "only 2 cases" in run_lesson(tmp_path, then, path="mine.csv")
