"""Rows such as Total or Maximum at either end of a table, which sum up its cases."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from coursekit.tables.cells import is_number, spaced
from coursekit.tables.column import Column
from coursekit.tables.sheet import Sheet
from coursekit.tables.wording import name_rows
from helpers.validation import Array, require

FIRST_ROWS, LAST_ROWS = 5, 10
_TOTAL = r"(grand |sub ?)?totals?|[合总]计"
_SURE_TITLE = rf"{_TOTAL}|average|maximum|minimum"
_LIKELY_TITLE = rf"\b({_SURE_TITLE}|sum|mean|avg|median|max|min|count|st?d|stdev)\b|平均"
_STATISTICS = ["sum", "mean", "median", "max", "min", "count", "std"]


def without_summaries(sheet: Sheet) -> Sheet:
    count = len(sheet.frame)
    is_summary = np.zeros(count, dtype=bool)
    # Each end is walked outwards, and a row is held against the cases further in.
    last = [(row, slice(row)) for row in range(max(2, count - LAST_ROWS), count)]
    top = [(row, slice(row + 1, None)) for row in reversed(range(min(FIRST_ROWS, count - 2)))]
    ends = sheet.frame.iloc[[row for row, _ in last + top]].to_numpy(dtype=object)
    for (row, inner), cells in zip(last + top, ends, strict=True):
        given = {c: str(x) for c, x in zip(sheet.columns, cells, strict=True) if pd.notna(x)}
        first = next((c for c in given if not is_number(given[c])), None)
        first = first if first is next(iter(given), None) else sheet.columns[0]
        if first and not is_summary[row] and not is_number(title := given.get(first, "")):
            numeric = [column for column, cell in given.items() if is_number(cell)]
            cases = np.zeros(count, dtype=bool)
            cases[inner] = ~is_summary[inner]
            is_summary[row] = _sums_up(row, first, title, numeric, cases)
    if not is_summary.any():
        return sheet
    note = f"Left out {name_rows(sheet.frame.index[is_summary])}: a summary, not a case."
    return replace(sheet, frame=sheet.frame[~is_summary], notes=[*sheet.notes, note])


def _sums_up(row: int, first: Column, title: str, numeric: list[Column], cases: Array) -> bool:
    """Max can be a name, so the numbers must bear out a title, or a cell that is out of place."""
    near = slice(max(0, row - 1000), row + 1000)
    others = first.cells.iloc[near][cases[near]]
    if (first.cells.iloc[near] == title).sum() > 1 or (not title and others.hasnans):
        return False
    is_declared_a_case = title.endswith(" case")  # as the message below advises
    is_titled = re.search(_LIKELY_TITLE, spaced(title)) and not is_declared_a_case
    is_out_of_place = not title or first.is_numbers or others.nunique() <= len(others) / 10
    if not (is_titled or is_out_of_place or row in (0, len(cases) - 1)):
        return False
    statistics, measurements = _statistics_of(row, numeric, cases)
    if is_titled or (is_out_of_place and measurements > 1):
        agrees = bool(statistics and measurements)
    else:  # A total in any language, if it is too exact to be chance.
        agrees = "sum" in statistics and cases.sum() > 3 and cases.sum() * measurements >= 8
    is_sure = re.fullmatch(_SURE_TITLE, spaced(title))
    # Among names, one number that ties with another case's can be chance.
    could_be_a_tie = measurements == 1 and not (is_sure or is_out_of_place)
    could_be_a_tie = could_be_a_tie and set(statistics) <= {"max", "min", "median"}
    if (agrees and not could_be_a_tie) or re.fullmatch(_TOTAL, spaced(title)):
        return True
    require(
        not (agrees or is_sure),
        f"Row {first.cells.index[row]} starts with {title!r}, but its numbers do not show whether "
        f"it sums up the other rows. If it does, delete it. If it is a case, write '{title} case'.",
    )
    return False


def _statistics_of(row: int, columns: list[Column], cases: Array) -> tuple[list[str], int]:
    """The statistics that the row holds in every column of measurements, and how many those are."""
    statistics, measurements = _STATISTICS, 0
    for column in columns:
        values = column.numbers(column.decimal())[0]
        others, claim = pd.Series(values[cases]), values[row]
        if others.max() - others.min() > 1:
            rounding = 0.05 if claim % 1 else 0.5
            statistics = [name for name in statistics if abs(others.agg(name) - claim) <= rounding]
            measurements += 1
        if not statistics:
            break
    return statistics, measurements
