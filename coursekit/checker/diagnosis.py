"""What to tell the learner about a wrong answer. Each claim is tested before it is made."""

import sys
from dataclasses import dataclass, replace
from inspect import signature
from types import FunctionType
from typing import Any

import numpy as np

from coursekit.checker.attempt import Attempt, has_gap
from coursekit.checker.catalogue import exercises
from coursekit.checker.guide import REWRITTEN
from coursekit.checker.learner_code import Endless, read_error
from coursekit.checker.mending import Mend, Search
from coursekit.checker.naming import known_mistakes
from coursekit.checker.pointing import pointer, still_right
from coursekit.checker.sandbox import Program, Sandbox, is_their_function, wrapped
from coursekit.checker.source import plain_text
from coursekit.checker.symptoms import Finding, example, is_random, symptom

# Of processor time, so that a busy machine finds the same mends. Python is slower in a browser.
SEARCH_SECONDS = 0.75 if sys.platform == "emscripten" else 0.25
LEFTOVERS = {"m", "n", "s", "spread", "p", "p_a", "p_b", "p_c", "data"}  # Not always arrays.


@dataclass
class Diagnosis:
    names: list[str]
    words: str
    change: str = ""  # The mended code.
    attempted: bool = True


def _earlier_exercises(attempt: Attempt, sandbox: Sandbox) -> dict[str, Any]:
    """The answers to other exercises that this one uses, innermost first. None if undefined."""
    return {
        name: function
        for name, function in reversed(sandbox.read.items())
        if name in exercises() and name != attempt.exercise.name
        if function is None
        or is_their_function(wrapped(function))
        and len(signature(wrapped(function)).parameters) >= len(exercises()[name].probes[0])
    }


def _blame(attempt: Attempt, name: str, function: Any, seconds: float) -> Diagnosis | None:
    """Put a right function in the place of one that the answer calls, and see what changes."""
    exercise, other, copy = attempt.exercise, exercises()[name], attempt.copy
    called = Attempt(other, replace(copy, function=function))
    if called.passed:
        return None
    stand_ins = copy.stand_ins | {name: other.compile(other.solution)}
    rest = Attempt(exercise, replace(copy, stand_ins=stand_ins))
    if rest.does_the_same_as(attempt) and rest.changed == attempt.changed:
        return None
    cleared = f"Your `{exercise.name}` is right, once it has a right `{name}` to call. "
    if function is None:
        words = f"{cleared}`{name}` is not defined: run the cell that defines or imports it."
        return Diagnosis(["used an undefined name"], words) if rest.passed else None
    if called.is_untouched():
        words = f"Your `{name}` is not written yet. Finish it and run its cell."
        found = Diagnosis([f"relied on an unwritten {name}"], words)
    else:
        found = diagnose(called, seconds if rest.passed else seconds / 2)
        found.names = [f"relied on a wrong {name}"]
        found.words = f"Mend your `{name}` and run its cell again. About `{name}`:\n{found.words}"
    if rest.passed:
        return replace(found, words=cleared + found.words)
    also = diagnose(rest, seconds / 2)
    words = f"{found.words}\nAlso, about `{exercise.name}`, given a right `{name}`:\n{also.words}"
    return Diagnosis(found.names + also.names, words, f"{found.change}\n\n{also.change}".strip())


def _editable(attempt: Attempt, functions: list[FunctionType]) -> Program:
    """The answer with its source, unless that is missing or does not do what the answer did."""
    program, k = attempt.copy.with_texts(functions), attempt.first_wrong or 0
    if wrapped(program.function) not in program.texts:
        return attempt.copy
    again = attempt.exercise.run(program, k, trial=True)
    is_faithful = again.agrees_with(attempt.answers[k]) or isinstance(again.error, Endless)
    return program if is_faithful or is_random(attempt.exercise, program) else attempt.copy


def _leftovers(attempt: Attempt, sandbox: Sandbox, mend: Mend | None) -> list[Finding]:
    """A notebook is full of leftovers called p and y, which make any other diagnosis false."""
    still_used = mend.program.tried_on(*attempt.exercise.probes).read if mend else {}
    for name, value in sandbox.read.items():
        is_data = value is not None and not callable(value) and name not in still_used
        is_likely = name in LEFTOVERS or (isinstance(value, np.ndarray) and value.size > 1)
        is_likely |= any(f"global {name}\n" in plain_text(each) for each in sandbox.functions)
        if is_data and (is_likely or (mend and np.isscalar(value))):
            words = f"Your function uses the `{name}` of another cell."
            advice = "Work only from the arguments in the `def` line, and compute the rest."
            return [Finding("used a variable from another cell", f"{words} {advice}")]
    return []


def _own_mistakes(
    attempt: Attempt, program: Program, sandbox: Sandbox, seconds: float
) -> Diagnosis:
    exercise, answers, k = attempt.exercise, attempt.answers, attempt.first_wrong
    mend = Search(attempt, program).find(seconds) if program.texts and seconds else None
    findings, evidence = [], []
    if k is not None:
        findings = _leftovers(attempt, sandbox, mend) or known_mistakes(attempt, program, mend, k)
        if not findings:
            findings = [symptom(attempt, k)]
            evidence = [] if mend else [still_right(exercise, program)]
            evidence += [example(exercise, answers[k], k)] * (answers[k].value is not None)
        elif error := answers[k].error:
            (name, words, _), *others = findings
            stop = read_error(error, attempt.copy.function, exercises())[1]
            findings = [Finding(name, f"{words}\n{stop}"), *others]
    if attempt.changed:
        name = attempt.changed[0]
        words = (
            f"Your function changes the caller's `{name}`. `-=` and `[j] =` edit an array in "
            f"place, and `other = {name}` only gives it a second name. Work on a `.copy()`."
        )
        findings.append(Finding("changed an argument", words))
    said = [each.words if mend else f"{each.words}\n{each.advice}".strip() for each in findings]
    lines, change = ["\nAlso: ".join(filter(None, said))], ""
    names = [each.name for each in findings if each.name]
    if mend:
        words, change = pointer(program, mend, bool(attempt.changed) and k is not None)
        lines.append(words)
        names = names or sorted({change.edit.name for change in mend.changes} - {REWRITTEN})
    elif not lines[0]:
        lines = ["It is wrong, in a way that the checker cannot name."]
    return Diagnosis(names, "\n".join(filter(None, lines + evidence)), change)


def diagnose(attempt: Attempt, seconds: float | None = None) -> Diagnosis:
    seconds = seconds or SEARCH_SECONDS * (3 if attempt.is_endless else 1)
    sandbox = attempt.copy.tried_on(*attempt.exercise.probes[: 1 if attempt.is_endless else None])
    earlier = _earlier_exercises(attempt, sandbox)
    for name, function in earlier.items():
        if found := _blame(attempt, name, function, seconds):
            return found
    if attempt.met_a_gap():
        gaps = [each.__name__ for each in sandbox.functions if has_gap(each)]
        where = f"in `{gaps[0]}`, which this function calls" if gaps else "that this function uses"
        return Diagnosis([], f"Replace each `...` {where}, and run it again.", attempted=False)
    program = _editable(attempt, [f for f in sandbox.functions if f not in earlier.values()])
    return _own_mistakes(attempt, program, sandbox, seconds)
