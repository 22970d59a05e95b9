"""From columns to X, for training rows and new rows alike."""

from dataclasses import dataclass

import numpy as np

from helpers.tables.cells import Column, key, listing
from helpers.validation import Array, require

MAX_INDICATORS = 1_000
MAX_ENTRIES = 250_000_000


@dataclass(frozen=True)
class Feature:
    """A column of numbers, or of categories. The first category gets no indicator."""

    name: str
    categories: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [f"{self.name}={category}" for category in self.categories[1:]] or [self.name]

    def values(self, column: Column) -> Array:
        """Each row's number, or its category's position. A gap is NaN."""
        if not self.categories:
            return column.numbers()
        codes, words = column.words
        positions = {key(category): n for n, category in enumerate(self.categories)}
        values = np.array([*(positions.get(key(word), np.nan) for word in words), np.nan])[codes]
        column.refuse(
            np.isnan(values) & (codes >= 0),
            f"is not a category of the training rows. Use one of {listing(self.categories)}",
        )
        return values


def build_matrix(features: list[Feature], values: list[Array], rows: Array) -> Array:
    """X for the rows that are marked True."""
    widths = [len(feature.names) for feature in features]
    indicators = sum(len(feature.categories[1:]) for feature in features)
    widest = features[np.argmax(widths)]
    require(
        indicators <= MAX_INDICATORS,
        f"The text columns need {indicators:,} indicators and the limit is {MAX_INDICATORS:,}. "
        f"Group the categories of {widest.name!r}, or list features= without it.",
    )
    count, width = int(rows.sum()), 1 + sum(widths)
    require(
        count * width <= MAX_ENTRIES,
        f"X would have {count:,} rows and {width:,} columns, and the limit is {MAX_ENTRIES:,} "
        "entries. Use fewer rows, or list fewer features=.",
    )
    X = np.empty((count, width), order="F")  # filled column by column
    X[:, 0] = 1
    start = 1
    for feature, column, size in zip(features, values, widths, strict=True):
        kept = column if count == len(rows) else column[rows]
        X.T[start : start + size] = kept == np.c_[1 : size + 1] if feature.categories else kept
        start += size
    return X
