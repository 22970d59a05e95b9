"""Where the table is in a file: its separator, its header and its first row."""

import csv
import re
from collections.abc import Iterable, Iterator
from statistics import mode

from coursekit.tables.cells import GAPS, is_number, key, plain, proven_marks
from helpers.validation import require

SAMPLE_LINES = 100
MAX_COLUMNS = 2_000
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
Row = list[str]
_SPLITTABLE = re.compile(r"[\t;,|]|^[-\d.]+ [-\d. ]+$")
_YEAR = re.compile(r"(19|20)\d\d")


def parse_lines(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines)
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        yield [cell.strip() for cell in row]


def filled(row: Iterable[str]) -> Row:
    return [plain(cell) for cell in row if cell not in GAPS]


def column_of(rows: list[Row], position: int) -> Row:
    return filled(row[position] for row in rows if position < len(row))


def holds_names(row: Iterable[object], known: set[str]) -> bool:
    return bool(known) and known <= set(map(key, row))


def marks_shown(columns: Iterable[list[str]]) -> dict[str, float]:
    """Each decimal mark that a column of numbers proves, with the top share of cells that do."""
    shown: dict[str, float] = {}
    for cells in columns:
        if sum(map(is_number, cells)) > 0.8 * len(cells):
            for mark, count in proven_marks(cells).most_common(1):
                shown[mark] = max(shown.get(mark, 0), count / len(cells))
    return shown


def _is_unsplit(cell: str) -> bool:
    return bool(_SPLITTABLE.search(cell)) and not is_number(cell)


def find_separator(lines: list[str], known: set[str]) -> str:
    """The one that shows the known column names, then gives even rows of cleanly split cells."""

    def merit(separator: str, runs: list[list[str]]) -> tuple[bool, bool, float]:
        rows = [row for run in runs for row in parse_lines(run, separator) if row]
        width = mode(map(len, reversed(rows)))
        cells = [cell for row in rows if len(row) == width for cell in row]
        lower = rows[len(rows) // 3 :]  # a title must not sway the choice
        evenness = sum(len(row) == width for row in lower) / len(lower)
        neatness = evenness - sum(map(_is_unsplit, cells)) / len(cells)
        return holds_names(cells[: 10 * width], known), width > 1, neatness

    # An open quote may be a stray one, so then each line is also tried on its own.
    ways = [[lines]]
    if any(line.count('"') % 2 for line in lines):
        ways.append([[line] for line in lines])
    return max(SEPARATORS, key=lambda separator: max(merit(separator, runs) for runs in ways))


def _is_header(row: Row, below: list[Row], is_first: bool, is_wary: bool) -> bool:
    """Words that stand out from their columns speak for a header. Numbers speak against."""
    above_numbers = above_categories = recurring = numbers = 0
    shift = not row[0]  # a saved pandas index has no name
    for position, cell in enumerate(row):
        column = list(map(key, column_of(below, position)))
        if cell in GAPS:
            continue
        if is_number(cell):
            is_year = _YEAR.fullmatch(cell) and all(
                len(other) != 4 or not other.isdigit() for other in column
            )
            is_position = cell == str(position - shift) and len(below) >= 10 and len(row) > 2
            numbers += key(cell) in column or not (below and is_year or is_position)
        elif key(cell) in column:
            recurring += 1
        elif sum(map(is_number, column)) > len(column) / 2:
            above_numbers += 1
        else:
            above_categories += 0 < len(set(column)) <= max(2, len(column) / 2)
    against = numbers + recurring
    if not is_first:  # a second line of words needs firm evidence, or a sample could pass for it
        return above_numbers > 0 and not against and len(below) > 2
    # A name can recur in its column, as spam does. A sample seldom holds a word of its own.
    stands_out = not numbers and recurring <= 3 * (above_numbers + above_categories) * (not is_wary)
    return bool(filled(row)) and (above_numbers > against or stands_out)


def _find_top(rows: list[Row], separator: str, known: set[str]) -> tuple[int, bool]:
    """The position of the table's first row, below any title, and whether it is a header."""
    used = [row for row in rows if any(row)]
    counts = [sum(map(bool, row)) for row in rows]
    width, usual = mode(map(len, reversed(used))), mode(filter(None, reversed(counts)))
    full = [
        position
        for position, count in enumerate(counts)
        if count == usual or (count > usual / 2 and len(rows[position]) == width)
    ]
    for position in full[:5]:
        if holds_names(rows[position], known):
            return position, True
    headers: list[int] = []
    for position in full[:5]:
        below = [rows[other] for other in full if other > position]
        below = [row for row in below if row != rows[position]]  # joined files repeat the header
        if not _is_header(rows[position], below, is_first=not headers, is_wary=bool(known)):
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


def split_top(rows: list[Row], separator: str, known: set[str]) -> tuple[list[Row], Row, list[Row]]:
    """The first rows as titles, a header (empty if there is none) and samples."""
    require(max(map(len, rows)) <= MAX_COLUMNS, f"Save at most {MAX_COLUMNS:,} columns.")
    numbering = [row[0] for row in rows[1:4] if len(row) == len(rows[0]) + 1 > 2]
    if numbering == ["1", "2", "3"]:  # R gives its column of row numbers no heading
        rows = [["", *rows[0]], *rows[1:]]
    top, has_header = _find_top(rows, separator, known)
    body = [row for row in rows[top + has_header :] if any(row)]
    require(body, "The file has a header and no rows. Add one row for each sample.")
    return rows[:top], rows[top] if has_header else [], body
