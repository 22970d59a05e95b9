"""Where the table is in a file's first lines: its separator, its header and its first row."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from statistics import mode

from helpers.tables.cells import GAPS, is_number, key, plain

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
Row = list[str]


def split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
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
        even = [row for row in rows if len(row) == width]
        cells = [cell for row in even for cell in row]
        neatness = len(even) / len(rows) - sum(map(_is_unsplit, cells)) / len(cells)
        return sum(key(cell) in known for cell in cells), width > 1, neatness

    return max(SEPARATORS, key=merit)


def _is_header(row: Row, below: list[Row], known: Collection[str]) -> bool:
    """Words above numbers speak for a header. Numbers, and cells that recur, speak against."""
    if any(key(cell) in known for cell in row):
        return True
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
    return for_header > against or not against


def find_table(rows: list[Row], separator: str, known: Collection[str]) -> tuple[int, bool]:
    """The position of the table's first row, below any title, and whether it is a header."""
    used = [row for row in rows if any(row)]
    width = mode(map(len, reversed(used)))
    usual = mode(sum(map(bool, row)) for row in reversed(used))
    full = [
        position
        for position, row in enumerate(rows)
        if sum(map(bool, row)) > usual / 2 and (len(row) == width or sum(map(bool, row)) == usual)
    ]
    headers = []
    for position in full[:5]:
        below = [rows[other] for other in full if other > position]
        if not filled(rows[position]) or not _is_header(rows[position], below, known):
            break
        headers.append(position)
        if any(key(cell) in known for cell in rows[position]):
            return position, True
        if len(below) < 3:  # too few rows remain to tell a second line of words from data
            break
    if headers:
        return max(reversed(headers), key=lambda position: len(filled(rows[position]))), True
    # With no header to mark the start, a faulty first row must not pass for a title.
    for position, row in enumerate(rows[: full[0]]):
        cells = filled(row)
        if sum(map(is_number, cells)) > len(cells) / 2 or (any(row) and not cells):
            return position, False
        if len(row) > 1 and separator != " " and (len(cells) > 1 or _recurs(row, used)):
            return position, False
    return full[0], False


def _recurs(row: Row, rows: list[Row]) -> bool:
    cells = filled(row)
    return bool(cells) and sum(cells[0] in other for other in rows) > 1
