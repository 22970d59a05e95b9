"""What the checker does for every exercise alike."""

import math
import sys
from pathlib import Path

import numpy as np
import pytest
from learner import counted_search  # noqa: F401

import helpers
from coursekit.checker.catalogue import exercises
from helpers import check, cost, gradient, sigmoid


def changes_w(w, X, y):
    slopes = gradient(w, X, y)
    w[0] = 0
    return slopes


def prints(w, X, y):
    print(cost(w, X, y))


def integer_start(X, y, learning_rate, iterations):
    w = np.zeros(X.shape[1], dtype=int)
    w -= learning_rate * gradient(w, X, y)
    return w


@pytest.mark.parametrize(
    ("name", "function", "mistakes"),
    [
        ("sigmoid", lambda z: -sigmoid(z), ("flipped the sign",)),
        ("sigmoid", lambda z: 100 * sigmoid(z), ("was off by a constant factor",)),
        ("sigmoid", lambda z: 1 / (1 + math.exp(-z)), ("handled single numbers only",)),
        ("sigmoid", lambda z: np.nan * z, ("produced nan or inf",)),
        ("sigmoid", lambda z: (z, "done"), ("returned the wrong kind of thing",)),
        ("gradient", lambda w, X, y: gradient(w, X, y)[:, None], ("returned the wrong shape",)),
        ("gradient", changes_w, ("changed an argument",)),
        ("cost", prints, ("returned nothing",)),
        ("cost", lambda w, X: 0 * w, ("mismatched the arguments",)),
        (
            "cost",
            lambda w, X, y: np.sum(np.log(sigmoid((2 * y - 1) * (X @ w)))),
            ("lost the minus sign", "summed the cost"),
        ),
        ("gradient_descent", integer_start, ("started from an integer array",)),
    ],
)
def test_general_mistakes_are_named(name, function, mistakes):
    result = check(name, function)
    assert (result.passed, result.verdict, result.mistakes) == (False, "named mistake", mistakes)


def test_a_sum_is_explained_with_its_numbers():
    words = str(check("cost", lambda w, X, y: len(y) * cost(w, X, y)))
    assert "40 times too large, and there are 40 samples" in words
    assert "40 times" not in str(check("cost", lambda w, X, y: -len(y) * cost(w, X, y)))


def test_an_unknown_mistake_shows_the_smallest_failing_input():
    result = check("sigmoid", lambda z: np.sin(z))
    assert result.verdict == "unknown mistake"
    for part in ("z = [-3. , -0.5, 2. ]", "expected `[0.04743,", "got `[-0.14112,"):
        assert part in str(result)


def test_an_exception_quotes_the_learner_s_line_and_no_traceback():
    def cost(w, X, y):
        p = sigmoid(w @ X)
        return np.mean(p)

    words = str(check("cost", cost))
    assert "`p = sigmoid(w @ X)`" in words and "Check the order" in words
    assert "helpers" not in words and "Traceback" not in words


def test_a_leftover_from_another_cell_is_named_before_anything_else():
    notebook = {"np": np, "p": np.array([0.1, 0.4, 0.9]), "EPSILON": np.array(1e-12)}
    exec("def gradient(w, X, y): return X.T @ (p - y) / len(y)", notebook)
    exec("def sigmoid(z): return 1 / (1 + np.exp(-z) + EPSILON)", notebook)
    assert "uses the `p` of another cell" in str(check("gradient", notebook["gradient"]))
    assert check("sigmoid", notebook["sigmoid"]).passed


def gap(z):
    return 1 / (1 + ...)


def empty(z):
    """Only a docstring."""


def later(z):
    raise NotImplementedError


@pytest.mark.parametrize("function", [lambda z: ..., gap, empty, later, lambda z: gap(z), 0.5])
def test_an_open_gap_is_not_a_mistake(function):
    result = check("sigmoid", function)
    assert (result.verdict, result.passed) == ("not attempted", False)


def test_nothing_that_a_learner_writes_stops_the_notebook():
    def endless(z):
        while True:
            z = z + 1

    tracer = sys.gettrace()
    assert check("sigmoid", endless).mistakes == ("wrote an endless loop",)
    assert not check("sigmoid", lambda z: sys.exit()).passed
    assert sys.gettrace() is tracer


def test_textbook_forms_pass_with_a_remark_and_safe_forms_without():
    assert check("sigmoid", lambda z: 1 / (1 + np.exp(-z))).verdict == "right with remark"
    assert (
        check("cost", lambda w, X, y: np.logaddexp(0, (1 - 2 * y) * (X @ w)).mean()).verdict
        == "right"
    )


def test_an_unknown_name_lists_the_real_ones():
    with pytest.raises(ValueError, match="no exercise 'sigmod'.*sigmoid, predict"):
        check("sigmod", sigmoid)


def test_the_output_holds_a_record_and_marked_answers():
    result = check("cost", lambda w, X, y: len(y) * cost(w, X, y))
    bundle = result._repr_mimebundle_()
    assert bundle["application/vnd.logreg-course.check+json"] == {
        "version": 1,
        "exercise": "cost",
        "verdict": "named mistake",
        "mistakes": ["summed the cost"],
    }
    assert bundle["text/html"].count('<details class="answer">') == 3
    assert "def cost" in bundle["text/html"] and "def cost" not in str(result)


def test_a_learner_s_text_is_not_taken_for_html():
    def shouts(z):
        raise ValueError("<b>loud</b>")

    assert "&lt;b&gt;loud" in check("sigmoid", shouts)._repr_mimebundle_()["text/html"]


def test_the_documented_way_to_add_an_exercise(tmp_path):
    page = (Path(__file__).parent.parent / "docs/exercises.md").read_text(encoding="utf-8")
    example = page.split("```toml")[1].split("```")[0]
    (tmp_path / "extra.toml").write_text(example, encoding="utf-8")
    try:
        helpers.add_exercises(tmp_path / "extra.toml")
        assert check("odds", lambda p: 1 / (1 / p - 1)).passed
        assert check("odds", lambda p: 1 / p - 1).mistakes == ("turned the odds upside down",)
        (tmp_path / "extra.toml").write_text(example.replace('["p /', '["q /'), encoding="utf-8")
        with pytest.raises(ValueError, match="piece of the solution"):
            helpers.add_exercises(tmp_path / "extra.toml")
        for right, wrong in [
            ("[0.2, [0.1, 0.75]]", "0.2"),
            ("odds(p)", "odds(q)"),
            ("p)\n", "p)*k\n"),
        ]:
            (tmp_path / "extra.toml").write_text(example.replace(right, wrong), encoding="utf-8")
            with pytest.raises(ValueError, match=r"extra.toml: \[odds\] cannot be run"):
                helpers.add_exercises(tmp_path / "extra.toml")
        assert check("odds", lambda p: 1 / (1 / p - 1)).passed
    finally:
        exercises.cache_clear()


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("hessian", lambda w, X: helpers.hessian(w, X) * len(X) / 699),
        (
            "standard_errors",
            lambda w, X: np.diag(np.linalg.inv(699 * helpers.hessian(w, X))) ** 0.5,
        ),
        ("softmax_gradient", lambda W, X, Y: X.T @ (helpers.softmax(X @ W) - Y) / 150),
    ],
)
def test_a_typed_in_count_is_not_taken_for_a_missing_one(name, function):
    assert check(name, function).mistakes == ("typed in a count",)


def test_a_leftover_number_is_not_taken_for_a_missing_division():
    notebook = {"s": np.float64(1.7)}
    exec("def standardize(features): return (features - features.mean(axis=0)) / s", notebook)
    result = check("standardize", notebook["standardize"])
    assert result.mistakes == ("used a variable from another cell",)


def test_only_an_argument_that_is_ignored_is_called_so():
    assert "depend on `W`." in str(check("predict_class", lambda W, X: np.argmax(X, axis=1)))
    assert "depend on" not in str(check("scale_new_rows", lambda new, old: new / old.std(axis=0)))


def test_returned_text_is_shown():
    words = str(check("safe_sigmoid", lambda z: np.where(z >= 0, "high", "low")))
    assert "'high'" in words and "no text" in words


def test_a_sampled_auc_is_not_blamed_on_rounding_alone():
    def auc(p, y):
        generator = np.random.default_rng(0)
        gaps = generator.choice(p[y == 1], 100_000) - generator.choice(p[y == 0], 100_000)
        return np.mean(gaps > 0) + np.mean(gaps == 0) / 2

    assert "random sample" in str(check("auc", auc))
