"""The cost and gradient of model.py, rearranged for speed."""

import numpy as np

from helpers.model import sample_costs
from helpers.validation import Array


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
