"""The record of what was decided about each column. Training rows and new rows both follow it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from coursekit.tables.cells import is_number, key, meaning
from coursekit.tables.column import Column, Faults
from coursekit.tables.wording import listing, printed_width
from helpers.validation import Array, require

MAX_INDICATORS = 1_000
MAX_ENTRIES = 250_000_000
GAP_LEVEL = "(gap)"
Values: TypeAlias = Array | pd.Categorical  # a column's numbers, or its words


def name_gaps(words: pd.Categorical) -> pd.Categorical:
    """With the gaps as a category of their own."""
    return words.set_categories(words.categories.union([GAP_LEVEL], sort=False)).fillna(GAP_LEVEL)


def count_levels(words: pd.Categorical, reference: str | None = None) -> dict[str, int]:
    """The categories that occur: the reference, then the rest by number or by alphabet."""
    counts = {level: int(count) for level, count in words.value_counts().items() if count}
    order: Callable[[str], Any] = meaning if all(map(str.isdigit, counts)) else key
    levels = sorted(counts, key=lambda word: (word != reference, word == GAP_LEVEL, order(word)))
    return {level: counts[level] for level in levels}


@dataclass(frozen=True)
class ColumnPlan:
    name: str
    role: str  # "target", "number", "category", "id" or "left out"
    why: str = ""
    gaps: int = 0
    levels: dict[str, int] = field(default_factory=dict)  # with their counts; the reference first
    decimal: str | None = None
    percent: bool = False
    largest: float | None = None
    missing: tuple[object, ...] | None = None

    @property
    def reference(self) -> str | None:
        return next(iter(self.levels), None)

    @property
    def names(self) -> list[str]:
        """The columns of X that it makes."""
        indicators = [f"{self.name}={level}" for level in list(self.levels)[1:]]
        return {"number": [self.name], "category": indicators}.get(self.role, [])

    def read(self, column: Column) -> tuple[Values, Faults]:
        """The values of a feature, and the cells that cannot be used."""
        if self.role == "number":
            return column.numbers(column.decimal(self.decimal), self.percent, self.largest)
        is_coded = all(map(is_number, set(self.levels or column.sample) - {GAP_LEVEL}))
        words = column.words(meaning if is_coded else key, known=self.levels)
        problem = f"is not a category of the training rows, which have {listing(self.levels)}"
        return words, {problem: words.codes >= len(self.levels)}

    def in_order(self, values: Values) -> Values:
        """With the reference as the first category."""
        if isinstance(values, pd.Categorical):
            return values.set_categories(list(count_levels(values, self.reference)))
        return values

    def describe(self) -> str:
        levels = [f"{level!r} ({count:,})" for level, count in self.levels.items()]
        if levels:
            levels[0] = f"reference {levels[0]}"
        parts = [self.why, ", ".join(levels[:6] + [f"{len(levels) - 6} more"] * (len(levels) > 6))]
        parts += ["decimal comma"] * (self.decimal == ",") + ["12% is 0.12"] * self.percent
        parts += [f"a gap is {listing(self.missing)}"] if self.missing else []
        return "; ".join(filter(None, parts))


@dataclass(frozen=True, repr=False)
class Plan:
    columns: list[ColumnPlan]  # all of them, in the file's order
    features: list[ColumnPlan]  # in the order of X
    ids: str | None
    has_header: bool
    stated_mark: str | None

    def __iter__(self) -> Iterator[ColumnPlan]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> ColumnPlan:
        return {column.name: column for column in self}[name]

    def __repr__(self) -> str:
        rows = [(c.name, c.role, f"{c.gaps:,}" if c.gaps else "", c.describe()) for c in self]
        if len(rows) > 30 and (usual := [row for row in rows if row[1:] == ("number", "", "")]):
            rows = [row for row in rows if row not in usual]
            rows.append((f"and {len(usual):,} more", "number", "", ""))
        rows.insert(0, ("column", "role", "gaps", ""))
        width = min(30, max(printed_width(row[0]) for row in rows))
        lines = []
        for name, role, gaps, details in rows:
            room = width - printed_width(name)
            start = name + " " * room if room >= 0 else f"{name}\n{'':{width}}"
            lines.append(f"{start}  {role:8} {gaps:>6}  {details}".rstrip())
        return "\n".join(lines)

    @property
    def names(self) -> list[str]:
        return ["intercept", *(name for feature in self.features for name in feature.names)]

    def positions(self, name: str) -> list[int]:
        """The columns of X that this feature makes."""
        owners = [feature.name for feature in self.features for _ in feature.names]
        return [n for n, owner in enumerate(owners, start=1) if owner == name]

    def matrix(self, values: dict[str, Values], rows: Array) -> Array:
        """X for the rows that are marked."""
        count, width = np.count_nonzero(rows), len(self.names)
        widest = max(self.features, key=lambda feature: len(feature.levels))
        indicators = sum(len(feature.names) for feature in self.features if feature.levels)
        require(
            indicators <= MAX_INDICATORS,
            f"The categories need {indicators:,} indicators and the limit is {MAX_INDICATORS:,}. "
            f"Group those of {widest.name!r}, or list features= without it.",
        )
        require(
            count * width <= MAX_ENTRIES,
            f"X would have {count:,} rows and {width:,} columns, and the limit is {MAX_ENTRIES:,} "
            "entries. Use fewer rows, or list fewer features=.",
        )
        X = np.empty((count, width), order="F")
        columns = iter(X.T)
        next(columns)[:] = 1
        for feature in self.features:
            cells = values[feature.name] if count == len(rows) else values[feature.name][rows]
            cells = name_gaps(cells) if GAP_LEVEL in feature.levels else cells
            for part in [cells == level for level in list(feature.levels)[1:]] or [cells]:
                next(columns)[:] = part
        return X
