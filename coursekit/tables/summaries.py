"""Last rows such as Total or Maximum, which sum up the cases above them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from coursekit.tables.cells import is_number, spaced
from coursekit.tables.column import Column
from coursekit.tables.sheet import Sheet
from coursekit.tables.wording import name_rows
from helpers.validation import Array, require

LAST_ROWS = 10
_TOTAL = r"(grand |sub ?)?totals?|[合总]计"
_SURE_TITLE = rf"{_TOTAL}|average|maximum|minimum"
_LIKELY_TITLE = rf"\b({_SURE_TITLE}|sum|mean|avg|median|max|min|count|st?d|stdev)\b|平均"
_STATISTICS = ["sum", "mean", "median", "max", "min", "count", "std"]


def without_summaries(sheet: Sheet) -> Sheet:
    count = len(sheet.frame)
    is_summary = np.zeros(count, dtype=bool)
    last = sheet.frame.iloc[max(2, count - LAST_ROWS) :].to_numpy(dtype=object)
    for row, cells in enumerate(last, start=count - len(last)):
        given = {c: str(x) for c, x in zip(sheet.columns, cells, strict=True) if pd.notna(x)}
        first = next((c for c in given if not is_number(given[c])), None)
        first = first if first is next(iter(given), None) else sheet.columns[0]
        if first and not is_number(title := given.get(first, "")):
            numeric = [column for column, cell in given.items() if is_number(cell)]
            is_summary[row] = _sums_up(row, first, title, numeric, ~is_summary[:row])
    if not is_summary.any():
        return sheet
    note = f"Left out {name_rows(sheet.frame.index[is_summary])}: a summary, not a case."
    return replace(sheet, frame=sheet.frame[~is_summary], notes=[*sheet.notes, note])


def _sums_up(row: int, first: Column, title: str, numeric: list[Column], above: Array) -> bool:
    """Max can be a name, so the numbers must bear out a title, or a cell that is out of place."""
    others = first.cells.iloc[:row].tail(1000)
    if (first.cells.tail(1000) == title).sum() > 1 or (not title and others.hasnans):
        return False
    is_titled = re.search(_LIKELY_TITLE, spaced(title))
    is_out_of_place = not title or first.is_numbers or others.nunique() <= len(others) / 10
    if not (is_titled or is_out_of_place or row == len(first.cells) - 1):
        return False
    statistics, measurements = _statistics_of(row, numeric, above)
    if is_titled or (is_out_of_place and measurements > 1):
        agrees = bool(statistics and measurements)
    else:  # A total in any language, if it is too exact to be chance.
        agrees = "sum" in statistics and row > 3 and row * measurements >= 8
    if agrees or re.fullmatch(_TOTAL, spaced(title)):
        return True
    require(
        not re.fullmatch(_SURE_TITLE, spaced(title)),
        f"Row {first.cells.index[row]} starts with {title!r}, but its numbers do not sum up the "
        f"rows above. If it is a summary, delete it. If it is a case, write '{title} case'.",
    )
    return False


def _statistics_of(row: int, columns: list[Column], above: Array) -> tuple[list[str], int]:
    """The statistics that the row holds in every column of measurements, and how many those are."""
    statistics, measurements = _STATISTICS, 0
    for column in columns:
        values = column.numbers(column.decimal())[0]
        cases, claim = pd.Series(values[:row][above]), values[row]
        if cases.max() - cases.min() > 1:
            rounding = 0.05 if claim % 1 else 0.5
            statistics = [name for name in statistics if abs(cases.agg(name) - claim) <= rounding]
            measurements += 1
        if not statistics:
            break
    return statistics, measurements
