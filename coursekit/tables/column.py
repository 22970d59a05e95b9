"""One column's cells, as numbers, words or ids."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_scalar

from coursekit.tables.cells import (
    GAPS,
    SWAP_MARKS,
    is_gap,
    is_number,
    key,
    meaning,
    number,
    plain,
    proven_marks,
)
from coursekit.tables.wording import name_rows
from helpers.validation import Array

UNSURE = "?"  # as a decimal mark: either could be meant
NOT_A_NUMBER = "is not a number"
UNCLEAR = "is unclear: the mark could set off thousands or decimals. Write 1234 or 1.2340"
OTHER_MARK = "seems to have another decimal mark than its column. Use one mark, and no thousands"
NO_PERCENT = "has no % sign, though others in its column do. Write 15% or 0.15"
MOST_BANDS = 20
_BAND = re.compile(r"[<>≤≥]=? ?[\d.]+|\d+ ?(\+|[-–] ?\d+|(or |and )?(more|less|over|plus))")
Faults = dict[str, Array]  # each problem, and which rows have it


@dataclass(eq=False)
class Column:
    """One column, indexed by row number. Its cells are text, or numbers already."""

    name: str
    cells: pd.Series
    marks: dict[str, float] = field(default_factory=dict)  # those that the file's columns prove
    separator: str = ""
    stated_mark: str | None = None
    missing: tuple[object, ...] | None = None
    has_known_gaps: bool = False  # whether the user has said what, if anything, marks a gap

    def with_missing(self, codes: Sequence[object] | None) -> Self:
        """The column with these codes emptied."""
        if codes is None:
            return self
        gaps = set(map(meaning, codes))
        if gaps and not self.is_numeric:
            gaps = {cell for cell in self._distinct[1] if meaning(cell) in gaps}
        is_code = self.cells.isin(gaps)
        is_known = not codes or bool(is_code.any())  # codes that never occur settle nothing
        cells = self.cells.mask(is_code)
        return replace(self, cells=cells, missing=tuple(codes), has_known_gaps=is_known)

    @property
    def is_numeric(self) -> bool:
        return self.cells.dtype.kind in "iuf"

    @cached_property
    def is_numbers(self) -> bool:
        """True in spite of a few typos, so that they are reported and do not become categories."""
        if self.is_numeric or self.cells.dtype == "category":
            return self.is_numeric
        words = {word: n for word, n in Counter(self.sample).items() if not is_gap(word)}
        others = {word: n for word, n in words.items() if not is_number(word)}
        share = sum(others.values()) / sum(words.values()) if words else 1
        return (share <= 0.15 or (share <= 0.5 and len(others) <= 3)) and not self.is_banded

    @cached_property
    def is_banded(self) -> bool:
        """Whether these are a few counts, with bands or grades such as 3+ or 3a among them."""
        if len(set(self.sample)) > MOST_BANDS:
            return False
        words = {word: n for word, n in self.words().value_counts().items() if not is_gap(word)}
        # A typo seldom recurs, and "10 mg" beside 10 is no grade of its own.
        starts = (re.match(r"\d+(?=\D)", word) for word, count in words.items() if count > 2)
        is_graded = any(start and start[0] not in words for start in starts)
        is_counted = all(word.isdigit() for word in words if is_number(word))
        has_bands = is_graded or any(_BAND.fullmatch(key(word)) for word in words)
        return len(words) <= MOST_BANDS and is_counted and has_bands

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all through the column, enough to judge what it holds."""
        size = min(len(self.cells), 100 if self.is_numeric else 1000)
        rows = np.random.default_rng(0).choice(len(self.cells), size, replace=False)
        cells = self.cells.iloc[rows].dropna().tolist()
        words = [word for word in map(plain, cells) if word not in GAPS]
        return words or list(self.words().categories[:size])

    @cached_property
    def _distinct(self) -> tuple[Array, pd.Series]:
        """Each row's position among the distinct cells (-1 if empty), and those cells."""
        positions, cells = pd.factorize(self.cells)
        return positions, pd.Series(np.asarray(cells, dtype=object), dtype=object)

    def words(
        self, sense: Callable[[str], Hashable] = key, known: Iterable[str] = ()
    ) -> pd.Categorical:
        """The cells as words. Those of one sense take its `known` spelling, or else its first."""
        positions, cells = self._distinct
        gaps = {""} if self.missing == () else GAPS
        spellings = {sense(word): word for word in known}
        texts = (f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in cells)
        words = [
            None if text in gaps else spellings.setdefault(sense(text), text) for text in texts
        ]
        return pd.Categorical(words, list(spellings.values())).take(positions, allow_fill=True)

    @cached_property
    def runs(self) -> int:
        """The number of blocks of equal cells."""
        return 1 + int(self.cells.ne(self.cells.shift()).iloc[1:].sum())

    def gaps(self, codes: set[str] = GAPS) -> Array:
        """Which cells are empty, or hold one of these codes."""
        if self.is_numeric or self.missing == ():
            return self.cells.isna().to_numpy()
        positions, cells = self._distinct
        return np.array([*(str(cell).strip() in codes for cell in cells.tolist()), True])[positions]

    def ids(self) -> Array:
        """The cells as ids. Rows that lack one are not one case, so each gets its own."""
        if self.is_numeric and not self.cells.hasnans:
            is_whole = self.cells.dtype.kind != "f" or (self.cells % 1 == 0).all()
            return self.cells.to_numpy(dtype=int if is_whole else float)
        ids = self.cells.astype(str).str.strip().to_numpy(dtype=object, copy=True)
        lacking = np.flatnonzero(self.gaps())
        ids[lacking] = [f"no id {n}" for n in lacking]
        return ids

    def require_single_values(self) -> None:
        if self.cells.dtype == object and infer_dtype(self.cells).startswith("mixed"):
            nested = ~self.cells.map(is_scalar).to_numpy()
            if nested.any():
                problem = self.describe(nested, "is not a single number or word")
                raise ValueError(f"{problem} Give each value a column, or drop this column.")

    def decimal(self, planned: str | None = None) -> str | None:
        """The mark that its own cells prove, or else the plan's and the file's. Maybe UNSURE.

        None says that nothing shows a mark, so that a point is taken as usual.
        """
        if self.is_numeric:
            return self.stated_mark or (next(iter(self.marks), None) if self.separator else None)
        texts = [cell for cell in self._distinct[1].tolist() if isinstance(cell, str)]
        if own := proven_marks(texts[:1000]) or proven_marks(texts):
            return own.most_common(1)[0][0]
        if self.stated_mark:
            return self.stated_mark
        shown = next(iter(self.marks), UNSURE if self.separator == ";" else None)
        if len(self.marks) == 2:
            shown = "." if self.separator == "," else UNSURE
        elif shown == "," and any("." in text for text in texts):
            # Another column's 1,2 can be a list. It takes two signs to make 1.234 a thousand.
            has_unmarked = any("." not in word for word in self.sample)
            signs = (self.marks[","] > 0.5) + has_unmarked + (self.separator != ",")
            shown = [".", UNSURE, ",", ","][signs]
        return UNSURE if {planned, shown} == {".", ","} else planned or shown

    def numbers(
        self, decimal: str | None, percent: bool = False, largest: float | None = None
    ) -> tuple[Array, Faults]:
        """The values, with NaN for a gap, and the cells that cannot be trusted.

        For new rows, `percent` and `largest` say what the training rows held.
        """
        if self.is_numeric:
            values = self.cells.to_numpy(float, na_value=np.nan)
            faults = {"is not a finite number": np.isinf(values)}
            if percent and largest:
                faults[NO_PERCENT] = np.abs(values) > max(1, 5 * largest)
            return values, faults
        positions, cells = self._distinct
        texts = [cell if isinstance(cell, str) else "" for cell in cells.tolist()]
        if decimal == ",":
            cells = cells.map(lambda c: c.translate(SWAP_MARKS) if isinstance(c, str) else c)
        # pandas converts the plain numbers, and `number` tries the rest.
        values = np.array(pd.to_numeric(cells, errors="coerce"), dtype=float)
        is_typo, has_sign, reads_otherwise = np.isinf(values), *np.zeros((2, len(values)), bool)
        for n in np.flatnonzero(np.isnan(values)):
            values[n], has_sign[n] = number(texts[n], decimal), "%" in plain(texts[n])
            is_typo[n] = np.isnan(values[n]) and not is_gap(cells[n])
            other = number(texts[n], "." if decimal == "," else ",")
            reads_otherwise[n] = not np.isnan(other) and other != values[n]
        codes = [code for code in map(meaning, self.missing or ()) if isinstance(code, float)]
        values[np.isin(values, codes)] = np.nan
        faults = {NOT_A_NUMBER: is_typo & ~reads_otherwise}
        if decimal in (None, UNSURE):
            is_marked = ["," in text or (decimal == UNSURE and "." in text) for text in texts]
            faults[UNCLEAR] = np.array(is_marked, dtype=bool) & np.isfinite(values)
        sure = values[~reads_otherwise & np.isfinite(values)]
        if largest is None and (sure % 1).any():
            largest = np.abs(sure).max()
        # Among values such as 22.5, 22,125 is no 22125.
        is_far = np.abs(values) > 50 * (largest or np.inf)
        faults[OTHER_MARK] = reads_otherwise & (is_typo | is_far)
        if has_sign.any() or percent:
            is_bare = ~has_sign & (np.array(texts, dtype=object) != "") if percent else ~has_sign
            faults[NO_PERCENT] = is_bare & (np.abs(values) >= 1)
        by_row = {fault: np.append(found, False)[positions] for fault, found in faults.items()}
        return np.append(values, np.nan)[positions], by_row

    def describe(self, faulty: Array, problem: str) -> str:
        """Name the first faulty row, and list the others."""
        cells = self.cells[faulty]
        others = f" See also {name_rows(cells.index[1:])}." if len(cells) > 1 else ""
        cell = str(cells.iloc[0])[:60]
        return f"Row {cells.index[0]}, column {self.name!r}: {cell!r} {problem}.{others}"
