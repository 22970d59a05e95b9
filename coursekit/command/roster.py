"""The class list, and which of its students a file names."""

import csv
import io
import re
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from coursekit.command.paths import CANVAS, MOODLE, pieces, unaccented, words

NAME_WORDS = {"name", "names", "student", "students", "surname", "firstname", "lastname"}
ID_WORDS = {"id", "number", "email", "mail", "login", "username"}
FILLERS = {"first", "last", "full", "given", "family", "e", "address", "user", "sis"}
# A spreadsheet's last rows, and the first of Canvas's gradebook.
TOTALS = {"total", "totals", "subtotal", "sum", "count", "average", "mean", "median", "students"}
TOTALS |= {"grand", "class", "overall", "number", "of", "points", "possible"}


def _is_heading(cell: str) -> bool:
    said = set(words(cell)) - FILLERS
    return bool(said) and said <= NAME_WORDS | ID_WORDS


def _students(path: Path) -> list[tuple[str, list[str]]]:
    """Each row's name, and whatever else it gives to know that student by."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.count))
        rows = [[" ".join(cell.split()) for cell in row] for row in reader]
    except (UnicodeError, csv.Error):
        raise ValueError(f"Cannot read {path}. Save the class list as CSV UTF-8.") from None
    # A spreadsheet may write the id 123 as 123.0.
    rows = [[re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in row] for row in rows]
    rows = [row for row in rows if words("".join(row))]
    top = next((k for k, row in enumerate(rows[:10]) if any(map(_is_heading, row))), None)
    if top is None:
        return [(" ".join(filter(None, row)), row) for row in rows]
    used = [k for k, cell in enumerate(rows[top]) if _is_heading(cell)]
    naming = [k for k in used if not ID_WORDS.intersection(words(rows[top][k]))] or used[:1]
    naming.sort(key=lambda k: bool(re.search("last|sur|family", rows[top][k].lower())))
    found = []
    for row in rows[top + 1 :]:
        if len(rows[top]) == 1:  # In a plain list, a comma is part of the name.
            row = [", ".join(filter(None, row))]
        name = " ".join(row[k] for k in naming if k < len(row) and row[k])
        others = [cell for k, cell in enumerate(row) if cell and k in used and k not in naming]
        if words(name + "".join(others)):
            found.append((name or others[0], others))
    return found


def _key(said: tuple[str, ...]) -> str:
    """Students type their names with and without spaces and accents."""
    return unaccented("".join(said))


class Roster:
    def __init__(self, path: Path, titles: list[str]) -> None:
        self.titles, rows = titles, _students(path)
        letters = {name: {word for word in words(name) if word.isalpha()} for name, _ in rows}
        self.left_out = [name for name, said in letters.items() if said and said <= TOTALS]
        # A first row of words alone, below no headings that we know, may be foreign headings.
        first = [n for n, cells in rows[:1] if cells[1:] and words(n) == words(" ".join(cells))]
        self.may_be_headings = [name for name in first if not re.search(r"\d", name)]
        if rows[2:] and all(re.search(r"\d", name) for name, _ in rows[1:]):
            self.left_out += self.may_be_headings
        rows = [row for row in rows if row[0] not in self.left_out]
        self.students: set[str] = set()
        self.known_as: dict[str, set[str]] = defaultdict(set)
        for name, others in rows:
            has_namesake = any(each == name and rest != others for each, rest in rows)
            student = f"{name} ({', '.join(others)})" if has_namesake else name
            self.students.add(student)
            # A short number is as likely to be a week's or a group's.
            for text in [name, *(each for each in others if len(each) > 2 or each.isalpha())]:
                said = words(text.split("@")[0])
                for turn in range(1 if any(map(str.isdigit, said)) else len(said)):
                    self.known_as[_key(said[turn:] + said[:turn])].add(student)  # Surname first.
        if not self.students:
            raise ValueError(f"{path} names no students. Write one on each line.")

    def fit(self, file: str) -> tuple[str, set[str]]:
        """The one student whom a path names, if any, and words that may make it a longer name."""
        given = MOODLE.search(file) or CANVAS.search(file)
        if given and (name := _key(words(given[1]))) in self.known_as:
            return self._only({name}) or self._only({name, given[2]}), set()
        keys, beside = set(), set()
        for said in [] if MOODLE.search(file) else map(words, pieces(file, self.titles)):
            spans = combinations(range(len(said) + 1), 2)
            hits = [set(range(a, b)) for a, b in spans if _key(said[a:b]) in self.known_as]
            keys |= {_key(said[min(h) : max(h) + 1]) for h in hits if not any(h < o for o in hits)}
            beside |= {w for k, w in enumerate(said) if hits and not any(k in h for h in hits)}
        beside = {word for word in beside - {*words(" ".join(self.titles))} if not word.isdigit()}
        return self._only(keys), set() if re.search(r"\d", "".join(keys)) else beside

    def _only(self, keys: set[str]) -> str:
        hits = [self.known_as[key] for key in keys if key in self.known_as]
        fits = set.intersection(*hits) if hits else set()
        return fits.pop() if len(fits) == 1 else ""

    def owners(self, files: list[str]) -> dict[str, str]:
        """The student of each file that leaves no doubt."""
        fits = {file: fit for file in files if (fit := self.fit(file))[0]}
        # A word beside several students' names, as hw3 may be, is part of none.
        users = Counter(w for w, _ in {(w, who) for who, beside in fits.values() for w in beside})
        sure = {f: who for f, (who, beside) in fits.items() if all(users[w] > 1 for w in beside)}
        # Two numbers in one download are two people, even if the list has their name once.
        given = {f: m for f in sure if (m := MOODLE.search(f) or CANVAS.search(f))}
        places = {f: (sure[f], f[: m.start()], m[1], m[2]) for f, m in given.items()}
        people = Counter(place[:3] for place in {*places.values()})
        return {f: who for f, who in sure.items() if f not in places or people[places[f][:3]] == 1}
