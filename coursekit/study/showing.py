"""Sentences and tables, as lesson 13 shows them."""

import html
import re
import textwrap
from collections.abc import Iterable

import pandas as pd
from IPython.core.getipython import get_ipython
from IPython.display import display

from coursekit.tables.wording import tell

NO_MATHS = "tex2jax_ignore mathjax_ignore"  # So that a $ starts no formula.


def say(*paragraphs: str) -> None:
    for paragraph in paragraphs:
        tell(textwrap.fill(paragraph, 96, break_on_hyphens=False, break_long_words=False))


def show_text(text: str) -> None:
    """As HTML, which breaks lines between words, and copies as whole paragraphs."""
    page = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
    _show(f'<div class="{NO_MATHS}">{page}</div>', text)


def show_table(table: pd.DataFrame) -> None:
    """As HTML, in which long names wrap and Chinese lines up."""
    with pd.option_context("display.max_colwidth", None):
        page = table.to_html(border=0, classes=NO_MATHS)
        page = re.sub(r"(?<=\d) to (?=\d)", "&nbsp;to&nbsp;", page)  # An interval stays whole.
        _show(page, table.to_string())


def _show(page: str, text: str) -> None:
    if get_ipython() is None:  # A plain program.
        return tell(text)
    display({"text/html": page, "text/plain": text}, raw=True)


def quoted(names: Iterable[str]) -> str:
    """'a', 'b' and 'c'. A paragraph of methods must name them all."""
    *most, last = map(repr, names)
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float, digits: int = 3) -> str:
    """Three significant digits, and more where they would show 0.9996 as 1. NaN is blank."""
    if pd.isna(value):
        return ""
    while digits < 6 and value != 1 and float(f"{value:.{digits}g}") == 1:
        digits += 1
    return f"{value:,.0f}" if 999 < abs(value) < 1e9 else f"{value:#.{digits}g}".rstrip(".")


def percent(share: float) -> str:
    """A share that is not quite 0 or 1 is never rounded to it. NaN is blank."""
    if pd.isna(share):
        return ""
    places = 1
    while 0 < share < 1 and round(100 * share, places) in (0, 100):
        places += 1
    return f"{share:.{places}%}"
