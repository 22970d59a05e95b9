"""Holding rows back: folds and the three-way split (lessons 7 and 9)."""

import numpy as np

from helpers.datasets import Dataset
from helpers.validation import Array, require


def folds(data: Dataset, count: int = 5, seed: int = 0) -> Array:
    """A fold number for each row. Rows that share an id share a fold; each class is spread out."""
    ids = np.arange(len(data.y)) if data.ids is None else data.ids
    _, first_row, sample_of_row = np.unique(ids, return_index=True, return_inverse=True)
    samples = len(first_row)
    require(
        count in range(2, samples + 1),
        f"Cannot make {count} folds from {samples} samples. Ask for 2 or more, none of them empty.",
    )
    shuffled = np.random.default_rng(seed).permutation(samples)
    by_class = shuffled[np.argsort(data.y[first_row][shuffled], kind="stable")]
    fold_of_sample = np.empty(samples, dtype=int)
    fold_of_sample[by_class] = np.arange(samples) % count  # Deal them out like cards.
    return fold_of_sample[sample_of_row]


def split(data: Dataset, seed: int = 0) -> tuple[Dataset, Dataset, Dataset]:
    """Training, validation and test rows: three folds of five, one, and one."""
    fold = folds(data, 5, seed)
    return data.take(fold < 3), data.take(fold == 3), data.take(fold == 4)
