"""What the text in a cell means: a gap, a number or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from helpers.validation import Array

GAPS = {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"}
# Among words these can be real categories.
NUMBER_GAPS = {"-", "--", "–", "—", ".", "none"}
_NUMBER = r"[-+]?(([1-9]\d{{0,2}}([{0} ']\d{{3}})+|\d+)([{1}]\d*)?|[{1}]\d+)([eE][-+]?\d+)?%?"
_NUMBERS = {".": re.compile(_NUMBER.format(",", ".")), ",": re.compile(_NUMBER.format(".", ","))}


def plain(cell: object) -> str:
    """The cell's text, without stray spaces or full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", str(cell)).split())


def key(cell: object) -> str:
    """What spellings of one word share. Only in genotypes (AA, Aa, aa) does case matter."""
    word = plain(cell)
    return word if re.fullmatch(r"(?i)([a-z])\1", word) else word.casefold()


def number(word: str, decimal: str = ".") -> float:
    """The word's value with that decimal mark, or NaN."""
    word = re.sub(r" ?[$€£¥] ?| (?=%)", "", word).replace("−", "-")
    word = re.sub(r"^\((.*)\)$|^(.*[.,]\d+)-$", r"-\1\2", word)  # as accountants write -1.5
    if not _NUMBERS[decimal].fullmatch(word):
        return np.nan
    digits = re.sub(rf"[^-+\deE{decimal}]", "", word).replace(",", ".")
    return float(digits) / (100 if word.endswith("%") else 1)


@lru_cache(maxsize=10_000)
def is_number(word: str) -> bool:
    return not (np.isnan(number(word, ".")) and np.isnan(number(word, ",")))


def is_gap(cell: object) -> bool:
    """Whether this cell is a gap in a column of numbers."""
    return plain(cell) in GAPS or plain(cell).lower() in NUMBER_GAPS


def decimal_mark(words: Iterable[str]) -> str | None:
    """The mark that most of these words call for. 1,5 and 1,234.5 each call for one; 1,234 not."""
    votes: Counter[str] = Counter()
    for word in (word for word in words if "," in word or "." in word):
        marks = [mark for mark in ".," if not np.isnan(number(word, mark))]
        if len(marks) == 1:
            votes[marks[0]] += 1
    return max(votes, key=votes.__getitem__, default=None)


@dataclass(eq=False)
class Column:
    """One column, indexed by row number. Words are examined once, however often they recur."""

    name: str
    cells: pd.Series
    decimal: str | None  # the mark that the rest of the file uses, if it shows one
    in_semicolons: bool  # in such a file, 1.234 can mean 1234

    @property
    def is_numeric(self) -> bool:
        return self.cells.dtype.kind in "iuf"

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all through the column, enough to judge what it holds."""
        size = min(len(self.cells), 50 if self.is_numeric else 1000)
        rows = np.random.default_rng(0).choice(len(self.cells), size, replace=False)
        cells = self.cells.iloc[rows].dropna()
        cells = cells if len(cells) >= size / 2 else self.cells.dropna().iloc[:size]
        return [word for word in map(plain, cells) if word not in GAPS]

    @cached_property
    def words(self) -> tuple[Array, list[str]]:
        """The distinct words, and each row's place among them, which is -1 for a gap."""
        codes, cells = pd.factorize(self.cells)
        spell = "{:.15g}".format if cells.dtype.kind == "f" else lambda cell: str(cell).strip()
        words = [spell(cell) for cell in cells]
        keys = [None if word in GAPS else key(word) for word in words]
        merged, _ = pd.factorize(np.array([*keys, None], dtype=object))
        places, firsts = np.unique(merged, return_index=True)
        return merged[codes], [words[first] for first in firsts[places >= 0]]

    def numbers(self, rows: Array | bool = True) -> Array:
        """The values, with NaN for a gap. A typo or an unclear number in `rows` is an error."""
        if self.is_numeric:
            values = self.cells.to_numpy(dtype=float, na_value=np.nan)
        else:
            decimal = decimal_mark(self.sample) or self.decimal or decimal_mark(self.words[1])
            values = self.parse(decimal or ".")
            is_typo = np.isnan(values) & self.cells.notna().to_numpy() & rows
            is_typo[is_typo] = [not is_gap(cell) for cell in self.cells[is_typo]]
            self.refuse(is_typo, "is not a number. Correct or empty that cell")
            if decimal is None:
                marked = self.cells.astype(str).str.contains("[,.]" if self.in_semicolons else ",")
                self.refuse(
                    marked.to_numpy(dtype=bool, na_value=False) & ~np.isnan(values),
                    "is unclear: the mark could set off thousands or decimals. Remove thousands "
                    "marks, or give a decimal one more digit, as in 1234 or 1.2340",
                )
        self.refuse(np.isinf(values), "is not a finite number. Correct or empty that cell")
        return values

    def parse(self, decimal: str) -> Array:
        """pandas converts the plain numbers, and `number` tries the rest."""
        text = self.cells.astype(str)
        swapped = text if decimal == "." else text.str.translate(str.maketrans(".,", ",."))
        values = pd.to_numeric(swapped, errors="coerce").to_numpy(dtype=float, copy=True)
        rest = np.isnan(values)
        codes, words = pd.factorize(text[rest], use_na_sentinel=False)
        values[rest] = np.array([number(plain(word), decimal) for word in words])[codes]
        return values

    def refuse(self, faulty: Array, problem: str) -> None:
        """Name the first faulty row, if there is one."""
        if faulty.any():
            cells = self.cells[faulty]
            cell = "" if pd.isna(cells.iloc[0]) else str(cells.iloc[0])[:60]
            others = f" See also {name_rows(cells.index[1:])}." if len(cells) > 1 else ""
            place = f"Row {cells.index[0]}, column {self.name!r}"
            raise ValueError(f"{place}: {cell!r} {problem}.{others}")


def listing(items: Iterable[object], most: int = 12) -> str:
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + rest


def name_rows(rows: pd.Index) -> str:
    return f"row{'s' * (len(rows) > 1)} {listing(rows.tolist(), 5)}"
