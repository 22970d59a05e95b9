"""Which of an exercise's known mistakes an answer makes. A name needs evidence."""

import ast
import contextlib
import re
from collections import Counter

from coursekit.checker.attempt import Attempt
from coursekit.checker.catalogue import NAMES, Exercise
from coursekit.checker.mending import Mend
from coursekit.checker.outcome import proportional
from coursekit.checker.sandbox import Program
from coursekit.checker.symptoms import Finding, is_informative


def _plain(source: str) -> str:
    return ast.unparse(ast.parse(source)).replace("helpers.", "")


def _lines(text: str) -> set[str]:
    return set(map(str.strip, text.split("\n")))


def _added_words(before: str, after: str) -> Counter[str]:
    """Those that were taken out count as negative."""
    added, removed = (Counter(re.findall(r"\w+|[-+*/@<>=]+", text)) for text in (after, before))
    added.subtract(removed)
    return added


def _is_written(exercise: Exercise, source: str, program: Program, mend: Mend | None) -> bool:
    """Whether their code holds this mistake's very lines, or is mended by undoing it."""
    wrong, right = _plain(source), _plain(exercise.solution)
    written = _plain("\n".join(program.texts.values()))
    slip, spoilt = _lines(wrong) - _lines(right), _lines(right) - _lines(wrong)
    if program.texts and slip <= _lines(written) and not spoilt & _lines(written):
        return True
    mended = _plain("\n".join(mend.program.texts.values())) if mend else written
    undoing = _added_words(wrong, right)
    return any(undoing.values()) and undoing == _added_words(written, mended)


def _is_elsewhere(exercise: Exercise, source: str, program: Program, mend: Mend) -> bool:
    """Whether the mend rights a variable that this mistake would have left right."""
    probe = exercise.probes[1]
    before, after = (each.variables(probe) for each in (program, mend.program))
    solution, mistaken = (Program.of(exercise.compile(s)) for s in (exercise.solution, source))
    right, wrong = (each.variables(probe) for each in (solution, mistaken))
    return any(
        after[theirs].size > 1 and proportional(after[theirs], right[ours])
        for theirs in before.keys() & after.keys()
        for ours in right.keys() & wrong.keys()
        if bool(proportional(before[theirs], after[theirs]))
        != bool(proportional(wrong[ours], right[ours]))
    )


def _makes(attempt: Attempt, source: str, program: Program, mend: Mend | None) -> bool:
    """Whether there is evidence that the answer does just what this wrong solution does."""
    exercise, answers = attempt.exercise, attempt.answers
    for k, answer in enumerate(answers):
        if not answer.agrees_with(exercise.outcome(source, k), exercise.no_warnings):
            return False
    if _is_written(exercise, source, program, mend):
        return True
    wrong = [answer for k, answer in enumerate(answers) if not exercise.accepts(answer, k)]
    if not is_informative(answers) or all(answer.value is None for answer in wrong):
        return False
    for k in range(len(answers), len(exercise.tries)):
        if not exercise.run(attempt.copy, k).agrees_with(exercise.outcome(source, k)):
            return False
    return not (mend and mend.is_one_slip and _is_elsewhere(exercise, source, program, mend))


def _finding(exercise: Exercise, name: str, is_alone: bool) -> Finding:
    mistake, last = exercise.mistakes[name], exercise.probes[-1]
    words = f"{mistake.alone} {mistake.says}".strip() if is_alone else mistake.says
    return Finding(name, words.replace("{m}", str(len(last["X"])) if "X" in last else "m"))


def known_mistakes(attempt: Attempt, program: Program, mend: Mend | None, k: int) -> list[Finding]:
    """The fewest that explain the answer, or else the first whose `when` holds on probe k."""
    exercise, answer = attempt.exercise, attempt.answers[k]
    most = 3 if exercise.planted else 2
    most = 1 if answer.value is None or (mend and mend.is_one_slip) else most
    for names, source in exercise.suspects(most):
        if _makes(attempt, source, program, mend):
            return [_finding(exercise, name, is_alone=len(names) == 1) for name in names]
    facts = {"got": answer.value, "expected": exercise.expected(k).value, "warned": answer.warned}
    for name, mistake in exercise.mistakes.items() if answer.value is not None else []:
        with contextlib.suppress(ValueError, IndexError, TypeError):
            if eval(mistake.when, NAMES | exercise.probes[k] | facts | {"k": k}):
                return [_finding(exercise, name, is_alone=False)]
    return []
