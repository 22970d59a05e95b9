"""From a workbook's bytes to a sheet."""

import io
from itertools import islice
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from coursekit.tables.cells import key
from coursekit.tables.layout import SAMPLE_LINES, holds_names, split_top
from coursekit.tables.sheet import Sheet
from coursekit.tables.wording import listing
from helpers.validation import require

MAX_CELLS = 30_000_000
Rows = dict[int, list[Any]]  # by row number


def read_workbook(content: bytes, known: set[str], tab: str | int | None, verbatim: bool) -> Sheet:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    if tab is not None:
        names = [name for name in book.sheet_names if key(name) == key(tab)]
        names = names or [name for n, name in enumerate(book.sheet_names) if n == tab]
    name, rows = _first_table(book, names, known, is_training=not verbatim)
    choices = f"Set sheet= to one of {listing(book.sheet_names, 60)}."
    require(rows, f"There is no filled sheet {'in view' if tab is None else repr(tab)}. {choices}")

    top = islice(rows.values(), SAMPLE_LINES)
    texts = [["" if cell is None else str(cell).strip() for cell in row] for row in top]
    titles, header, _ = split_top(texts, ",", known)
    frame = pd.DataFrame(list(rows.values()), list(rows), dtype=object)
    frame = frame.iloc[len(titles) + bool(header) :]
    frame = frame if verbatim else frame.infer_objects()
    sheet = Sheet.below(titles, header, frame, f"sheet {name!r}", trim=True).with_marks()
    if len(book.sheet_names) > 1:
        sheet.notes += [f"The workbook has other sheets. {choices}"] * (tab is None)
        sheet.other_sheets = f"This is sheet {name!r}. Is it the wrong one? {choices}\n"
    return sheet


def _first_table(
    book: CalamineWorkbook, names: list[str], known: set[str], is_training: bool
) -> tuple[str, Rows]:
    """The first sheet with the known names; or else with more than notes; or else with anything."""
    found: list[tuple[tuple[bool, ...], str, Rows]] = []
    for name in names:
        rows = _filled_rows(book, name)
        top = list(islice(rows.values(), SAMPLE_LINES))
        has_names = not known or any(holds_names(row, known) for row in top[:10])
        is_table = sum(len(row) - row.count(None) > 1 for row in top) > 1
        if is_training:  # Labels repeat, and the cells of notes seldom do.
            cells = pd.DataFrame(top)
            is_table &= any(cells.nunique() < 0.8 * cells.count())
        found.append(((has_names, is_table, bool(rows)), name, rows))
        if has_names and is_table:
            break
    return max(found, key=lambda each: each[0])[1:] if found else ("", {})


def _filled_rows(book: CalamineWorkbook, name: str) -> Rows:
    cells = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = cells.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_CELLS:
        raise CalamineError(f"sheet {name!r} spans more than the limit of {MAX_CELLS:,} cells")
    rows = enumerate(cells.to_python(skip_empty_area=False), start=1)
    return {n: list(map(_as_shown, row)) for n, row in rows if row.count("") < len(row)}


def _as_shown(cell: object) -> object:
    """Numbers stay numbers. Dates and truth values become text."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 1e18 else cell
    return str(cell) or None
