"""Training: fill the gaps, set aside what repeats, and fit by the first method that can."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from coursekit.solver.firth import fit_firth
from coursekit.solver.newton import fit
from coursekit.solver.refusals import SeparationError
from coursekit.study.design import Design
from helpers.features import fill_gaps, standardize
from helpers.model import sigmoid
from helpers.validation import Array

COLLINEAR = 1e-6  # Looser than the solvers' own limits, so that they accept what is kept.
BLOCK = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """`weights` and `names` are those of the columns that were fitted."""

    design: Design
    fillers: Array  # One row: what stands in for a gap in each column of the Table's X.
    kept: list[int]
    set_aside: dict[int, list[int]]  # Each other column, and those that it can be computed from.
    weights: Array
    method: Literal["plain", "Firth", "penalty"]

    @property
    def names(self) -> list[str]:
        return [self.design.names[j] for j in self.kept]

    def columns(self, X: Array) -> Array:
        """From rows of the Table's X to the columns that the weights multiply."""
        columns = self.design.columns(fill_gaps(X, self.fillers))
        return columns[:, self.kept] if self.set_aside else columns

    def probability(self, X: Array) -> Array:
        """The probability of class 1, or NaN for a row for which the formula has no value."""
        scores = self.columns(X) @ self.weights if len(X) else np.empty(0)
        return np.where(np.isnan(scores), np.nan, sigmoid(np.nan_to_num(scores)))

    def leverages(self, X: Array) -> Array:
        """How much each row's own label sways its score, from 0 to 1. They sum to len(weights)."""
        p = self.probability(X)
        weighted = standardize(self.columns(X)) * np.sqrt(p * (1 - p))[:, None]
        return np.sum(np.linalg.qr(weighted).Q ** 2, axis=1)

    def __repr__(self) -> str:
        return f"A model of {len(self.weights)} weights; method: {self.method}"


def fillers_of(X: Array) -> Array:
    """Each column's median. With no value to go by, 0 makes a constant, which is set aside."""
    return fill_gaps(np.full_like(X[:1], np.nan), np.where(np.isnan(X).all(axis=0), 0, X))


def train(design: Design, X: Array, y: Array, fills: bool) -> Model:
    fillers = fillers_of(X) if fills else np.zeros_like(X[:1])
    X = design.columns(fill_gaps(X, fillers))
    if X.shape[1] >= len(X):  # The rows could be matched exactly, so no column tells us anything.
        return Model(design, fillers, [*range(X.shape[1])], {}, _penalized(X, y), "penalty")
    kept, set_aside = _independent(X)
    X = X[:, kept] if set_aside else X
    names = [design.names[j] for j in kept]
    try:
        return Model(design, fillers, kept, set_aside, fit(X, y, names=names).weights, "plain")
    except SeparationError:
        weights = fit_firth(X, y, names=names).weights
        return Model(design, fillers, kept, set_aside, weights, "Firth")


def _independent(X: Array) -> tuple[list[int], dict[int, list[int]]]:
    """Keep each column that those kept before it cannot reproduce."""
    R = np.empty((0, X.shape[1]))  # Its columns have the lengths and angles of X's.
    origin = np.append(0, X[0, 1:])  # Makes a constant exactly 0, and a year a small number.
    for start in range(0, len(X), BLOCK):
        rows = np.vstack([R, X[start : start + BLOCK] - origin])
        R = np.asarray(np.linalg.qr(rows, mode="r"))
    sizes = np.linalg.norm(R, axis=0)
    R = R / np.where(sizes > 0, sizes, 1)
    kept, set_aside, basis = [0], {}, R[:, :1]
    for j in range(1, X.shape[1]):
        rest = R[:, j] - basis @ (R[:, j] @ basis)
        rest -= basis @ (rest @ basis)  # A second pass removes the first one's rounding.
        if (size := np.linalg.norm(rest)) > COLLINEAR:
            kept, basis = [*kept, j], np.column_stack([basis, rest / size])
        else:
            shares = np.linalg.lstsq(R[:, kept], R[:, j])[0]
            set_aside[j] = [k for k, s in zip(kept, shares, strict=True) if k and abs(s) > 1e-4]
    return kept, set_aside


def _penalized(X: Array, y: Array) -> Array:
    """Lesson 9's penalty on standardized columns, with the weights back in the file's units."""
    w = fit(standardize(X), y, l2=1).weights / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    w[0] -= w[1:] @ X[:, 1:].mean(axis=0)
    return w
