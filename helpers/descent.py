"""Gradient descent (lessons 5, 6 and 10)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from helpers.model import sample_costs
from helpers.validation import Array, checked, require

DEFAULT_TOLERANCE = 1e-6


class CostSurface:
    """The cost and gradient of one data set, prepared for being asked thousands of times."""

    def __init__(self, X: Array, y: Array, l2: float = 0.0) -> None:
        # Negating the rows of class 1 makes every sample cost what a sample of class 0 would.
        self.rows = X * (1.0 - 2 * y)[:, None]
        counts: Array = np.ones(len(y))
        if self.rows.size < 10_000:  # Merge repeats; on a large table the search would not pay.
            self.rows, counts = np.unique(self.rows, axis=0, return_counts=True)
        self.shares = counts / len(y)
        self.penalty = l2 / len(y) * (np.arange(X.shape[1]) > 0) if l2 else None
        # σ(z) = (1 + tanh(z/2))/2 takes one numpy call, and calls are what small data pays for.
        self._halves = np.ascontiguousarray(self.rows.T / 2)
        self._pulls = (self._halves * self.shares).T
        self._steady_pull = self._pulls.sum(axis=0)

    def gradient(self, w: Array) -> Array:
        """The slopes at `w`, or at each row of it."""
        slopes = np.tanh(w.dot(self._halves)).dot(self._pulls) + self._steady_pull
        return slopes if self.penalty is None else slopes + self.penalty * w

    def costs(self, path: Array) -> Array:
        """The cost at each row of `path`, in blocks that keep memory use small."""
        block = max(1, 50_000 // len(self.rows))
        blocks = (path[first : first + block] for first in range(0, len(path), block))
        costs = np.concatenate([sample_costs(W @ self.rows.T, 0) @ self.shares for W in blocks])
        return costs if self.penalty is None else costs + path**2 @ self.penalty / 2


def is_flat(slopes: Array, tolerance: float = DEFAULT_TOLERANCE) -> bool:
    """Whether every slope, ignoring its sign, is under the tolerance."""
    return bool(np.abs(slopes).max() < tolerance)


def descend(
    gradient: Callable[[Array], Array],
    w: Array,
    learning_rate: float | Array,
    iterations: int,
    tolerance: float | None = None,
) -> Array:
    """Repeat w ← w - α∇J(w). Row k of the answer holds the weights after k steps."""
    path, rate = [w], np.full(w.shape, learning_rate)
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(iterations):
            slopes = gradient(w)
            if tolerance is not None and is_flat(slopes, tolerance):
                break
            w = w - rate * slopes
            path.append(w)
    require(np.isfinite(w).all(), "The weights overflowed. Use a smaller learning rate.")
    return np.array(path)


@dataclass(frozen=True, eq=False)
class Descent:
    """One run. `path` and `costs` begin at the start, so k steps give them k + 1 entries."""

    weights: Array
    converged: bool
    path: Array = field(repr=False)
    surface: CostSurface = field(repr=False)

    @cached_property
    def costs(self) -> Array:
        return self.surface.costs(self.path)


@checked
def gradient_descent(
    X: Array,
    y: Array,
    learning_rate: float,
    iterations: int,
    *,
    start: Array | None = None,
    tolerance: float | None = None,
    l2: float = 0.0,
) -> Descent:
    """Descend from `start` (zero if None). A tolerance stops it once every slope is smaller."""
    surface = CostSurface(X, y, l2)
    start = np.zeros(X.shape[1]) if start is None else start
    path = descend(surface.gradient, start, learning_rate, iterations, tolerance)
    converged = is_flat(surface.gradient(path[-1]), tolerance or DEFAULT_TOLERANCE)
    return Descent(path[-1].copy(), converged, path, surface)
