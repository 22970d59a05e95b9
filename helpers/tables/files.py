"""From a path to a sheet: named columns, indexed by the row numbers that the user sees."""

import csv
import io
import os
import warnings
import zipfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from pathlib import Path
from statistics import mode
from typing import TextIO

import chardet
import pandas as pd

from helpers.tables.cells import GAPS, Column, decimal_mark, is_number, key, listing
from helpers.tables.layout import SEPARATORS, Row, filled, find_separator, find_table, split
from helpers.validation import require

MAX_BYTES = 1_000_000_000
MAX_COLUMNS = 2_000
SAMPLE_LINES = 100
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "cp1252"]
SAVE_AGAIN = 'Save the table as .xlsx or as "CSV UTF-8".'
PathLike = str | os.PathLike[str]
Opener = Callable[[], TextIO]


@dataclass
class Sheet:
    frame: pd.DataFrame
    has_header: bool = True
    separator: str = ","
    decimal: str | None = None
    notes: tuple[str, ...] = ()

    def find(self, wanted: object) -> int:
        """The position of a column, given by name or by position."""
        names = [str(name) for name in self.frame.columns]
        if isinstance(wanted, Integral) and -len(names) <= int(wanted) < len(names):
            return int(wanted) % len(names)
        matches = [n for n, name in enumerate(names) if name == wanted]
        matches = matches or [n for n, name in enumerate(names) if key(name) == key(wanted)]
        require(matches, f"There is no column {wanted!r}. The columns are {listing(names, 60)}.")
        require(len(matches) == 1, f"Several columns are named {wanted!r}. Rename all but one.")
        return matches[0]

    def column(self, position: int) -> Column:
        cells = self.frame.iloc[:, position]
        return Column(str(cells.name), cells, self.decimal, self.separator == ";")


def as_path(path: PathLike) -> Path:
    require(
        isinstance(path, str | os.PathLike), f"Give a file's path, not a {type(path).__name__}."
    )
    return Path(os.path.expanduser(str(path).strip().strip('"'))).resolve()


def read_sheet(path: Path, known: Collection[str] = (), verbatim: bool = False) -> Sheet:
    """`known` holds keys of names to expect in the header. `verbatim` keeps all cells as text."""
    require(path.is_file(), f"There is no file at {path}. Check the folder and the spelling.")
    _require_size(path.stat().st_size)
    try:
        if zipfile.is_zipfile(path):
            text, form = _workbook_as_text(path)
            return _parse(lambda: io.StringIO(text), form, known, verbatim, ",")
        raw = path.read_bytes()
        found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=ENCODINGS)
        encoding = found["encoding"]
        require(encoding, f"{path.name} is neither text nor an .xlsx workbook. {SAVE_AGAIN}")
        return _parse(lambda: io.TextIOWrapper(io.BytesIO(raw), encoding), "", known, verbatim)
    except OSError as error:
        raise ValueError(f"Cannot open {path} ({error}). Close it in other programs.") from None
    except (UnicodeError, csv.Error, pd.errors.ParserError) as error:
        raise ValueError(f"Cannot read {path.name} ({error}). {SAVE_AGAIN}") from None


def _require_size(size: int) -> None:
    require(
        size <= MAX_BYTES,
        f"The file holds {size / 1e6:,.0f} MB and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
        "Save a sample of its rows, or only the columns that you need.",
    )


def _workbook_as_text(path: Path) -> tuple[str, str]:
    with zipfile.ZipFile(path) as archive:
        _require_size(sum(part.file_size for part in archive.infolist()))
    try:
        with pd.ExcelFile(path, engine="openpyxl") as book:
            for name in (tab.title for tab in book.book.worksheets if tab.sheet_state == "visible"):
                cells = book.parse(name, header=None, dtype=object, na_filter=False)
                if not cells.empty:
                    text = cells.to_csv(header=False, index=False, lineterminator="\n")
                    return text, f"sheet {name!r}"
    except (KeyError, SyntaxError, zipfile.BadZipFile):
        raise ValueError(f"{path.name} is not a readable .xlsx workbook. {SAVE_AGAIN}") from None
    return "", ""


def _parse(
    opener: Opener, form: str, known: Collection[str], verbatim: bool, separator: str = ""
) -> Sheet:
    lines = list(islice(opener(), SAMPLE_LINES))
    require("".join(lines).strip('\n\t ,;|"'), "The file is empty. Save the table in it first.")
    separator = separator or find_separator(lines, known)
    rows = list(split(lines, separator))
    require(
        max(map(len, rows)) <= MAX_COLUMNS,
        f"The file has over {MAX_COLUMNS:,} columns. Save only those that you need.",
    )
    top, has_header = find_table(rows, separator, known)
    start = top + has_header
    body = [row for row in rows[start:] if any(row)]
    require(body, "The file has a header and no rows. Add one row for each sample.")
    width = len(rows[top]) if has_header else mode(map(len, reversed(body)))

    sample = [
        filled(row[n] for row in body if n < len(row)) for n in range(max(map(len, rows[top:])))
    ]
    decimal = decimal_mark(cell for column in sample for cell in column)
    # pandas converts the plain numbers. The rest stays text, for Column to judge.
    as_text = {
        position: object
        for position, column in enumerate(sample)
        if verbatim or _needs_a_look(column, decimal, separator)
    }
    text = opener()
    list(islice(split(text, separator), start))
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                text,
                sep=r"\s+" if separator == " " else separator,
                names=range(len(sample)),
                dtype=as_text,
                decimal="," if decimal == "," and separator != "," else ".",
                na_values=[""] if verbatim else list(GAPS),
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
            )
    except pd.errors.ParserError:
        _require_even_rows(opener, separator, width, start)
        raise
    frame.index += start + 1
    # pandas pads a short row in silence, which could put values under the wrong names.
    short = frame.index[frame[width - 1].isna()]
    suspects = short.union(frame.iloc[:, width:].dropna(how="all").index)
    if len(suspects):
        _require_even_rows(opener, separator, width, start, suspects, frame.index[-1])
        if width > 1:  # in a single column, a blank row is a gap
            frame = frame.drop(short[frame.loc[short].isna().all(axis=1)])

    header = rows[top] if has_header else []
    frame = _name_columns(frame.iloc[:, :width], header, keep_margins=verbatim and not header)
    form = form or f"cells separated by {SEPARATORS[separator]}"
    notes = [f"{form}, {f'names in row {top + 1}' if has_header else 'no header'}"]
    if titles := [" ".join(filled(row)) for row in rows[:top] if filled(row)]:
        notes.append(f"Skipped the text above the table: {listing(titles, 3)}.")
    return Sheet(frame, has_header, separator, decimal, tuple(notes))


def _needs_a_look(cells: Row, decimal: str | None, separator: str) -> bool:
    could_be_thousands = decimal is None and separator == ";" and "." in "".join(cells)
    return could_be_thousands or sum(map(is_number, cells)) < len(cells) / 2


def _require_even_rows(
    opener: Opener,
    separator: str,
    width: int,
    start: int,
    suspects: Collection[int] = (),
    last_row: int = 0,
) -> None:
    lines = opener().readlines()
    if len(lines) == last_row:  # no cell spans lines, so the suspects can be split alone
        rows = zip(suspects, split((lines[n - 1] for n in suspects), separator), strict=True)
    else:
        rows = zip(range(1, len(lines) + 1), split(lines, separator), strict=False)
    for number, row in rows:
        if number > start and any(row) and (len(row) < width or any(row[width:])):
            raise ValueError(
                f"Row {number} has {len(row)} cells but the table has {width} columns: "
                f"{listing((cell[:30] for cell in row), 6)}. Fix or delete that row. Mark a gap "
                f"with ?, and put a pair of quotes round a cell that holds {SEPARATORS[separator]}."
            )


def _name_columns(frame: pd.DataFrame, header: Row, keep_margins: bool) -> pd.DataFrame:
    """Drop the empty margins round the table, and name a nameless column by its position."""
    prefix = "Unnamed: " if header else ""
    header = header or [""] * frame.shape[1]
    used = [n for n in frame if keep_margins or header[n] or frame[n].notna().any()]
    require(used, "The table holds only gaps. Fill in its cells.")
    kept = range(used[0], used[-1] + 1)
    names = [" ".join(header[n].split()) or f"{prefix}{n - used[0]}" for n in kept]
    frame = frame.iloc[:, kept.start : kept.stop]
    frame.columns = names
    return frame
