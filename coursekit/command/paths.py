"""The name that each handed-in file's path gives, and where the path has two readings."""

import re
import unicodedata
from collections import Counter

MOODLE = re.compile(r"(?:^|/)([^/]+?)_(\d+)_assignsubmission_")
CANVAS = re.compile(
    r"(?:^|/)(?:LATE_)?(\w+?)_(?i:late_)?([1-9]\d*|(?<=anon_)[^\W_]+)_([1-9]\d\d+)_"
)
# What Colab, Jupyter and Windows add when a student copies their own file.
OWN_COPY = re.compile(r"(?<![^/])(?:Copy.of.)+|(?:-Copy\d+| - Copy)+(?=\.\w+$)", re.IGNORECASE)

Lessons = dict[str, str]  # Which lesson each file is a copy of, by its contents.
Doubt = tuple[str, list[str]]  # A question with its remedy, and the files that raise it.
Reading = tuple[dict[str, str], list[Doubt]]  # Each file's student, and the doubts.


def words(text: str) -> tuple[str, ...]:
    """Runs of digits or of letters, whatever their case or Unicode form."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return tuple(re.findall(r"\d+|[^\s\d!-@\[-`{-~\u2010-\u2027]+", text))


def unaccented(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare)


def same(*names: str) -> str:
    """The option to paste. Words alone, since a file's name may hold what a shell would run."""
    return " ".join(["--same", *('"' + " ".join(words(name)) + '"' for name in names)])


def pieces(path: str, titles: list[str]) -> list[str]:
    """The path, cut at each slash and at the lesson's name."""
    titles = [title.replace("_", "[ _-]") for title in titles] + [r"lesson[ _-]?\d\d?(?!\d)"]
    path = re.sub(r"\.\w+$", "", OWN_COPY.sub("", unicodedata.normalize("NFKC", path)))
    cut = re.split(rf"(?i)/|(?<![a-z0-9])(?:{'|'.join(titles)})(?: ?\(\d\d?\))*", path)
    return [piece.strip(" _-") for piece in cut if words(piece)]


def unwrapped(lessons: Lessons) -> dict[str, str]:
    """Each path, less the folders that merely hold all the other folders."""
    paths = [file.split("/") for file in lessons]
    while len({path[0] for path in paths}) == 1 and any(len(path) > 2 for path in paths):
        paths = [path[1:] for path in paths]
    return {file: "/".join(path) for file, path in zip(lessons, paths, strict=True)}


def from_downloads(lessons: Lessons, by: str | None) -> Reading:
    """The files that Moodle or Canvas has named."""
    moodle = {file: f"{m[1]}_{m[2]}" for file in lessons if (m := MOODLE.search(file))}
    fits = {file: m for file in lessons if file not in moodle and (m := CANVAS.search(file))}
    canvas = {file: f"{m[1]}_{m[2]}" for file, m in fits.items()}
    if by == "canvas" or any("_late_" in m[0].lower() for m in fits.values()):
        return moodle | canvas, []
    # cs_101_20240001_... has the form too. But Canvas numbers each upload, and each person, anew.
    uploads = {file[: m.end()] + file[m.end() :].split("/")[0]: m[3] for file, m in fits.items()}
    people, numbers = len(set(canvas.values())), len({m[2] for m in fits.values()})
    repeats = len({(canvas[file], lessons[file]) for file in canvas}) < len(canvas)
    if len(set(uploads.values())) < len(uploads) or (people == 1 and repeats):
        return moodle, []
    if people == len(canvas) or (people == numbers > 1 and not repeats):
        return moodle | canvas, []
    return moodle, [("Are these from Canvas? If so, add --by canvas", list(canvas))]


def from_paths(lessons: Lessons, titles: list[str]) -> Reading:
    """A path's first piece is its head, and the rest its tail: ana/final, or monday/ana."""
    spellings: dict[tuple[str, ...], str] = {}
    cut = {
        file: [*{spellings.setdefault(words(p), p): None for p in pieces(path, titles)}]
        for file, path in sorted(unwrapped(lessons).items())
    }
    for piece in next(iter(cut.values()), []):  # What every path has tells nobody apart.
        if all(piece in each and len(each) > 1 for each in cut.values()):
            cut = {file: [p for p in each if p != piece] for file, each in cut.items()}
    split = {file: (each[0], "/".join(each[1:])) for file, each in cut.items() if each}
    owners, doubts = _head_or_tail(split, lessons)
    nameless = {file: OWN_COPY.sub("", file) for file in cut if file not in split}
    if nameless and (split or len(set(lessons.values())) > 1):
        doubts.append(("Whose are these? Their paths hold no name.", list(nameless)))
    return owners | nameless, doubts


def _head_or_tail(split: dict[str, tuple[str, str]], lessons: Lessons) -> Reading:
    """A head that holds one lesson several times may be a group; such a tail, a file's title."""
    copies = {(head, tail, lessons[file]) for file, (head, tail) in split.items() if tail}
    crowded = {h for (h, _), n in Counter((h, what) for h, _, what in copies).items() if n > 1}
    common = {t for (t, _), n in Counter((t, what) for _, t, what in copies).items() if n > 1}
    tails = {head: {t for h, t in split.values() if h == head} for head in dict(split.values())}
    if 2 * len(crowded) > len(tails) and not common and all(map(all, tails.values())):
        return {file: tail for file, (_, tail) in split.items()}, []
    owners, doubts = {file: head for file, (head, _) in split.items()}, []
    for head, own in tails.items():
        names = own - common - {""}
        # With no file in the head's name alone, a tail that recurs may be the student.
        recurs = "" not in own and any(names & tails[other] for other in tails if other != head)
        if head in crowded or len(names) > 1 or own & tails.keys() or recurs:
            files = [file for file in split if split[file][0] == head]
            owners |= {file: "/".join(filter(None, split[file])) for file in files}
            option = same(head, *sorted({owners[file] for file in files} - {head}))
            doubts.append((f"Is {head} one student, or several? If one, add {option}", files))
    return owners, doubts
