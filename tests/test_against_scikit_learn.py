"""Metrics, transforms and softmax."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rivals import scikit_learn
from scipy import special
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import helpers

# Few distinct probabilities, so that ties and the edges of bins are common.
rows = st.lists(st.tuples(st.integers(0, 10), st.integers(0, 1)), min_size=1, max_size=30).map(
    lambda pairs: (np.array(pairs)[:, 0] / 10, np.array(pairs)[:, 1])
)


@given(rows)
def test_confusion_matrix(sample):
    p, y = sample
    called = (p >= 0.5).astype(int)
    expected = metrics.confusion_matrix(y, called, labels=[0, 1])
    assert helpers.confusion_matrix(called, y).tolist() == expected.tolist()


@given(rows.filter(lambda sample: len(set(sample[1])) == 2))
def test_roc_auc_and_calibration(sample):
    p, y = sample
    expected = metrics.roc_curve(y, p, drop_intermediate=False)[:2]
    np.testing.assert_allclose(helpers.roc_curve(p, y), expected)
    assert helpers.auc(p, y) == pytest.approx(metrics.roc_auc_score(y, p))
    mean_p, share, counts = helpers.calibration(p, y)
    np.testing.assert_allclose(
        [share, mean_p], calibration_curve(y, p, n_bins=5, strategy="uniform")
    )
    assert counts @ share == pytest.approx(y.sum())


def test_calibration_bins_of_equal_counts():
    rng = np.random.default_rng(0)
    p = rng.beta(1, 30, 1000)
    y = rng.random(1000) < p
    mean_p, share, counts = helpers.calibration(p, y, equal_counts=True)
    expected = calibration_curve(y, p, n_bins=5, strategy="quantile")
    np.testing.assert_allclose([share, mean_p], expected)
    assert counts.tolist() == [200] * 5


def test_metrics_refuse_what_they_cannot_judge():
    with pytest.raises(ValueError, match="only one class"):
        helpers.auc([0.2, 0.7], [1, 1])
    with pytest.raises(ValueError, match="only 0 and 1"):
        helpers.confusion_matrix([0.2, 0.7], [0, 1])
    with pytest.raises(ValueError, match="probabilities"):
        helpers.calibration([-3, 2], [0, 1])


@pytest.mark.parametrize("degree", [1, 2, 6])
def test_transforms_learn_from_the_training_rows_only(degree):
    training, new, _ = helpers.split(helpers.load_thyroid())
    scaled = StandardScaler().fit(training.X[:, 1:]).transform(new.X[:, 1:])
    assert helpers.standardize(new.X, training.X) == pytest.approx(helpers.add_intercept(scaled))
    powers = PolynomialFeatures(degree).fit_transform(new.X[:, 1:])
    assert helpers.polynomial_features(new.X, degree) == pytest.approx(powers)
    steps = StandardScaler(), PolynomialFeatures(degree, include_bias=False), StandardScaler()
    expected = make_pipeline(*steps).fit(training.X[:, 1:]).transform(new.X[:, 1:])
    curved = helpers.curved_features(new.X, training.X, degree)
    assert curved == pytest.approx(helpers.add_intercept(expected))


def test_softmax_and_its_gradient():
    Z = np.array([[1000, 1001, 998], [-1000, -1002, -999]])
    assert helpers.softmax(Z) == pytest.approx(special.softmax(Z, axis=1))
    iris = helpers.load_iris()
    best = scikit_learn(3, solver="newton-cg", tol=1e-10).fit(iris.X[:, 1:], iris.y)
    W = np.vstack([best.intercept_, best.coef_.T])
    assert helpers.softmax_gradient(W, iris.X, np.eye(3)[iris.y], l2=3) == pytest.approx(
        0, abs=1e-8
    )
    with pytest.raises(ValueError, match="one-hot"):
        helpers.softmax_gradient(W, iris.X, iris.y[:, None])
