"""The class report: who has passed what, and which mistakes are common."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from coursekit.command import spreadsheet
from coursekit.command.hand_ins import HandIns
from coursekit.command.roster import Roster
from coursekit.command.saved import NO_RESULT, STUCK, Finding, Notebook, best_states, read_notebook
from coursekit.command.students import sort_out
from coursekit.record import PASSING, VERDICTS

GROUPS = {
    "passed": PASSING,
    "not yet": VERDICTS[1:3],
    "error": [STUCK],
    "no result": [NO_RESULT],
    "not attempted": VERDICTS[:1],
}
WAYS_OUT = """Add the options that apply. Then --by name takes each other name for one student.
Or rename the files, give a class list with --roster FILE, or add --by folder or --by file."""


def _say(lines: list[str]) -> None:
    print("\n".join(map(spreadsheet.printable, lines)).rstrip(), flush=True)


def _find_lessons(hand_ins: HandIns, taught: dict[str, Notebook]) -> None:
    """Which lesson each file is. An exercise of that lesson whose check is gone has no result."""
    for file, notebook in hand_ins.notebooks.items():
        present = {each.exercise for each in notebook.findings}
        shared, title = max((len(each.cells & notebook.cells), t) for t, each in taught.items())
        expected = {each.exercise for each in taught[title].findings} if shared else set()
        notebook.findings += [Finding(name, NO_RESULT) for name in expected - present]
        notebook.lesson = title if shared else str(sorted(present))
        if not notebook.findings:
            hand_ins.skipped[file] = "it holds no check results"


def _mistakes(findings: list[Finding]) -> list[tuple[str, str]]:
    return sorted({(each.exercise, what) for each in findings for what in each.mistakes})


def summary(students: dict[str, list[Finding]], exercises: list[str]) -> Iterator[str]:
    states = {name: best_states(findings) for name, findings in students.items()}
    yield f"Students: {len(students)}"
    for name in filter(students.get, students):
        yield from ("", name)
        errors = {f"{f.exercise} ({f.error})": None for f in students[name] if f.state == STUCK}
        if errors:
            yield f"  {STUCK}: {', '.join(errors)}"
        for group, members in GROUPS.items():
            found = [each for each in exercises if states[name].get(each) in members]
            if found and group != "error":
                yield f"  {group}: {len(found) if group == 'not attempted' else ', '.join(found)}"
    titles = [*GROUPS, "not handed in"]
    yield from ("", f"{'Exercise':<22}" + "  ".join(titles))
    for exercise in exercises:
        given = [each.get(exercise) for each in states.values()]
        counts = [*(sum(map(given.count, each)) for each in GROUPS.values()), given.count(None)]
        cells = (f"{count:>{len(title)}}" for count, title in zip(counts, titles, strict=True))
        yield f"{exercise:<22}" + "  ".join(cells)
    mistakes = Counter(each for findings in students.values() for each in _mistakes(findings))
    yield from ("", "Commonest mistakes" if mistakes else "No named mistakes.")
    for (exercise, mistake), count in mistakes.most_common(10):
        yield f"  {count} of {len(students)} {mistake} ({exercise})"


def run(given: Namespace, course: list[Path]) -> None:
    source, csv = given.folder.expanduser(), given.csv
    if csv:
        spreadsheet.require_nothing_lost(csv)
    taught = {lesson.stem: read_notebook(lesson.read_bytes()) for lesson in course}
    roster = Roster(given.roster, list(taught)) if given.roster else None
    hand_ins = HandIns(source)
    _find_lessons(hand_ins, taught)
    work = {file: notebook for file, notebook in hand_ins.notebooks.items() if notebook.findings}
    notes = [f"Skipped {file}: {why}." for file, why in hand_ins.skipped.items()]
    if roster:
        notes += [f"Not taken for a student on the class list: {row}" for row in roster.left_out]
    for file in work:
        if errors := work[file].other_errors:
            notes.append(f"{file} has an error outside its exercises: {', '.join(errors)}.")
    if not work:
        _say(notes)
        raise ValueError(f"No notebook in {source} holds check results.")
    files_of, doubts = sort_out(work, list(taught), roster, given)
    if doubts:
        _say([line for ask, files in doubts for line in (ask, *(f"  {file}" for file in files))])
        _say(["", *([] if roster else WAYS_OUT.splitlines())])
        raise ValueError("No report yet: it is not clear who handed in the files above.")
    students = {n: [f for file in files_of[n] for f in work[file].findings] for n in files_of}
    tried = {roster.fit(file)[0] for file in hand_ins.skipped} if roster else set()
    for name, files in files_of.items():
        counts = Counter(work[file].lesson for file in files)
        if twice := [file for file in files if counts[work[file].lesson] > 1]:
            notes.append(f"Counted as one student, with one lesson twice: {' and '.join(twice)}.")
        if not files:
            what = "only skipped files" if name in tried else "nothing"
            notes.append(f"Handed in {what}: {name}")
    seen = {each.exercise for findings in students.values() for each in findings}
    in_order = [each.exercise for lesson in taught.values() for each in lesson.findings]
    exercises = [each for each in dict.fromkeys(in_order + sorted(seen)) if each in seen]
    if csv:
        rows = [["student", *exercises, "mistakes", "files"]]
        for name, findings in students.items():
            states = best_states(findings)
            made = "; ".join(f"{exercise}: {what}" for exercise, what in _mistakes(findings))
            verdicts = (states.get(exercise, "") for exercise in exercises)
            rows.append([name, *verdicts, made, "; ".join(files_of[name])])
        spreadsheet.write(csv, rows)
    _say([*summary(students, exercises), "", *notes])
