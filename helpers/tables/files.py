"""From a path to a sheet: named columns, indexed by the row numbers that the user sees."""

import csv
import os
import re
import tempfile
import warnings
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from pathlib import Path

import chardet
import pandas as pd
from pandas.api.types import infer_dtype

from helpers.tables.cells import GAPS, Column, decimal_mark, key, listing
from helpers.tables.layout import SEPARATORS, Layout, Row, find_layout, find_separator, split
from helpers.validation import require

MAX_BYTES = 1_000_000_000
SAMPLE_LINES = 100
ENCODING_SAMPLE_BYTES = 5_000_000
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "cp1252"]
SAVE_AGAIN = 'Save the table as .xlsx or as "CSV UTF-8".'
PathLike = str | os.PathLike[str]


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
        with path.open("rb") as file:
            head = file.read(2 * ENCODING_SAMPLE_BYTES)
        if head.startswith(b"PK\x03\x04"):
            return _read_workbook(path, known, verbatim)
        found = chardet.detect(head, max_bytes=ENCODING_SAMPLE_BYTES, include_encodings=ENCODINGS)
        require(found["encoding"], f"{path.name} is neither text nor an .xlsx file. {SAVE_AGAIN}")
        return _read_text(path, str(found["encoding"]), known, verbatim)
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


def _read_workbook(path: Path, known: Collection[str], verbatim: bool) -> Sheet:
    """The first sheet that holds anything, by way of CSV so that the same rules apply."""
    try:
        with zipfile.ZipFile(path) as archive:
            _require_size(sum(part.file_size for part in archive.infolist()))
        with pd.ExcelFile(path, engine="openpyxl") as book:
            for name in (tab.title for tab in book.book.worksheets if tab.sheet_state == "visible"):
                cells = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
                if not cells.empty:
                    break
    except (KeyError, SyntaxError, zipfile.BadZipFile):
        raise ValueError(f"{path.name} is not a readable .xlsx workbook. {SAVE_AGAIN}") from None
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "sheet.csv"
        cells.map(_unmistakable).to_csv(copy, header=False, index=False)
        return _read_text(copy, "utf-8", known, verbatim, tab=name)


def _unmistakable(cell: object) -> str:
    """A workbook's real number 1.234 becomes 1.2340, which cannot pass for 1234."""
    text = str(cell)
    return (
        text + "0" if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text else text
    )


def _read_text(
    path: Path, encoding: str, known: Collection[str], verbatim: bool, tab: str = ""
) -> Sheet:
    with path.open(encoding=encoding) as file:
        lines = list(islice(file, SAMPLE_LINES))
    require(re.search(r"\w", "".join(lines)), "The file is empty. Save the table in it first.")
    separator = "," if tab else find_separator(lines, known)
    layout = find_layout(list(split(lines, separator)), separator, known)
    width = layout.width
    decimal = decimal_mark(cell for column in layout.sample for cell in column)

    # pandas converts the columns of plain numbers. The rest stay text, for Column to judge.
    as_text = {
        position
        for position, cells in enumerate(layout.sample)
        if verbatim or _would_be_misread(cells, decimal, separator)
    }
    mark = "," if decimal == "," and separator != "," else "."
    options = {"decimal": mark, "na_values": [""] if verbatim else list(GAPS)}
    try:
        frame = _read_cells(path, encoding, layout, as_text, **options)
        words = [n for n in frame if frame[n].dtype.kind not in "iuf"]
        if half_converted := {n for n in words if infer_dtype(frame[n]) != "string"} - as_text:
            frame = _read_cells(path, encoding, layout, as_text | half_converted, **options)
    except pd.errors.ParserError:
        _require_even_rows(path, encoding, layout)
        raise
    frame.index += layout.start + 1

    # pandas pads a short row in silence, which could put values under the wrong names.
    short = frame.index[frame[width - 1].isna()]
    long = frame.index[frame.iloc[:, width:].notna().any(axis=1)]
    if len(short) or len(long):
        _require_even_rows(path, encoding, layout, short.union(long), frame.index[-1])
        blank = short[frame.loc[short].isna().all(axis=1)]
        # In a table of one column, a blank row between others is a gap.
        frame = frame.drop(blank) if width > 1 else frame.loc[: frame.last_valid_index()]

    header = layout.header
    frame = _name_columns(frame.iloc[:, :width], header, keep_margins=verbatim and not header)
    form = f"sheet {tab!r}" if tab else f"cells separated by {SEPARATORS[separator]}"
    notes = [f"{form}, names in row {layout.start}" if header else f"{form}, no header"]
    if layout.titles:
        notes.append(f"Skipped the text above the table: {listing(layout.titles, 3)}.")
    return Sheet(frame, bool(header), separator, decimal, tuple(notes))


def _would_be_misread(cells: Row, decimal: str | None, separator: str) -> bool:
    """pandas respells true and false, and never takes a point for a thousands mark."""
    text = " ".join(cells).lower()
    could_be_thousands = (separator, decimal) in [(";", None), (",", ",")] and "." in text
    return could_be_thousands or "true" in text or "false" in text


def _read_cells(
    path: Path, encoding: str, layout: Layout, as_text: set[int], **options: object
) -> pd.DataFrame:
    quiet = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
    with quiet, path.open(encoding=encoding) as file:
        file.read(100_000)
        is_usual = file.newlines in ("\n", "\r\n")
        file.seek(0)
        # Given a path, pandas is faster, but it skips too many rows if they end in a bare CR.
        return pd.read_csv(
            path if is_usual else file,
            encoding=encoding,
            compression=None,
            sep=r"\s+" if layout.separator == " " else layout.separator,
            skiprows=layout.start,
            names=range(len(layout.sample)),
            dtype=dict.fromkeys(as_text, str),
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            **options,
        )


def _require_even_rows(
    path: Path, encoding: str, layout: Layout, suspects: Collection[int] = (), last_row: int = -1
) -> None:
    with path.open(encoding=encoding) as file:
        lines = file.readlines()
    numbers: Collection[int] = range(1, len(lines) + 1)
    if len(lines) == last_row:  # no cell spans lines, so the suspects can be split alone
        numbers, lines = suspects, [lines[number - 1] for number in suspects]
    width, separator = layout.width, layout.separator
    for number, row in zip(numbers, split(lines, separator), strict=False):
        if number > layout.start and any(row) and (len(row) < width or any(row[width:])):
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
