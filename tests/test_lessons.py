"""nbval runs each lesson untouched. These tests read the stored files, and fill in the answers."""

import inspect
import re
from functools import cache

import pytest
import rivals
from lessons import LESSONS, outputs, read, records, run
from nbformat.v4 import new_code_cell

from coursekit.checker.catalogue import exercises

NUMBERS = range(1, len(LESSONS) + 1)
DOCS = LESSONS[0].parent.parent / "docs"

# Computed apart from the lessons, with statsmodels or by hand.
MUST_PRINT = {
    1: ["errors: 50", "above 1: 214", "a = 0.62, b = 1.18, c = -7.15", "errors: 43"],
    2: ["[0.047 0.378 0.881]"],
    3: ["cost 0.6931", "cost 0.1519   errors 43", "/ 3 = 0.383"],
    5: ["Trained with your own code", "[-7.152  0.617  1.175]", "probability 0.52"],
    6: ["[-23.6    9.94  13.28]", "-7.152 [0.617 1.175]", "converged: False"],
    7: ["from 34.2% to 2%, the intercept moves by -3.24"],
    10: ["step 6   cost 0.15186460", "step 7   halvings 0   cost 0.15186460"],
    11: ["standard error 0.601", "standard error 0.123", "odds times 3.24", "of size: 0.123"],
}
# The maths in the lessons' visible cells, against a library.
MUST_HOLD = {
    2: "assert np.allclose(p, special.expit(data.X @ w))",
    4: "assert np.allclose(slopes, -sm.Logit(y, X).score(w) / len(y))",
    5: "assert np.allclose(slow, run.weights)",
    7: """
shares = metrics.precision_score(y, p >= 0.5), metrics.recall_score(y, p >= 0.5)
assert np.allclose(precision_recall(p >= 0.5, y), shares)
assert np.isclose(auc(p, y), metrics.roc_auc_score(y, p))
assert [tn, fp, fn, tp] == list(metrics.confusion_matrix(test.y, p_test >= 1 / 11).ravel())
assert np.allclose(p, sm.Logit(training.y, training.X).fit(disp=0).predict(validation.X))
assert np.allclose(p_test, sm.Logit(training.y, training.X).fit(disp=0).predict(test.X))""",
    8: "assert np.allclose(curve, sm.Logit(training.y, quadratic(training.X)).fit(disp=0).params)",
    9: """
from sklearn import model_selection, pipeline, preprocessing
model = scikit_learn(best, solver="newton-cholesky", tol=1e-10)
scores = model_selection.cross_val_score(
    pipeline.make_pipeline(preprocessing.StandardScaler(), model), working.X[:, 1:], working.y,
    cv=model_selection.PredefinedSplit(fold), scoring="neg_log_loss")
assert np.isclose(min(costs), -scores.mean())
assert np.allclose(w, helpers.fit(squares.X, squares.y, l2=1).weights)
lasso = sm.Logit(y, X).fit_regularized(alpha=[0] + [5] * 30, acc=1e-12, maxiter=9999, disp=0)
assert np.allclose(w_l1, lasso.params, atol=2e-3)""",
    10: "assert np.allclose(np.average(parts, 0, [100, 150, 250, 199]), "
    "-sm.Logit(y, X).score([-6, 0.5, 1]) / 699)",
    12: """
model = scikit_learn(1, solver="newton-cg", tol=1e-10).fit(X[:, 1:], y)
assert np.allclose(P, model.predict_proba(X[:, 1:]), atol=1e-4)""",
}
LIBRARIES = """
import statsmodels.api as sm
from scipy import special
from sklearn import metrics
""" + inspect.getsource(rivals)


@pytest.mark.parametrize("number", [number for number in NUMBERS if number != 13])
def test_lesson_runs_with_its_solutions_filled_in(number, tmp_path):
    notebook = read(number)
    for cell in notebook.cells:
        if asked := re.search(r'^helpers.check\("(\w+)".*', cell.source, re.M):
            cell.source = exercises()[asked[1]].solution + asked[0]
    printed = run(notebook, tmp_path, LIBRARIES + MUST_HOLD[number] if number in MUST_HOLD else "")
    assert {record["verdict"] for record in records(notebook)} <= {"right", "right with remark"}
    assert len(records(notebook)) >= 2
    for line in MUST_PRINT.get(number, []):
        assert line in printed


@pytest.mark.slow
@pytest.mark.parametrize("number", NUMBERS)
def test_going_back_to_any_cell_gives_the_same_output(number, tmp_path):
    notebook = read(number)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    first = [cell for cell in code if "nbval-ignore-output" not in cell.metadata.get("tags", [])]
    again = [new_code_cell(cell.source) for cell in reversed(first)]
    notebook.cells += again
    run(notebook, tmp_path)

    def shown(cell):
        pictures = [each.get("data", {}).get("image/png") for each in cell.outputs]
        return "".join(each.get("text", "") for each in cell.outputs), list(filter(None, pictures))

    pairs = zip(first, reversed(again), strict=True)
    assert [one.source for one, other in pairs if shown(one) != shown(other)] == []


def test_every_exercise_is_in_a_lesson_and_is_stored_unattempted():
    stored = [record for number in NUMBERS for record in records(read(number))]
    assert {record["exercise"] for record in stored} == set(exercises())
    assert {record["verdict"] for record in stored} == {"not attempted"}


@pytest.mark.parametrize("number", NUMBERS)
def test_stored_lesson_reads_well_without_a_kernel(number):
    notebook = read(number)
    assert "widgets" not in notebook.metadata
    pictures = [each for each in outputs(notebook) if "image/png" in each.get("data", {})]
    assert pictures and all(len(each.metadata["image/png"]["alt"]) > 20 for each in pictures)
    assert any(each.metadata.get("explorer") for each in pictures) or number == 13
    for output in outputs(notebook):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not any("widget" in kind for kind in output.get("data", {}))
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@pytest.mark.parametrize("number", NUMBERS)
def test_each_quiz_question_has_one_right_answer(number):
    questions = [cell.source for cell in read(number).cells if 'class="option"' in cell.source]
    assert len(questions) in (3, 4)
    for question in questions:
        assert len(re.findall(r"</summary>\s+Right[.:,]", question)) == 1


def test_links_lead_to_files_that_exist():
    root = LESSONS[0].parent.parent
    pages = [root / "README.md", root / "data/README.md", *root.glob("docs/*.md")]
    texts = {page: page.read_text(encoding="utf-8") for page in pages}
    texts |= {LESSONS[n - 1]: "".join(cell.source for cell in read(n).cells) for n in NUMBERS}
    for page, text in texts.items():
        for link in re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[)#]", text):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


@cache
def prose(number):
    return "\n".join(cell.source for cell in read(number).cells if cell.cell_type == "markdown")


def test_the_glossary_sends_each_term_to_a_lesson_that_uses_it():
    glossary = (DOCS / "glossary.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^\s,]+).* \| ([\d, ]+) \|$", glossary, re.M)
    assert len(rows) == glossary.count("\n| ") - 1
    absent = [
        (word, number)
        for word, numbers in rows
        for number in numbers.split(",")
        if word.lower() not in prose(int(number)).lower()
    ]
    assert absent == []


def test_each_answer_in_the_faq_names_a_heading_of_its_lesson():
    faq = (DOCS / "faq.md").read_text(encoding="utf-8")
    places = re.findall(r"\[Lesson (\d+): (.*?)\]\(\.\./notebooks/0?\1_", faq)
    assert len(places) == faq.count("\n| ") - 1
    assert [title for n, title in places if f"# {title}\n" not in prose(int(n))] == []
