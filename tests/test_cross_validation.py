"""Folds, and the intervals of cross-validated figures."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import helpers
from coursekit.study.testing import HeldBack


def dataset(cases):
    y = np.concatenate(cases)
    ids = np.repeat(np.arange(len(cases)), [len(case) for case in cases])
    return helpers.Dataset(np.ones((len(y), 1)), y, ["intercept"], ids=ids)


def test_events_at_the_last_visit_reach_every_fold():
    data = dataset([[0, 0, 0, 0, int(patient < 10)] for patient in range(100)])
    for seed in range(200):
        assert set(helpers.folds(data, 5, seed)[data.y == 1]) == set(range(5))


@given(st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=3), min_size=4), st.integers(0, 9))
def test_cases_stay_whole_and_each_fold_has_both_classes_if_it_can(cases, seed):
    count = min(5, *(sum(label in case for case in cases) for label in (0, 1)))
    data = dataset(cases)
    fold = helpers.folds(data, max(count, 2), seed)
    assert len(set(zip(data.ids, fold, strict=True))) == len(cases)
    assert count < 2 or len(set(zip(data.y, fold, strict=True))) == 2 * count


def test_the_auc_interval_has_delongs_variance_and_at_most_as_much_again():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], [50, 20])
    p = (y + rng.normal(size=70)).round(1)
    wins, area = (np.sign(p[y == 1, None] - p[y == 0]) + 1) / 2, roc_auc_score(y, p)
    variance = wins.mean(axis=1).var(ddof=1) / 20 + wins.mean(axis=0).var(ddof=1) / 50
    for fitted, times in (p, 1), (-p, 2):  # Training changes nothing, or everything.
        rows = area * (1 - area) / (times * variance)
        expected = area, *proportion_confint(area * rows, rows, method="wilson")
        for copies in 1, 4:  # Copies of a case add nothing.
            case = np.repeat(np.arange(70), copies)
            assert HeldBack(p[case], fitted[case], y[case], case, 5).auc() == pytest.approx(
                expected
            )


def test_a_perfect_ranking_is_worth_the_cases_of_its_rarer_class():
    y = np.repeat([0, 1], [30, 6])
    expected = stats.binomtest(6, 6).proportion_ci(method="wilson")
    assert HeldBack(y, y, y, np.arange(36), 5).auc() == pytest.approx((1, *expected))


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("right", [0, 7, 20])
def test_a_shares_interval_is_wilsons_over_the_cases(right, copies):
    expected = right / 20, *stats.binomtest(right, 20).proportion_ci(method="wilson")
    cases = np.repeat(np.arange(30), copies)
    p, y = cases < right, cases < 20
    assert HeldBack(p, p, y, cases, 5).share("recall", 0.5) == pytest.approx(expected)
    assert HeldBack(y, y, p, cases, 5).share("precision", 0.5) == pytest.approx(expected)


@pytest.mark.parametrize("lowest", [0.99, 0.29, 0.57, 0.0058])
def test_a_threshold_of_two_digits_is_offered_as_it_is(lowest):
    p, y = np.array([0.001, 0.002, lowest, lowest]), np.array([0, 0, 1, 1])
    offered = HeldBack(p, p, y, np.arange(4), 2).thresholds(0.5).index
    assert set(offered) == {f"{lowest:g}", "0.5 (yours)"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["60 rows, no signal", "20 cases of 6 rows"])
def test_intervals_hold_the_truth_on_small_tables(kind):
    benchmark = runpy.run_path(str(Path(__file__).parent.parent / "benchmarks/intervals.py"))
    held = benchmark["coverage"](*benchmark["KINDS"][kind], tables=300)
    assert held[["odds ratio", "AUC", "accuracy"]].between(0.92, 0.99).all()
