"""`fit`: Newton's method with step control (lesson 10). docs/solver.md explains the choices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from helpers import refusals
from helpers.model import sample_costs
from helpers.validation import Array, checked, require

TOLERANCE = 1e-6  # Done when a Newton step moves no score by more than this.
MAX_STEPS = 300
BLOCK = 2**17  # This many numbers fit in the processor's cache.
STRIDE = 17  # A subsample takes every 17th row. A prime seldom matches a pattern in the rows.


@dataclass(frozen=True, eq=False)
class Fit:
    """The weights of lowest cost, their standard errors (None with a penalty), and that cost."""

    weights: Array
    standard_errors: Array | None
    cost: float
    steps: int


@checked
def fit(X: Array, y: Array, *, l2: float = 0.0, names: Sequence[str] | None = None) -> Fit:
    """Minimize cost(w, X, y, l2), or raise a ValueError that says why no minimum exists."""
    m, n = X.shape
    names = [f"column {j}" for j in range(n)] if names is None else [str(name) for name in names]
    require(len(names) == n, f"names has {len(names)} entries. Give one for each of {n} columns.")
    require((X[:, 0] == 1).all(), "X must start with a column of ones. Use add_intercept(X).")
    require(0 < y.sum() < m, f"y holds only class {y[0]:g}. Include samples of both classes.")

    centre, spread = _centre_and_spread(X, l2)
    Z = X
    if centre.any() or (spread != 1).any():
        Z = X - centre
        Z /= spread
    penalty = (np.sqrt(l2) / spread) ** 2
    penalty[0] = 0

    search = _Search(Z, y, penalty)
    with np.errstate(over="ignore", invalid="ignore"):  # A step that overflows gets halved.
        search.run(None if l2 else names)
        if search.escape is not None:
            raise refusals.separation_error(
                Z, y, names, search.escape, lambda columns: _separable(columns, y)
            )
    require(
        search.converged,
        "The minimum is beyond the computer's precision. Look for extreme values in X, "
        "or raise the penalty l2.",
    )

    weights = search.w / spread
    weights[0] -= centre @ weights
    root = search.root.copy()
    root[0] -= (centre / spread) @ root
    errors = None if l2 else np.linalg.norm(root, axis=1) / spread
    return Fit(weights, errors, float(search.cost / m), search.steps)


def _centre_and_spread(X: Array, l2: float) -> tuple[Array, Array]:
    """Each column's median, and its typical distance from it. Outliers sway neither."""
    sample = np.sort(X[:: 1 + len(X) // 100], axis=0)
    centre = sample[len(sample) // 2]
    distances = np.sort(np.abs(sample - centre), axis=0)
    middle_of_nonzero = (len(sample) - 1 + (distances == 0).sum(axis=0)) // 2
    spread = distances[middle_of_nonzero, np.arange(len(centre))]
    centre[0], spread[0] = 0, 1
    for j in np.flatnonzero(spread == 0):  # A constant, or an indicator too rare for the sample.
        spread[j] = np.abs(X[:, j] - centre[j]).max()
    if np.all((spread > 0.1) & (spread < 10) & (np.abs(centre) < 10)):
        return np.zeros_like(centre), np.ones_like(spread)  # Fine as it is, which saves a copy.
    spread[1:] = np.maximum(spread[1:], np.sqrt(l2))  # Or l2 / spread² could overflow.
    return centre, np.where(spread == 0, 1, spread)


def _separable(Z: Array, y: Array) -> bool:
    search = _Search(Z, y, np.zeros(Z.shape[1]))
    search.run()
    return search.escape is not None


class _Search:
    """The search for the w that minimizes sum(sample_costs(Zw, y)) + sum(penalty · w²) / 2."""

    def __init__(self, Z: Array, y: Array, penalty: Array) -> None:
        self.Z, self.y, self.penalty = Z, y, penalty
        size = max(BLOCK // Z.shape[1], 2000)
        self.blocks = [(Z[i : i + size], y[i : i + size]) for i in range(0, len(y), size)]
        self.w = np.zeros(Z.shape[1])
        self.w[0] = np.log(y.sum() / (len(y) - y.sum()))
        self.steps = 0
        self.converged = False
        self.escape: Array | None = None  # A direction in which the cost falls for ever.

    def run(self, names: Sequence[str] | None = None) -> None:
        """Take Newton steps. Given `names`, refuse collinear columns."""
        unpenalized = not self.penalty.any()
        self.cost, gradient, hessian = self.measure(self.w)
        while self.steps < MAX_STEPS and not self.converged:
            root = _inverse_root(hessian)
            nearly_singular = root is None
            if nearly_singular and names:
                refusals.require_independent_columns(self.Z, names)
                names = None
            root = self.careful_inverse_root() if root is None else root
            if root is None:
                break
            self.root = root
            step = -root @ (root.T @ gradient)
            self.steps += 1
            if all(_settled(Z, self.w, step) for Z, _ in self.blocks):
                self.w = self.w + step
                self.cost += gradient @ step / 2
                self.converged = True
                break
            if unpenalized and self.cost < 0.5:
                self.escape = self.w
                return
            if unpenalized and refusals.separates(self.Z, self.y, step):
                self.escape = step
                return
            for _ in range(100):
                cost, gradient, hessian = self.measure(self.w + step)
                if cost <= self.cost * (1 + 1e-9):
                    break
                step = step / 2
            else:
                break
            self.w, self.cost = self.w + step, cost
        if unpenalized and (nearly_singular or not self.converged):
            self.escape = refusals.search_for_separation(self.Z, self.y)

    def measure(self, w: Array) -> tuple[float, Array, Array]:
        cost, gradient, hessian = self.penalty * w @ w / 2, self.penalty * w, np.diag(self.penalty)
        for Z, y in self.blocks:
            costs = sample_costs(Z @ w, y)
            miss = -np.expm1(-costs)
            cost += costs.sum()
            gradient += ((1 - 2 * y) * miss) @ Z
            weighted = _weighted(Z, miss)
            hessian += weighted.T @ weighted
        return cost, gradient, hessian

    def careful_inverse_root(self) -> Array | None:
        R = np.diag(np.sqrt(self.penalty))
        for Z, y in self.blocks:
            miss = -np.expm1(-sample_costs(Z @ self.w, y))
            R = np.linalg.qr(np.vstack([_weighted(Z, miss), R]), mode="r")
        return np.linalg.inv(R) if np.isfinite(R).all() and R.diagonal().all() else None


def _weighted(Z: Array, miss: Array) -> Array:
    return Z * np.sqrt(miss * (1 + 1e-12 - miss))[:, None]


def _inverse_root(hessian: Array) -> Array | None:
    try:
        root = np.linalg.inv(np.linalg.cholesky(hessian).T)
    except np.linalg.LinAlgError:
        return None
    return root if hessian.diagonal() @ (root**2).sum(axis=1) < 1e10 else None


def _settled(Z: Array, w: Array, step: Array) -> bool:
    return bool((np.abs(Z @ step) <= TOLERANCE * (1 + np.abs(Z @ w))).all())
