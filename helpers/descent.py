"""Gradient descent (lessons 5, 6 and 10)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from helpers.surface import CostSurface
from helpers.validation import Array, checked, require

DEFAULT_TOLERANCE = 1e-6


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
