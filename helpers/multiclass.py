"""Softmax regression (lesson 12). W has a column of weights for each class; Y is one-hot."""

import numpy as np

from helpers.validation import Array, as_numbers, require


def softmax(Z: Array) -> Array:
    """e^z / sum(e^z) along each row. Subtracting the row's largest score prevents overflow."""
    Z = as_numbers("Z", Z)
    powers = np.exp(Z - Z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def softmax_gradient(W: Array, X: Array, Y: Array, l2: float = 0.0) -> Array:
    """Xᵀ(P - Y)/m with P = softmax(XW), plus l2/m · W for every row but the intercepts."""
    P = softmax(X @ W)
    require(np.shape(Y) == P.shape, f"Y must be one-hot, of shape {P.shape}. Use np.eye(K)[y].")
    slopes = X.T @ (P - Y)
    slopes[1:] += l2 * W[1:]
    return slopes / len(X)
