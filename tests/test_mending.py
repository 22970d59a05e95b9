"""Verified diagnoses: the faulty line, the right function, and no name without evidence."""

import random
import re
import warnings
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from learner import checked, counted_search, lines_shown, notebook, planted, styles  # noqa: F401

import helpers
from coursekit.checker import catalogue
from coursekit.checker.catalogue import exercises

COST = "def cost(w, X, y):\n    p = sigmoid(X @ w)\n    return {}"
SIGMOID = "def sigmoid(z):\n    return {}"
GRADIENT = "def gradient(w, X, y):\n    return X.T @ (sigmoid(X @ w) - y) / len(y)"
DESCENT = """def gradient_descent(X, y, learning_rate, iterations):
    w = np.zeros(X.shape[1])
    for step in range(iterations):
        w = w - learning_rate * gradient(w, X, y)
    return w"""


def slipped(name, right, wrong):
    assert right in exercises()[name].solution
    return exercises()[name].solution.replace(right, wrong)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "pointer", "mistake"),
    [
        ("cost", "(1 - p)", "(p - 1)", "Line 3: look at `p - 1`", "produced nan or inf"),
        ("cost", "(1 - p)", "(1 - y)", "Line 3: look at `1 - y`", "produced nan or inf"),
        ("cost", "sigmoid(X @ w)", "X @ w", "Line 2: look at `X @ w`", "left out the sigmoid"),
        ("cost", "(X @ w)", "(-X @ w)", "Line 2: look at `-X`", "got one sign wrong"),
        ("safe_cost", "0, z", "0, np.exp(z)", "Line 3: look at `np.exp(z)`", "added a step"),
        ("predict", "z >= 0", "sigmoid(z) == 0.5", "Line 3", "used the wrong comparison"),
        ("predict", "X @ w", "w * X", "Line 2: look at `w * X`", "used * for @"),
        ("sigmoid", "1 / (1 + np.exp(-z))", "np.exp(z) / np.exp(z + 1)", "`np.exp(z + 1)`",
         "misplaced a bracket"),
        ("gradient", "X @ w", "w", "Line 2: look at `sigmoid(w)`", "mismatched shapes"),
        ("train", "np.abs(slopes).max()", "slopes.min()", "Line 7", "got the stopping rule wrong"),
        ("shrink", "np.sign(w) *", "np.sign(w) /", "Line 2", "produced nan or inf"),
    ],
)  # fmt: skip
def test_the_slip_is_pointed_at_and_named_truly(name, right, wrong, pointer, mistake):
    result = checked(name, slipped(name, right, wrong))
    assert pointer in result.words and len(lines_shown(result)) == 1
    assert result.mistakes == (mistake,)


def test_the_change_is_folded_away():
    result = checked("cost", slipped("cost", "(1 - p)", "(p - 1)"))
    assert "With one change there, your function is right." in str(result)
    shown, fold, *_ = result._repr_mimebundle_()["text/html"].split("<details")
    assert "np.log(1 - p)" in fold and "np.log(1 - p)" not in shown


def test_two_slips_are_both_found():
    source = slipped("cost", "X @ w", "w @ X").replace("(1 - y)", "(1 + y)")
    result = checked("cost", source)
    assert lines_shown(result) == {2, 3} and "two changes" in result.words


def test_lines_are_counted_as_the_learner_wrote_them():
    source = '''import numpy as np

def cost(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The mean cost.

    It uses σ."""
    σ = sigmoid(X @ w); print("σ is", σ)  # probabilities
    terms = (
        y * np.log(σ)
        + (1 - y) * np.log(1+σ)
    )
    return -terms.mean()'''
    assert "Line 10: look at `1+σ`." in checked("cost", source).words


@pytest.mark.parametrize(
    "source",
    [
        "sigmoid = lambda z: 1 / (2 + np.exp(-z))",
        "@np.vectorize\ndef sigmoid(z):\n    return 1 / (2 + math.exp(-z))",
        "def one(z):\n    return 1 / (2 + np.exp(-z))\ndef sigmoid(z):\n    return one(z)",
        "def make(top):\n    return lambda z: top / (2 + np.exp(-z))\nsigmoid = make(1)",
        "import functools\nsigmoid = functools.partial(lambda z, k: k / (2 + np.exp(-z)), k=1)",
    ],
)
def test_a_slip_is_found_in_any_kind_of_function(source):
    result = checked("sigmoid", source)
    assert lines_shown(result) == {source[: source.index("2 +")].count("\n") + 1}
    assert "(1 + " in result.change


def test_with_no_source_a_mistake_is_still_named_but_never_on_nan():
    def without_source(source):
        exec(source, variables := notebook())
        return helpers.check("cost", variables["cost"])

    assert without_source(slipped("cost", "np.mean", "np.sum")).mistakes == ("summed the cost",)
    result = without_source(slipped("cost", "(1 - p)", "(p - 1)"))
    assert result.mistakes == ("produced nan or inf",) and not lines_shown(result)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("safe_sigmoid", "def safe_sigmoid(z):\n    return 1 / (1 + np.exp(np.abs(z)))"),
        ("predict", "def predict(w, X):\n    return X @ w > 1e9"),
        ("gradient_descent", DESCENT.replace("w - learning_rate", "w * learning_rate")),
    ],
)
def test_no_general_pattern_is_claimed_without_evidence(name, source):
    assert not re.search("depend|times what|rounded", checked(name, source).words)


@pytest.mark.parametrize(
    ("cells", "mistake"),
    [
        ([SIGMOID.format("1 / (1 + np.exp(z))"), GRADIENT], "relied on a wrong sigmoid"),
        ([GRADIENT.replace(" / len(y)", "")], "relied on a wrong gradient"),
        (["def gradient(w, X, y):\n    return ..."], "relied on an unwritten gradient"),
        ([SIGMOID.format("..."), GRADIENT], "relied on an unwritten sigmoid"),
    ],
)
def test_a_right_loop_is_not_blamed_for_what_it_calls(cells, mistake):
    result = checked("gradient_descent", *cells, DESCENT)
    assert result.mistakes == (mistake,)
    assert "Your `gradient_descent` is right" in result.words
    assert f"`{mistake.split()[-1]}`" in result.words


def test_a_right_function_is_not_blamed_for_its_caller():
    result = checked("gradient_descent", GRADIENT, DESCENT.replace("X.shape[1]", "3"))
    assert "Line 2: look at `np.zeros(3)`" in result.words and "X.T" not in result.words
    sample_cost = exercises()["sample_cost"].solution
    result = checked("cost", sample_cost, COST.format("np.mean(sample_cost(y, p))"))
    assert "Line 3: look at `sample_cost(y, p)`" in result.words


def test_a_fault_in_each_function_is_told_apart():
    loop = DESCENT.replace("range(", "range(1, ")
    result = checked("gradient_descent", GRADIENT.replace(" / len(y)", ""), loop)
    assert result.mistakes == ("relied on a wrong gradient", "took one step too few")


def test_their_own_function_or_constant_is_no_leftover():
    own = "EPS = 1e-12\ndef s(z):\n    return 1 / (1 + np.exp(-z)) + EPS"
    result = checked("cost", own, slipped("cost", "np.mean", "np.sum").replace("sigmoid", "s"))
    assert result.mistakes == ("summed the cost",)


def test_when_nothing_fits_the_right_values_and_the_smallest_input_are_given():
    source = """def hessian(w, X):
    prob = sigmoid(X @ w)
    bend = np.sin(prob) + 3
    return np.cos(X.T * bend) @ X"""
    result = checked("hessian", source)
    assert result.verdict == "unknown mistake" and "w = [-0.75, 0.5 ]" in result.words
    assert "the numbers in your `prob`." in result.words and "`bend`" not in result.words


def test_integers_are_tried():
    source = """def safe_sigmoid(z):
    out = np.zeros_like(z)
    out[:] = np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))
    return out"""
    result = checked("safe_sigmoid", source)
    assert result.mistakes == ("kept integers",) and "dtype=float" in result.change
    source = GRADIENT.replace("return", "out = np.zeros_like(w); out[:] =") + "\n    return out"
    assert "if `w` holds integers" in checked("gradient", source).words


@pytest.mark.parametrize("name", sorted(set(exercises()) & set(dir(helpers))))
def test_a_course_function_is_not_an_attempt(name):
    assert helpers.check(name, getattr(helpers, name)).verdict == "not attempted"


def test_edits_change_no_variable_and_repeat_no_print(capsys, tmp_path):
    variables = notebook(f"""
import pathlib
calls, seen, table, log = 0, [], np.ones(3), pathlib.Path({str(tmp_path / "log")!r})
def sigmoid(z):
    global calls
    calls += 1
    seen.append(z)
    table[0] += 1
    print("called")
    log.write_text(str(calls))
    sigmoid = 1 / (2 + np.exp(-z))
    return sigmoid""")
    exp, probes = np.exp, len(exercises()["sigmoid"].probes)
    assert lines_shown(helpers.check("sigmoid", variables["sigmoid"])) == {11}
    assert variables["calls"] == len(variables["seen"]) == variables["table"][0] - 1 == probes
    assert capsys.readouterr().out == "called\n" * probes
    assert (tmp_path / "log").read_text() == str(probes) and np.exp is exp


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("auc", "def auc(p, y):\n    return helpers.auc(p, y)"),
        ("auc", "from helpers import auc as f\ndef auc(p, y):\n    a = f(p, y)\n    return a"),
        ("sigmoid", "sigmoid = lambda z: helpers.sigmoid(z)"),
        (
            "gradient_descent",
            "gradient_descent = lambda *given: helpers.gradient_descent(*given).weights",
        ),
    ],
)
def test_a_wrapper_round_a_course_function_is_not_an_attempt(name, source):
    assert checked(name, source).verdict == "not attempted"


def test_own_work_may_be_compared_with_the_course_s():
    comparing = "    assert np.isclose(np.mean(each), helpers.cost(w, X, y))\n    return"
    assert checked("cost", slipped("cost", "    return", comparing)).passed


def test_what_append_returns_is_not_put_down_to_a_missing_return():
    source = slipped("polynomial_features", "columns.append", "columns = columns.append")
    assert lines_shown(checked("polynomial_features", source)) == {5}
    exec(source, variables := notebook())
    assert (
        "`.append`" in helpers.check("polynomial_features", variables["polynomial_features"]).words
    )


@pytest.mark.parametrize(
    ("name", "right", "overflowing"),
    [
        ("safe_sigmoid", "np.where(z >= 0, 1, e) / (1 + e)", "1 / (1 + np.exp(-z))"),
        ("safe_sigmoid", "np.where(z >= 0, 1, e) / (1 + e)", "1 / (1 + np.e**-z)"),
        ("safe_sigmoid", "np.where(z >= 0, 1, e) / (1 + e)", "1 / (1 + np.exp(-np.array(z)))"),
        ("safe_sigmoid", "np.where(z >= 0, 1, e) / (1 + e)", "[1 / (1 + np.exp(-v)) for v in z]"),
        ("safe_cost", "np.logaddexp(0, z)", "np.where(z > 30, z, np.log(1 + np.exp(z)))"),
    ],
)
def test_a_browser_needs_no_warning_from_numpy(name, right, overflowing, monkeypatch):
    def unless_from_numpy(warning, show=warnings._showwarnmsg):
        if "encountered" not in str(warning.message):
            show(warning)

    source = slipped(name, right, overflowing)
    monkeypatch.setattr(warnings, "_showwarnmsg", unless_from_numpy)
    monkeypatch.setitem(exercises(), name, replace(exercises()[name]))  # With nothing cached.
    assert checked(name, source).passed
    monkeypatch.setattr(catalogue, "sys", SimpleNamespace(platform="emscripten"))
    monkeypatch.setitem(exercises(), name, replace(exercises()[name]))
    assert checked(name, source).mistakes == ("overflowed",)
    assert all(checked(name, style).passed for style in styles(name))


@pytest.mark.parametrize(
    "body",
    [
        "with np.errstate(over='ignore'):\n        return 1 / (1 + np.exp(-z))",
        "return helpers.sigmoid(np.clip(z, -np.inf, float('inf') * np.ones(len(z)))) * 1",
        "return helpers.sigmoid(np.minimum(z, LARGEST * np.ones(len(z)))) * 1",
    ],
)
def test_a_browser_sees_no_overflow_where_numpy_would_not_warn(body, monkeypatch):
    monkeypatch.setattr(catalogue, "sys", SimpleNamespace(platform="emscripten"))
    monkeypatch.setitem(exercises(), "safe_sigmoid", replace(exercises()["safe_sigmoid"]))
    assert checked("safe_sigmoid", "LARGEST = np.inf", f"def safe_sigmoid(z):\n    {body}").passed


@pytest.mark.parametrize("last", ["np.round(p).astype(int)", "(z >= 0.5).astype(int)"])
def test_a_right_step_is_not_spoilt_to_make_up_for_a_wrong_one(last):
    source = f"def predict(w, X):\n    z = X @ w\n    p = sigmoid(z)\n    return {last}"
    assert lines_shown(checked("predict", source)) <= {4}


def test_arguments_in_another_order_are_shown_the_def_line():
    result = checked("cost", slipped("cost", "cost(w, X, y)", "cost(X, y, w)"))
    assert lines_shown(result) == {1} and "def cost(w, X, y):" in result.change


def share_shown_their_line(slips_per_style, most_styles):
    outcomes = []
    for name in exercises():
        generator = random.Random(name)
        right = styles(name)
        for style in generator.sample(right, min(most_styles, len(right))):
            slips = list(planted(style))
            for source, line in generator.sample(slips, min(slips_per_style, len(slips))):
                if not (result := checked(name, source)).passed:
                    outcomes.append(line in lines_shown(result))
                    assert_mended_as_told(name, source, result)
    return np.mean(outcomes)


def assert_mended_as_told(name, source, result):
    """Make the change in the fold, as a learner would."""
    changes = re.findall(r"# In place of\n(.*)\n# write\n(.*)", result.change)
    lines = source.split("\n")
    if changes and "your function is right." in result.words and "# Remove" not in result.change:
        for old, new in changes:
            k = next(k - 1 for k in lines_shown(result) if lines[k - 1].strip() == old)
            lines[k] = lines[k].replace(old, new)
        assert checked(name, "\n".join(lines)).passed, source


def test_a_planted_slip_is_shown_its_line():
    assert share_shown_their_line(slips_per_style=1, most_styles=1) >= 0.85


@pytest.mark.slow
def test_planted_slips_in_every_style_are_shown_their_line():
    assert share_shown_their_line(slips_per_style=2, most_styles=99) >= 0.9
