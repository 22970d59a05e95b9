"""From a text file's bytes to a sheet."""

import csv
import io
import re
import warnings
from collections.abc import Collection
from functools import partial
from itertools import islice
from statistics import mode

import chardet
import pandas as pd
from pandas.api.types import infer_dtype

from coursekit.tables import layout
from coursekit.tables.cells import GAPS, is_number
from coursekit.tables.layout import SAMPLE_LINES, SEPARATORS, parse_lines
from coursekit.tables.sheet import Sheet
from coursekit.tables.wording import listing
from helpers.validation import require

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5", "euc-kr", "cp932"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254"]
COMMONER: dict[str | None, int] = {"Windows-1252": 2, "GB18030": 2}  # these win a close call
_CONVERTED = re.compile(r"(?i)true|false|[-+]?(inf(inity)?|nan)")


def _encoding(content: bytes) -> str | None:
    """chardet gets only the cells outside ASCII, since the others drown them out."""
    file = io.BytesIO(content)
    blocks = iter(lambda: file.read(20_000) + file.readline(), b"")
    sample = b"".join(islice((block for block in blocks if _is_telling(block)), 3))
    cells = filter(_is_telling, re.split(rb"[\r\n,;\t]", sample))
    words = b" ".join(dict.fromkeys(cells))
    guesses = chardet.detect_all(words, ignore_threshold=True, include_encodings=ENCODINGS)
    return max(guesses, key=lambda g: g["confidence"] * COMMONER.get(g["encoding"], 1))["encoding"]


def _is_telling(text: bytes) -> bool:
    return not text.isascii() or b"\0" in text


def read_text(content: bytes, known: set[str], verbatim: bool, mark: str | None) -> Sheet:
    """pandas converts the columns of plain numbers. The rest stay text, for Column to judge."""
    if not (encoding := _encoding(content)):
        raise UnicodeError("it is no workbook, and holds bytes that text does not, such as NUL")
    if encoding != "utf-8":
        content = content.decode(encoding).encode()
    if re.search(rb"\r[^\n]", content[:100_000]):  # pandas miscounts rows that end in a bare CR
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = [line.decode() for line in islice(io.BytesIO(content), SAMPLE_LINES)]
    require(re.search(r"\w", "".join(lines)), "The file is empty. Save the table in it first.")
    separator = layout.find_separator(lines, known)
    _require_closed_quotes(lines, separator)
    titles, header, body = layout.split_top(list(parse_lines(lines, separator)), separator, known)
    start, width = len(titles) + bool(header), len(header) or mode(map(len, reversed(body)))
    columns = [layout.column_of(body, n) for n in range(max(width, *map(len, body)))]
    marks = layout.marks_shown(columns)
    # Unless the file proves one decimal mark, or can have no other, pandas is given none.
    decimals = [mark] if mark else list(marks) or ["."] * (separator != ";")

    texts = [n for n, cells in enumerate(columns) if not any(map(is_number, cells))]
    # pandas is much quicker if it finds text by itself, but it converts some words.
    evident = [n for n in texts if not all(map(_CONVERTED.fullmatch, columns[n]))]

    def parse(as_text: list[int], evident: Collection[int] = ()) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if separator == " " else separator,
                decimal=decimals[0] if len(decimals) == 1 else "\a",
                skiprows=start,
                names=range(len(columns)),
                dtype={n: str for n in as_text if n not in evident},
                na_values={n: [""] if n in as_text else GAPS for n in range(len(columns))},
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
            )

    try:
        frame = parse([*range(len(columns))] if verbatim else texts, evident)
    except pd.errors.ParserError:
        _require_whole_rows(content, separator, start, width)
        raise
    # A word far down leaves its column half converted, and a gap makes long ids lose digits.
    floats = [n for n in frame if frame[n].dtype.kind == "f"]
    long = [n for n in floats if any(cell.isdigit() and len(cell) > 15 for cell in columns[n])]
    if long or any(infer_dtype(frame[n]).startswith("mixed") for n in frame):
        frame = parse([*long, *frame.select_dtypes(exclude="number")])
    frame.index += start + 1
    frame = _whole_rows(frame, content, separator, start, width)
    form = f"cells separated by {SEPARATORS[separator]}"
    sheet = Sheet.below(titles, header, frame, form, trim=bool(header) or not verbatim)
    sheet.separator, sheet.marks = separator, marks
    if not encoding.lower().startswith("utf"):
        sheet.notes.append(
            f'Guessed the encoding {encoding}. If words look wrong, save as "CSV UTF-8".'
        )
    return sheet


def _whole_rows(
    frame: pd.DataFrame, content: bytes, separator: str, start: int, width: int
) -> pd.DataFrame:
    """In silence, pandas pads a short row, and lets a stray quote swallow the rows after it."""
    frame, beyond = frame.iloc[:, :width], frame.iloc[:, width:]
    suspects = frame.index[frame.iloc[:, -1].isna() | beyond.notna().any(axis=1)]
    if b'"' in content and content.count(b"\n", 0, -1) + 1 != frame.index[-1]:
        _require_whole_rows(content, separator, start, width)
    elif len(suspects):
        # Where no row is too long and nothing is quoted, a count of separators shows a short one.
        can_count = b'"' not in content and separator != " " and beyond.empty
        above = b"".join(islice(io.BytesIO(content), start))
        separators = content.count(separator.encode(), len(above))
        if not can_count or separators != len(frame) * (width - 1):
            _require_whole_rows(content, separator, start, width, suspects)
    if not len(blank := suspects[frame.loc[suspects].isna().all(axis=1)]):
        return frame
    # In a table of one column, a blank row between others is a gap.
    return frame.drop(blank) if width > 1 else frame.loc[: frame.last_valid_index()]


def _require_whole_rows(
    content: bytes, separator: str, start: int, width: int, suspects: Collection[int] = ()
) -> None:
    """Check the rows with these numbers, or else all of them."""
    everything = content.splitlines(keepends=True)
    numbers = suspects if len(suspects) else range(1, len(everything) + 1)
    lines = [everything[number - 1].decode() for number in numbers]
    _require_closed_quotes(lines, separator)
    for number, row in zip(numbers, parse_lines(lines, separator), strict=False):
        if number > start and any(row) and (len(row) < width or any(row[width:])):
            raise ValueError(
                f"Row {number} has {len(row)} cells but the table has {width} columns: "
                f"{listing((cell[:30] for cell in row), 6)}. Fix or delete that row. Mark a gap "
                f"with ?, and put a pair of quotes round a cell that holds {SEPARATORS[separator]}."
            )


def _require_closed_quotes(lines: list[str], separator: str) -> None:
    """A quoted cell may span lines, but not lines that look like rows of their own."""
    csv.field_size_limit(2**31 - 1)  # a stray quote makes one cell of all that follows
    split = partial(str.split, sep=None if separator == " " else separator)
    width = mode([len(split(line)) for line in lines[:SAMPLE_LINES] if line.strip()] or [0])
    reader, end = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for number, _ in enumerate(reader, start=1):
        start, end = end, reader.line_num
        if end - start > 1 and width > 1:
            rows = [split(line) for line in lines[start:end] if line.strip()]
            is_even = min(map(len, rows)) >= width == mode(map(len, reversed(rows)))
            require(
                not is_even or any(map(is_number, rows[0])) != any(map(is_number, rows[-1])),
                f'Row {number} opens a quote (") that seems to swallow the rows after it. Delete '
                "each quote that stands alone. If a cell really spans lines, save as .xlsx.",
            )
