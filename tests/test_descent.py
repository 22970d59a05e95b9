import numpy as np
import pytest

import helpers

BEST_WEIGHTS, BEST_COST = [-7.151703, 0.617388, 1.175074], 0.15186460  # From statsmodels.


def test_descent_reaches_the_maximum_likelihood_weights(tumors):
    run = helpers.gradient_descent(tumors.X, tumors.y, 1, 10_000)
    assert run.converged
    assert run.weights == pytest.approx(BEST_WEIGHTS, abs=1e-6)
    assert run.path.shape == (10_001, 3)
    assert run.costs[[0, -1]] == pytest.approx([np.log(2), BEST_COST])


@pytest.mark.parametrize(
    ("scaled", "rate", "steps"), [(False, 0.1, 11_789), (False, 1, 1070), (True, 10, 37)]
)
def test_steps_to_come_within_a_millionth_of_the_best_cost(tumors, scaled, rate, steps):
    X = helpers.standardize(tumors.X) if scaled else tumors.X
    costs = helpers.gradient_descent(X, tumors.y, rate, 12_000).costs
    assert np.argmax(costs < helpers.fit(X, tumors.y).cost + 1e-6) == steps


def test_the_two_squares_never_converge():
    squares = helpers.two_squares()
    run = helpers.gradient_descent(squares.X, squares.y, 1, 10_000, start=[0.5] * 3)
    assert run.path[100] == pytest.approx([-5.102914, 2.441812, 2.786532], abs=1e-6)
    assert run.weights == pytest.approx([-23.598537, 9.944657, 13.278637], abs=1e-6)
    assert run.costs[-1] == pytest.approx(0.015581, abs=1e-6)
    assert not run.converged


def test_a_tolerance_stops_at_the_first_small_gradient(tumors):
    run = helpers.gradient_descent(tumors.X, tumors.y, 1, 10**9, tolerance=1e-3)
    before, after = (np.abs(helpers.gradient(w, tumors.X, tumors.y)).max() for w in run.path[-2:])
    assert after < 1e-3 <= before
    assert run.converged


def test_a_large_table_takes_the_same_steps_as_a_small_one(tumors):
    small = helpers.gradient_descent(tumors.X, tumors.y, 0.1, 20)
    large = helpers.gradient_descent(np.tile(tumors.X, (90, 1)), np.tile(tumors.y, 90), 0.1, 20)
    assert large.path == pytest.approx(small.path)
    assert large.costs == pytest.approx(small.costs)


def test_costs_do_not_depend_on_later_changes_to_the_data(tumors):
    X = tumors.X.copy()
    run = helpers.gradient_descent(X, tumors.y, 1, 3000)
    X[:] = 0
    assert run.costs[-1] == pytest.approx(BEST_COST)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        *[({"learning_rate": bad}, "learning_rate") for bad in (0, -1, np.nan, np.inf, "1", None)],
        *[({"iterations": bad}, "iterations") for bad in (-1, 2.5, True, np.inf)],
        ({"tolerance": 0}, "tolerance"),
        ({"start": [0, 0]}, "2 weights"),
        ({"l2": 1e9}, "smaller learning rate"),
    ],
)
def test_settings_that_make_no_sense_are_refused(tumors, change, words):
    settings = {"learning_rate": 0.1, "iterations": 200} | change
    with pytest.raises(ValueError, match=words):
        helpers.gradient_descent(tumors.X, tumors.y, **settings)
