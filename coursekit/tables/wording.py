"""Names and rows as a message shows them."""

import sys
import unicodedata
from collections.abc import Iterable

import pandas as pd


def listing(items: Iterable[object], most: int = 12) -> str:
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + rest


def printed_width(text: str) -> int:
    """A Chinese character is two letters wide."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def name_rows(rows: pd.Index) -> str:
    return f"row{'s' * (len(rows) > 1)} {listing(rows.tolist(), 5)}"


def tell(*lines: object) -> None:
    """Print. A pipe on Windows has no Chinese, and escapes are better than losing the result."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print("\n".join(map(str, lines)).encode(encoding, "backslashreplace").decode(encoding))
