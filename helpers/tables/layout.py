"""Where the table is in a file's first lines: its separator, its header and its first row."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from statistics import mode

from helpers.tables.cells import GAPS, is_number, key, plain
from helpers.validation import require

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
MAX_COLUMNS = 2_000
Row = list[str]


@dataclass(frozen=True)
class Layout:
    separator: str
    titles: list[str]
    header: Row  # empty if there is none
    start: int  # the number of rows above the first sample
    width: int
    sample: list[Row]  # the first filled cells of each column


def find_layout(rows: list[Row], separator: str, known: Collection[str]) -> Layout:
    require(
        max(map(len, rows)) <= MAX_COLUMNS,
        f"The file has over {MAX_COLUMNS:,} columns. Save only those that you need.",
    )
    top, has_header = _find_top(rows, separator, known)
    header, start = (rows[top], top + 1) if has_header else ([], top)
    body = [row for row in rows[start:] if any(row)]
    require(body, "The file has a header and no rows. Add one row for each sample.")
    width = len(header) or mode(map(len, reversed(body)))
    positions = range(max(map(len, rows[top:])))
    sample = [filled(row[n] for row in body if n < len(row)) for n in positions]
    titles = [" ".join(filled(row)) for row in rows[:top] if filled(row)]
    return Layout(separator, titles, header, start, width, sample)


def split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip().removeprefix("# ") for line in lines)
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        yield [cell.strip() for cell in row]


def filled(row: Iterable[str]) -> Row:
    return [plain(cell) for cell in row if cell not in GAPS]


def _is_unsplit(cell: str) -> bool:
    return bool(re.search(r"[\t;,|]|^[-\d.]+ [-\d. ]+$", cell)) and not is_number(cell)


def find_separator(lines: list[str], known: Collection[str]) -> str:
    """The one that shows the known column names, then gives even rows of cleanly split cells."""

    def merit(separator: str) -> tuple[int, bool, float]:
        rows = [row for row in split(lines, separator) if row]
        width = mode(map(len, reversed(rows)))
        cells = [cell for row in rows if len(row) == width for cell in row]
        lower = rows[len(rows) // 3 :]  # a title must not sway the choice
        evenness = sum(len(row) == width for row in lower) / len(lower)
        neatness = evenness - sum(map(_is_unsplit, cells)) / len(cells)
        return sum(key(cell) in known for cell in cells), width > 1, neatness

    return max(SEPARATORS, key=merit)


def _header_votes(row: Row, below: list[Row]) -> tuple[int, int]:
    """Words above numbers speak for a header. Numbers, and cells that recur, speak against."""
    for_header = against = 0
    shift = not row[0]  # a saved pandas index has no name
    for position, cell in enumerate(row):
        column = filled(other[position] for other in below if position < len(other))
        if cell in GAPS:
            continue
        if key(cell) in map(key, column):
            against += 1
        elif is_number(plain(cell)):
            could_be_name = re.fullmatch(rf"(19|20)\d\d|{position - shift}", cell)
            against += not (could_be_name and len(below) >= 10 and len(row) > 2)
        else:
            for_header += sum(map(is_number, column)) > len(column) / 2
    return for_header, against


def _find_top(rows: list[Row], separator: str, known: Collection[str]) -> tuple[int, bool]:
    """The position of the table's first row, below any title, and whether it is a header."""
    used = [row for row in rows if any(row)]
    width = mode(map(len, reversed(used)))
    usual = mode(sum(map(bool, row)) for row in reversed(used))
    full = [
        position
        for position, row in enumerate(rows)
        if sum(map(bool, row)) > usual / 2 and (len(row) == width or sum(map(bool, row)) == usual)
    ]
    for position in full[:5]:
        if any(key(cell) in known for cell in rows[position]):
            return position, True
    headers: list[int] = []
    for position in full[:5]:
        below = [rows[other] for other in full if other > position]
        pro, contra = _header_votes(rows[position], below)
        # A second line of words needs firm evidence, or a sample could pass for the header.
        is_firm = pro and not contra and len(below) > 2
        is_header = is_firm if headers else (pro > contra or not contra)
        if not (is_header and filled(rows[position])):
            break
        headers.append(position)
    if headers:
        return max(reversed(headers), key=lambda position: len(filled(rows[position]))), True
    # With no header to mark the start, a faulty first row must not pass for a title.
    for position, row in enumerate(rows[: full[0]]):
        cells = filled(row)
        if sum(map(is_number, cells)) > len(cells) / 2 or (any(row) and not cells):
            return position, False
        recurs = cells and sum(cells[0] in other for other in used) > 1
        if len(row) > 1 and separator != " " and (len(cells) > 1 or recurs):
            return position, False
    return full[0], False
