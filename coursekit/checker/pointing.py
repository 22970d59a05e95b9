"""Putting a mend into words, in terms of the lines that the learner wrote."""

import ast
import re
from os.path import commonprefix
from typing import Any

from coursekit.checker.catalogue import Exercise
from coursekit.checker.edits import MOVED
from coursekit.checker.guide import REWRITTEN, Change
from coursekit.checker.mending import Mend
from coursekit.checker.outcome import fingerprint
from coursekit.checker.sandbox import Program
from coursekit.checker.source import definition, span


def _place(program: Program, change: Change) -> tuple[int, str]:
    """The line, and the learner's own source for the smallest phrase that holds the edit."""
    edit, function = change
    text, (tree, source) = program.texts[function], definition(function)  # type: ignore[misc]
    old, rows = text[edit.start : edit.end], text.split("\n")
    changed = old[len(commonprefix([old, edit.new])) :].lstrip(" ")
    start = edit.end - len(changed)
    end, row = start + len(changed.split("\n")[0]), text.count("\n", 0, start) + 1
    node: Any = tree
    # The plain text and their own have the same tree, which is walked from the outside in.
    for plain, written in zip(ast.walk(ast.parse(text).body[0]), ast.walk(tree), strict=False):
        if isinstance(plain, ast.stmt) and plain.lineno == row:
            node = written
        elif isinstance(plain, ast.expr) and not isinstance(plain, ast.Slice):
            a, b = span(plain, rows)
            is_word = re.fullmatch(r"[\w.]+", text[a:b]) or text[b : b + 1] == "("
            node = written if a <= start and end <= b and not is_word else node
    lines = (ast.get_source_segment(source, node) or "").split("\n")
    is_one_line = len(lines) == 1 or isinstance(getattr(node, "body", None), list)
    where = f"Line {node.lineno}" if is_one_line else f"Lines {node.lineno}-{node.end_lineno}"
    if function is not next(iter(program.texts)) and function.__name__.isidentifier():
        where += f", in `{function.__name__}`"
    return node.lineno, f"{where}: look at `{lines[0] if is_one_line else ast.unparse(node)}`."


def pointer(program: Program, mend: Mend, changes_arguments: bool) -> tuple[str, str]:
    """Where to look, and for the fold, the change itself."""
    names, code = [change.edit.name for change in mend.changes], []
    for old, new in zip(program.texts.values(), mend.program.texts.values(), strict=True):
        if MOVED in names and old != new:
            code.append(new)
            continue
        for before, after in zip(old.split("\n"), new.split("\n"), strict=False):
            if before != after:
                swap = f"# In place of\n{before.strip()}\n# write\n{after.strip()}"
                code.append(f"# Remove\n{before.strip()}" if after.strip() == "pass" else swap)
    places = [words for _, words in sorted({_place(program, change) for change in mend.changes})]
    how = "one change there" if len(names) == 1 else "two changes there"
    how = "that rewritten" if REWRITTEN in names else how
    outcome = "returns the right values" if changes_arguments else "is right"
    return f"{' '.join(places)} With {how}, your function {outcome}.", "\n\n".join(code)


def still_right(exercise: Exercise, program: Program) -> str:
    """Which of the learner's variables hold one of the solution's steps, on every probe."""
    solution = Program.of(exercise.compile(exercise.solution))
    names = list(program.variables(exercise.probes[0]))
    for probe in exercise.probes[:3] if names else []:
        steps = set(map(fingerprint, solution.tried_on(probe).steps.values())) - {None}
        theirs = program.variables(probe)
        names = [name for name in names if fingerprint(theirs.get(name)) in steps]
    listed = ", ".join(f"`{name}`" for name in names)
    return f"The solution also computes the numbers in your {listed}." if names else ""
