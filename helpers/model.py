"""The model: score, probability, prediction, cost and gradient (lessons 2-4 and 9).

X has one row per sample and starts with a column of ones, so w[0] is the intercept.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers.validation import Array, as_numbers, checked, require


def sigmoid(z: ArrayLike) -> Array:
    """σ(z) = 1 / (1 + e^-z), arranged so that no exponent is positive and nothing overflows."""
    z = np.asarray(z, dtype=float)
    require(not np.isnan(z).any(), "z holds NaN. Look for a gap in the data or in the weights.")
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def add_intercept(features: ArrayLike) -> Array:
    """X: a column of ones, then the features. A flat array counts as one feature."""
    columns = np.atleast_1d(as_numbers("features", features))
    return np.column_stack([np.ones(len(columns)), columns])


@checked
def predict(w: Array, X: Array, threshold: float = 0.5) -> Array:
    """1 where σ(Xw) ≥ threshold, otherwise 0."""
    return (sigmoid(X @ w) >= threshold).astype(int)


def sample_costs(z: Array, y: Array | int) -> Array:
    """-log(the probability given to the true label) = log(1 + e^s), s = -z if y is 1, else z."""
    s = (1 - 2 * y) * z
    return np.maximum(s, 0) + np.log1p(np.exp(-np.abs(s)))


@checked
def cost(w: Array, X: Array, y: Array, l2: float = 0.0) -> float:
    """J(w) = mean(-y log p - (1 - y) log(1 - p)) + l2/(2m) · sum(w[1:]²), with p = σ(Xw)."""
    m = len(y)
    penalty = l2 / (2 * m) * np.sum(w[1:] ** 2) if l2 else 0.0
    return float(np.sum(sample_costs(X @ w, y) / m) + penalty)


@checked
def gradient(w: Array, X: Array, y: Array, l2: float = 0.0) -> Array:
    """∇J(w) = Xᵀ(p - y)/m, plus l2/m · w for every weight but the intercept."""
    slopes = X.T @ (sigmoid(X @ w) - y)
    slopes[1:] += l2 * w[1:]
    return slopes / len(y)


@checked
def hessian(w: Array, X: Array) -> Array:
    """H = Xᵀ diag(p(1 - p)) X / m: the second derivatives of the cost without a penalty."""
    z = X @ w
    return (X.T * sigmoid(z) * sigmoid(-z)) @ X / len(X)
