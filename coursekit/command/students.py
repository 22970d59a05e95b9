"""Whose each file is. Where that has two readings, a doubt says so, and how to settle it."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations

from coursekit.command import paths
from coursekit.command.paths import OWN_COPY, Doubt, same, unaccented, words
from coursekit.command.roster import Roster
from coursekit.command.saved import Notebook

# By difflib's measure, Muller and Mueller have 0.92, Maria and Mario 0.8, and Rob and Robert 0.67.
# Less will do for names with no lesson in common, as when one student's work is split in two.
NEAR, NEAR_IF_APART = 0.85, 0.6

Files = dict[str, list[str]]  # By student.
Work = dict[str, Notebook]  # By file.


def _splits(files_of: Files, work: Work, ids: set[str]) -> Iterator[Doubt]:
    """Names that one student might have gone by. No student chose the names in `ids`."""
    taken = {name: {work[file].lesson for file in files} for name, files in files_of.items()}
    said = {name: [word.lstrip("0") or "0" for word in words(unaccented(name))] for name in taken}
    stem = {name: tuple(word for word in said[name] if not word.isdigit()) for name in taken}
    stems, uses = Counter(stem.values()), Counter(w for name in said for w in {*said[name]})
    telling = {word for word in uses if uses[word] <= max(3, len(said) / 2)}  # Unlike hw or 2027.
    # Numbers tell students apart only where a class is numbered: learner01, learner02, ...
    numbered = {(), *(each for each in stems if stems[each] > 2 * (len(stems) - 1))}
    for a, b in combinations(taken, 2):
        apart, files = taken[a].isdisjoint(taken[b]), [files_of[a][0], files_of[b][0]]
        is_near = {*said[a]} <= {*said[b]} or {*said[b]} <= {*said[a]}
        if {a, b} <= ids:  # Moodle numbers a student anew in each download.
            two_downloads = files[0].split(a)[0] != files[1].split(b)[0]
            is_near = said[a][:-1] == said[b][:-1] and (apart or two_downloads)
        elif not is_near and (stem[a] != stem[b] or stem[a] not in numbered):
            only_a = "".join(word for word in stem[a] if word not in stem[b])
            only_b = "".join(word for word in stem[b] if word not in stem[a])
            cutoff = (0 if telling & {*said[a]} & {*said[b]} else NEAR_IF_APART) if apart else NEAR
            is_near = bool(get_close_matches(only_a, [only_b], cutoff=cutoff))
        if is_near:
            yield f"One student, or two? If one, add {same(a, b)}", files


def _off_the_list(files_of: Files, roster: Roster) -> Iterator[Doubt]:
    for name, files in files_of.items():
        if name not in roster.students:
            option = same(roster.fit(files[0])[0] or "name on the list", name)
            yield f"Is {name} on the list? If so, add {option}. If not, add them to it.", files
        elif name in roster.may_be_headings and not files:
            yield f"Is {name} a student? If so, put a line 'Name' above. If not, delete it.", []


def _merges(files_of: Files, work: Work, ids: set[str]) -> Iterator[Doubt]:
    for name, files in files_of.items():
        # The only folder, if it holds a second download such as 03_cost (1), may be the class's.
        is_personal = len(files_of) > 1 or not any(").ipynb" in file for file in files)
        has_folder = is_personal and all(f"/{name}/" in f"/{file}" for file in files)
        copies = {OWN_COPY.sub("", file): work[file] for file in files}.values()
        rivals = (a.lesson == b.lesson and a.digest != b.digest for a, b in combinations(copies, 2))
        if name not in ids and not has_folder and any(rivals):
            yield f"Is {name} one student, or several? Copies of one lesson differ:", files


def sort_out(
    work: Work, titles: list[str], roster: Roster | None, given: Namespace
) -> tuple[Files, list[Doubt]]:
    lessons = {file: notebook.lesson for file, notebook in work.items()}
    downloaded, doubts = paths.from_downloads(lessons, given.by)
    by_path, more = paths.from_paths({f: lessons[f] for f in work if f not in downloaded}, titles)
    owners = by_path | downloaded | (roster.owners([*work]) if roster else {})
    if given.by in ("file", "folder"):
        folders = {file: path.split("/")[0] for file, path in paths.unwrapped(lessons).items()}
        owners = folders if given.by == "folder" else {file: file for file in work}
    listed = roster.students if roster else set()
    now = {name: name for name in [*owners.values(), *listed]}
    for names in given.same or []:
        kept, *gone = ([now[n] for n in now if words(n) == words(each)] for each in names)
        if not (gone and all(gone)):
            raise ValueError(f"--same needs two or more names as they were shown, not {names}.")
        now |= {n: (kept or names)[0] for n in now if any(now[n] in each for each in gone)}
    more = [d for d in more if all(now[owners[file]] == owners[file] for file in d[1])]
    owners = {file: now[name] for file, name in owners.items()}
    files_of = {n: [f for f in work if owners[f] == n] for n in sorted({*owners.values(), *listed})}
    if roster:
        return files_of, list(_off_the_list(files_of, roster))
    ids = {*downloaded.values(), *(name for name in files_of if name.endswith(".ipynb"))}
    doubts += [*more, *_splits(files_of, work, ids), *_merges(files_of, work, ids)]
    return files_of, [] if given.by else doubts
