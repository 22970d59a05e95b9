from decimal import Decimal

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import helpers


@st.composite
def problems(draw):
    generator = np.random.default_rng(draw(st.integers(0, 10_000)))
    m, n = draw(st.integers(2, 30)), draw(st.integers(1, 5))
    X = helpers.add_intercept(generator.normal(size=(m, n)))
    return generator.normal(size=n + 1), X, np.arange(m) % 3 == 0


@given(st.floats(-700, 700))
def test_sigmoid_is_accurate_in_both_tails(z):
    exact = 1 / (1 + Decimal(-z).exp())
    assert helpers.sigmoid(z) == pytest.approx(float(exact), rel=1e-14, abs=0)


def test_sigmoid_survives_any_score():
    assert helpers.sigmoid([-np.inf, -1e308, 0, 1e308, np.inf]).tolist() == [0, 0, 0.5, 1, 1]


@given(problems())
def test_cost_gradient_and_hessian_match_statsmodels(problem):
    w, X, y = problem
    model = sm.Logit(y.astype(float), X, check_rank=False)
    assert helpers.cost(w, X, y) == pytest.approx(-model.loglike(w) / len(y))
    assert helpers.gradient(w, X, y) == pytest.approx(-model.score(w) / len(y))
    assert helpers.hessian(w, X) == pytest.approx(-model.hessian(w) / len(y))


@given(problems(), st.floats(0, 50))
def test_gradient_matches_finite_differences(problem, l2):
    w, X, y = problem
    rises = [
        helpers.cost(w + nudge, X, y, l2) - helpers.cost(w - nudge, X, y, l2)
        for nudge in 1e-6 * np.eye(len(w))
    ]
    assert helpers.gradient(w, X, y, l2) == pytest.approx(np.array(rises) / 2e-6, abs=1e-6)


def test_penalty_spares_the_intercept():
    X, y, w = [[1, 2], [1, -1]], [0, 1], [5, 3]
    assert helpers.cost(w, X, y, l2=4) - helpers.cost(w, X, y) == pytest.approx(4 / 4 * 9)


def test_cost_is_exact_at_extreme_scores():
    assert helpers.cost([1e300], [[1]], [0]) == 1e300
    assert helpers.cost([50], [[1]], [1]) == pytest.approx(np.exp(-50), rel=1e-12, abs=0)


def test_a_probability_of_exactly_the_threshold_is_class_1():
    X = helpers.add_intercept([-1e-9, 0, 1e-9])
    assert helpers.predict([0, 1], X).tolist() == [0, 1, 1]
    assert helpers.predict([0, 1e22], X, threshold=0).tolist() == [1, 1, 1]
    assert helpers.predict([0, 1e9], X, threshold=0.6).tolist() == [0, 0, 1]


@given(st.floats(-30, 30))
def test_a_row_s_own_probability_as_threshold_includes_that_row(z):
    assert helpers.predict([z], [[1]], threshold=helpers.sigmoid(z)).tolist() == [1]


@given(problems())
def test_no_function_changes_its_arguments(problem):
    w, X, y = problem
    for array in problem:
        array.flags.writeable = False
    run = helpers.gradient_descent(X, y, 0.1, 3, start=w, l2=1)
    assert run.path[0] == pytest.approx(w)
    assert run.path[1] == pytest.approx(w - 0.1 * helpers.gradient(w, X, y, l2=1))
    assert run.costs == pytest.approx([helpers.cost(step, X, y, l2=1) for step in run.path])


GOOD = {"w": [0, 1], "X": [[1, 2], [1, 3], [1, 5]], "y": [0, 1, 0]}


@pytest.mark.parametrize("function", [helpers.cost, helpers.gradient])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"y": [2, 4, 2]}, "only 0 and 1.*y > 2"),
        ({"y": [-1, 1, 1]}, "only 0 and 1"),
        ({"y": ["no", "yes", "no"]}, "only numbers"),
        ({"y": [[0], [1], [0]]}, r"y.ravel\(\)"),
        ({"y": [0, 1]}, "X has 3 rows and y has 2 rows"),
        ({"X": [[1, 2], [1, np.nan], [1, 5]]}, r"X\[1\] holds NaN"),
        ({"X": [2, 3, 5]}, "one row per sample"),
        ({"w": [0, 1, 2]}, "3 weights but X has 2 columns"),
        ({"w": [[0], [1]]}, r"w.ravel\(\)"),
        ({"l2": -1}, "0 or more"),
    ],
)
def test_bad_input_is_refused_with_its_cause(function, change, words):
    with pytest.raises(ValueError, match=words):
        function(**GOOD | change)


P, Y = [0.2, 0.7, 0.4], [0, 1, 1]
SOFTMAX = {"W": [[0, 0], [0, 0]], "X": GOOD["X"], "Y": [[1, 0], [0, 1], [1, 0]]}


def test_softmax_gradient_takes_lists():
    # Every probability is a half, so each residual is ±0.5.
    assert helpers.softmax_gradient(**SOFTMAX).ravel() == pytest.approx(
        [-1 / 6, 1 / 6, -2 / 3, 2 / 3]
    )


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("softmax_gradient", SOFTMAX | {"l2": -5}, "l2 must be a number, 0 or more"),
        ("softmax_gradient", SOFTMAX | {"W": [0, 0]}, "a row per column of X"),
        ("softmax_gradient", SOFTMAX | {"W": [[0, 0]]}, "a row per column of X"),
        ("softmax_gradient", SOFTMAX | {"Y": [0, 1, 0]}, "one-hot"),
        ("softmax_gradient", SOFTMAX | {"Y": [[1, 1]] * 3}, "one-hot"),
        *[("calibration", {"p": P, "y": Y, "bins": bad}, "bins") for bad in (2.5, 0, "5", None)],
        ("predict", {"w": [0, 1], "X": GOOD["X"], "threshold": 50}, "from 0 to 1"),
        ("hessian", {"w": [0], "X": GOOD["X"]}, "1 weights but X has 2"),
        ("polynomial_features", {"X": [[1, 2, 3]], "degree": 1.5}, "degree must be a whole"),
        ("confusion_matrix", {"predicted": P, "y": Y}, "predicted must hold only 0 and 1"),
        ("confusion_matrix", {"predicted": [1], "y": Y}, "predicted has 1 rows and y has 3"),
        *[
            (name, {"p": Y, "y": P}, "Swap the arguments.*scikit-learn")
            for name in ("auc", "roc_curve", "calibration")
        ],
    ],
)
def test_every_argument_is_checked(name, arguments, words):
    with pytest.raises(ValueError, match=words):
        getattr(helpers, name)(**arguments)
