"""`fit_firth`: finite weights even where the classes are separated (lessons 13 and 16).

Firth's correction subtracts ½ log det(XᵀWX) from the summed cost, where W holds each p(1 - p).
Its gradient is the plain one after giving each row h/2 of a sample of each class, where h is the
row's leverage. In a 2x2 table, that adds ½ to every count.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from coursekit.solver.newton import Fit, require_fit_input
from coursekit.solver.qr import triangle
from coursekit.solver.refusals import require_independent_columns
from coursekit.solver.scaling import centre_and_spread, in_blocks, scaled
from helpers.model import sample_costs, sigmoid
from helpers.validation import Array, as_labels, as_numbers

TOLERANCE = 1e-7  # Done when a step moves no score by more than this.
LONGEST_MOVE = 5  # A longer step could leap to where every p(1 - p) rounds to 0.
MAX_STEPS = 2000
MEMORY = 10
NEAR = 0.2  # A longer step says little about the curvature at its end.


def fit_firth(X: ArrayLike, y: ArrayLike, *, names: Sequence[str] | None = None) -> Fit:
    """Like `fit`, with Firth's correction. `.cost` is the plain cost of the weights found.

    The standard errors are `standard_errors(weights, X, y)`: those of the plain Hessian.
    """
    X = as_numbers("X", X, 2)
    y = as_labels("y", y, X=X)
    require_fit_input(X, y, names)
    centre, spread = centre_and_spread(X)
    Z = scaled(X, centre, spread)
    blocks = in_blocks(Z, y)
    require_independent_columns(blocks, names, remedy="and try again.")

    # The correction does not depend on units, so search among perpendicular columns of one size.
    to_weights = np.linalg.inv(triangle((Z.T for Z, _ in blocks), np.empty((0, len(Z)))))
    Z = Z.T @ to_weights
    to_weights /= spread[:, None]
    to_weights[0] -= centre @ to_weights

    w, root, steps = _search(Z, y)
    errors = np.linalg.norm(to_weights @ root, axis=1)
    return Fit(to_weights @ w, errors, float(sample_costs(Z @ w, y).mean()), steps)


def _search(Z: Array, y: Array) -> tuple[Array, Array, int]:
    """The best weights, a root of the inverse of ZᵀWZ there, and the number of steps taken."""
    w = Z.sum(axis=0) * np.log(y.mean() / (1 - y.mean()))  # Every score starts at the log-odds.
    cost, p, weighted, root = _measure(Z, y, w)
    history: list[tuple[Array, Array]] = []  # Recent steps, and how each changed the gradient.
    step, gradient, move = np.zeros_like(w), np.zeros_like(w), np.inf
    for steps in range(1, MAX_STEPS + 1):
        leverage = np.einsum("ij,ij->i", weighted @ (root @ root.T), weighted)
        before, gradient = gradient, (p - y + leverage * (p - 0.5)) @ Z
        weighted *= np.sqrt(1 + leverage)[:, None]
        hessian = weighted.T @ weighted
        if move < NEAR and step @ (gradient - before) > 0:
            history = [*history[-MEMORY:], (step, gradient - before)]
        # This Hessian ignores how the leverages move, which with many small categories costs
        # thousands of steps. The BFGS update puts back what the recent steps have shown.
        for earlier, change in history:
            push = hessian @ earlier
            hessian += np.outer(change, change / (change @ earlier))
            hessian -= np.outer(push, push / (push @ earlier))
        step = -np.linalg.solve(hessian, gradient)
        move = np.abs(Z @ step).max()
        if move < TOLERANCE:
            return w + step, root, steps
        step *= min(1, LONGEST_MOVE / move)
        while (trial := _measure(Z, y, w + step))[0] > cost + 1e-12 * (1 + abs(cost)):
            step, history = step / 2, []  # The recent steps misled, so forget them.
        w, (cost, p, weighted, root) = w + step, trial
    raise ValueError("Firth's correction did not settle. Look for extreme values in X.")


def _measure(Z: Array, y: Array, w: Array) -> tuple[float, Array, Array, Array]:
    """The corrected cost, each p, the rows times √(p(1 - p)), and a root of (ZᵀWZ)⁻¹."""
    z = Z @ w
    p = sigmoid(z)
    weighted = Z * np.sqrt(p * sigmoid(-z))[:, None]
    try:
        L = np.linalg.cholesky(weighted.T @ weighted)
    except np.linalg.LinAlgError:  # The determinant rounds to 0, so the correction is endless.
        return np.inf, p, weighted, np.empty(0)
    return sample_costs(z, y).sum() - np.log(L.diagonal()).sum(), p, weighted, np.linalg.inv(L).T
