"""How sure a weight is: standard errors and p-values (lessons 11 and 13-16)."""

from math import erfc

import numpy as np
from numpy.typing import ArrayLike

from helpers.model import sigmoid
from helpers.validation import Array, as_labels, as_numbers, as_weights_and_table, require


def standard_errors(w: ArrayLike, X: ArrayLike, y: ArrayLike, ids: Array | None = None) -> Array:
    """√diag(C), with C = (mH)⁻¹. Given ids, √diag(C SᵀS C): S sums (p - y)x over each case."""
    w, X = as_weights_and_table(w, X)
    y, (m, n), z = as_labels("y", y, X=X), X.shape, X @ w
    # RᵀR = mH. Inverting R keeps twice the digits, which a year and its square need.
    R = np.asarray(np.linalg.qr(X * np.sqrt(sigmoid(z) * sigmoid(-z))[:, None], mode="r"))
    distinct = m >= n and (abs(R.diagonal()) > 1e-13 * np.linalg.norm(R, axis=0)).all()
    require(distinct, "H has no inverse. Look for a column that repeats others, or separation.")
    root = np.linalg.inv(R)  # C = root @ root.T
    if ids is None:
        return np.linalg.norm(root, axis=1)
    cases, case_of_row = np.unique(ids, return_inverse=True)
    require(np.shape(ids) == (m,) and len(cases) > 1, "Give an id a row, from 2 or more cases.")
    S = np.column_stack([np.bincount(case_of_row, x) for x in X.T * (sigmoid(z) - y)])
    small_sample = len(cases) / (len(cases) - 1) * (m - 1) / (m - n)  # As in statsmodels.
    return np.sqrt(small_sample * np.sum((S @ root @ root.T) ** 2, axis=0))


def p_value(z: ArrayLike) -> Array:
    """The chance that a standard normal lands at least |z| from 0. z = weight / standard error."""
    return np.vectorize(erfc)(np.abs(as_numbers("z", z)) / np.sqrt(2))[()]
