"""From a path or a DataFrame to a sheet."""

import csv
import os
import zipfile
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError

from coursekit.tables.sheet import Sheet
from coursekit.tables.text import read_text
from coursekit.tables.workbook import read_workbook
from helpers.validation import require

MAX_BYTES = 1_000_000_000
PathLike = str | os.PathLike[str]
_UNREADABLE = UnicodeError, csv.Error, pd.errors.ParserError, CalamineError, zipfile.BadZipFile


def as_path(path: object) -> Path:
    require(isinstance(path, str | os.PathLike), f"Give a file's path, not {type(path).__name__}.")
    return Path(os.path.expanduser(str(path).strip().strip('"'))).resolve()


def read_sheet(
    source: object,
    known: set[str],
    tab: str | int | None = None,
    mark: str | None = None,
    verbatim: bool = False,
) -> Sheet:
    """`known` holds keys of names to expect in the header. `verbatim` converts no text."""
    if isinstance(source, pd.DataFrame):
        require(source.size, "The DataFrame is empty. Give at least one row.")
        return Sheet(source.copy()).with_marks()
    require(isinstance(source, str | os.PathLike), "Give the table as a path or a DataFrame.")
    path = as_path(source)
    require(path.is_file(), f"There is no file at {path}. Check the folder and the spelling.")
    _require_size(path.stat().st_size)
    try:
        content = path.read_bytes()
        if content.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(path) as archive:
                _require_size(sum(part.file_size for part in archive.infolist()))
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # .xlsx and .ods; .xls
            return read_workbook(content, known, tab, verbatim)
        require(tab is None, f"{path.name} is a text file, so it has no sheets. Set sheet=None.")
        return read_text(content, known, verbatim, mark)
    except OSError as error:
        raise ValueError(f"Cannot open {path} ({error}). Close it in other programs.") from None
    except _UNREADABLE as error:
        remedy = 'Save the table as .xlsx or as "CSV UTF-8".'
        if isinstance(error, CalamineError) and "limit" in str(error):
            remedy = "Delete any stray cell far from the table: Ctrl+End goes to the last one."
        raise ValueError(f"Cannot read {path.name} ({error}). {remedy}") from None


def _require_size(size: int) -> None:
    require(
        size <= MAX_BYTES,
        f"The file holds {size / 1e6:,.0f} MB and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
        "Save a sample of its rows, or only the columns that you need.",
    )
