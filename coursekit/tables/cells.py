"""What a cell means: a gap, a number or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

GAPS = {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"}
GAPS |= {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}  # a spreadsheet's errors
# Among words these can be real categories, as Na is.
NUMBER_GAPS = {"-", "--", "–", "—", ".", "none", "n.a.", *map(str.lower, GAPS)}
_NUMBER = re.compile(r"[-+]?(([1-9]\d{0,2}([, ']\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?%?")
_ORNAMENT = re.compile(r" ?[$€£¥] ?| (?=%)")
_OWED = re.compile(r"^\((.*)\)$|^(.*[.,]\d+)-$")
_CONTINENT = re.compile(r"(?i)\b(europe|asia|africa|oceania|(?:south|latin) america)\b")
SWAP_MARKS = str.maketrans(".,", ",.")


def plain(cell: object) -> str:
    """The cell's text, without stray spaces or full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", str(cell)).split())


def key(cell: object) -> str:
    """What spellings of one word share. Only in genotypes (AA, Aa, aa) does case matter."""
    word = plain(cell).removesuffix(".")
    return word if len(word) == 2 and re.fullmatch(r"(?i)([a-z])\1", word) else word.casefold()


def spaced(name: str) -> str:
    """The words of hasID, has_id or Has-ID, as "has id"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).strip().lower()


def number(cell: str, decimal: str | None = ".") -> float:
    """The cell's value with that decimal mark, or NaN."""
    word = _bare(cell).translate(SWAP_MARKS) if decimal == "," else _bare(cell)
    if not _NUMBER.fullmatch(word):
        return np.nan
    return float(re.sub("[, '%]", "", word)) / (100 if word.endswith("%") else 1)


def _bare(cell: str) -> str:
    """Without a currency, and with a plain minus: accountants write -1.5 as (1.5) or 1.5-."""
    word = _ORNAMENT.sub("", plain(cell)).replace("−", "-").replace("’", "'")
    return _OWED.sub(r"-\1\2", word) if word.endswith((")", "-")) else word


def meaning(code: object) -> float | str:
    """What spellings of one label or code share: 1, 1.0 and +1, or Yes and YES."""
    word = key(code).lower()
    value = number(word.replace(",", "."))
    return word if np.isnan(value) else value


@lru_cache(maxsize=10_000)
def possible_marks(cell: str) -> str:
    """The decimal marks that make this cell a number: one for 1,5, and both for 1,234 or 7."""
    word = _bare(cell)
    with_point, with_comma = _NUMBER.fullmatch(word), _NUMBER.fullmatch(word.translate(SWAP_MARKS))
    return "." * bool(with_point) + "," * bool(with_comma)


def is_number(cell: str) -> bool:
    return bool(possible_marks(cell))


def is_gap(cell: object) -> bool:
    """Whether this cell is a gap in a column of numbers."""
    return plain(cell).lower() in NUMBER_GAPS


def proven_marks(cells: Iterable[str]) -> Counter[str]:
    """How many of these cells are a number with only that decimal mark."""
    marks = (possible_marks(cell) for cell in cells if "," in cell or "." in cell)
    return Counter(mark for mark in marks if len(mark) == 1)


def words_like_na(words: Iterable[str]) -> list[str]:
    """Among abbreviations or continents, NA can be one more: North America, Namibia, sodium."""
    words = [word for word in words if word not in ("YES", "NO", "TRUE", "FALSE")]
    abbreviations = [word for word in words if word.isupper() and re.fullmatch("[A-Z]{2,5}", word)]
    if len(abbreviations) >= len(words) / 2:
        return abbreviations
    text = "\n".join(words)
    return [] if re.search("(?im)^(north |the )?americas?$", text) else _CONTINENT.findall(text)
