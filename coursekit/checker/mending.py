"""Finding a slip by mending it: the learner's own code is edited until it passes."""

import ast
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from coursekit.checker.attempt import Attempt
from coursekit.checker.edits import TABLES
from coursekit.checker.guide import REWRITTEN, Change, Guide
from coursekit.checker.outcome import Outcome, fingerprint
from coursekit.checker.sandbox import Program, Sandbox
from coursekit.checker.source import NAME

REMOVALS = {"used the wrong variable", "added a step"}
SENSELESS = re.compile(TABLES["senseless"])
LARGE = 4  # Two edits of this cost could turn anything into the solution.


class Mend(NamedTuple):
    program: Program  # With the changes made.
    changes: list[Change]

    @property
    def is_one_slip(self) -> bool:
        return len(self.changes) == 1 and self.changes[0].edit.name != REWRITTEN


def _unneeded(program: Program) -> set[str]:
    """The variables and helpers that have no bearing on what is returned."""
    text = "\n".join(program.texts.values())
    text = re.sub(r"(\n +)(\w+), (\w+)( = \(.*)", r"\1\2\4\1\3\4", text)  # One name to a line.
    lines = [re.findall(NAME, line) or [""] for line in text.split("\n")]
    needed = {"return", "if", "elif", "while", "for"}
    for first, *others in lines * len(lines):
        needed.update(others if first in needed else [])
    return set(re.findall(r"\n(?: +|def )(\w+)(?: = |(?=\(.*:\n))", text)) - needed


class Search:
    def __init__(self, attempt: Attempt, program: Program) -> None:
        self.started, self.runs = attempt.ended, 0
        self.exercise, self.program, k = attempt.exercise, program, attempt.first_wrong or 0
        # An edit in place is a second fault, which need not be mended to find the first.
        self.may_change = {*attempt.changed} if attempt.first_wrong is not None else set()
        self.order = list(dict.fromkeys([k, *range(len(self.exercise.tries))]))
        self.before, self.guide = attempt.answers[k], Guide(self.exercise, program, k)
        self.warned = {"overflow"}.union(*(each.warned for each in attempt.answers))
        singles = (self.exercise.outcome(source, k) for _, source in self.exercise.suspects(1))
        self.known = {fingerprint(each.value) for each in singles}
        self.known -= {None, fingerprint(self.before.value)}

    def spent(self) -> float:
        return time.process_time() - self.started

    def _made(self, changes: list[Change]) -> Program:
        texts = dict(self.program.texts)
        for edit, function in sorted(changes, key=lambda change: -change.edit.start):
            texts[function] = edit.made_in(texts[function])
        return replace(self.program, texts=texts)

    def _passes(self, sandbox: Sandbox, k: int) -> tuple[bool, Outcome]:
        self.runs += 1
        outcome = self.exercise.run(sandbox, k, trial=True)
        # A mend that starts to divide by zero, say, is a trick and not what was meant.
        is_trick = k < len(self.exercise.probes) and (
            outcome.warned - self.warned - self.exercise.expected(k).warned
        )
        is_harmful = set(outcome.changed) - self.may_change
        return not (is_trick or is_harmful) and self.exercise.accepts(outcome, k), outcome

    def _mend(self, changes: list[Change]) -> Mend | None:
        program, names = self._made(changes), {change.edit.name for change in changes}
        if not all(self._passes(Sandbox(program), k)[0] for k in self.order):
            return None
        # It is no mend to spoil a right step, or to compute a wrong one afresh further down.
        excused = set() if REWRITTEN in names else _unneeded(self.program)
        if names - REMOVALS and (self.guide.is_spoilt_in(program) or _unneeded(program) - excused):
            return None
        tidy = {function: ast.unparse(ast.parse(text)) for function, text in program.texts.items()}
        before, after = (len(SENSELESS.findall(str(each))) for each in (self.program.texts, tidy))
        return Mend(replace(program, texts=tidy), changes) if after <= before else None

    def _promise(self, passes: bool, outcome: Outcome, sandbox: Sandbox) -> int:
        """How much nearer to right an edit has brought the answer."""
        before, wanted = self.before, self.exercise.expected(self.order[0]).shape
        steps = sandbox.steps.items()
        new = (step for code, step in steps if code not in self.guide.theirs or code.isidentifier())
        return (
            2 * (passes or self._entries_right(outcome) > self._entries_right(before))
            + min(3, sum(fingerprint(step) in self.guide.missing for step in new))
            + 2 * (fingerprint(outcome.value) in self.known)
            + 2 * (outcome.is_finite and not before.is_finite)
            + 2 * (outcome.is_finite and before.shape != outcome.shape == wanted)
        )

    def _entries_right(self, outcome: Outcome) -> int:
        got, expected = outcome.value, self.exercise.expected(self.order[0]).value
        if got is None or expected is None:
            return 0
        return int(np.isin(got.round(8), expected.round(8)).sum())

    def _candidates(self, seconds: float) -> Iterator[list[Change]]:
        """Single edits, then a line of the solution, then pairs whose first edit helped."""
        changes, tried = self.guide.changes(), set()
        leads: dict[Change, float] = {}  # Each with its cost, less its promise.
        small = [change for change in changes if change.edit.cost < LARGE]
        for change in (each for each in changes if each.edit.name != REWRITTEN):
            if self.spent() > (0.75 if leads else 0.9) * seconds:
                break
            sandbox = Sandbox(self._made([change]))
            if (texts := str(sandbox.program.texts)) not in tried:
                tried.add(texts)
                passes, outcome = self._passes(sandbox, self.order[0])
                if passes:
                    yield [change]
                if change.edit.cost < LARGE and (gain := self._promise(passes, outcome, sandbox)):
                    leads[change] = change.edit.cost - gain
        rewrites = (each for each in changes if each.edit.name == REWRITTEN)
        yield from ([change] for change in rewrites if self.spent() < seconds)
        best = sorted(leads, key=leads.__getitem__)[:8]
        pairs = product(enumerate(best), small)
        for (_, first), second in sorted(
            pairs, key=lambda pair: pair[0][0] * 0.75 + leads.get(pair[1], pair[1].edit.cost)
        ):
            if self.spent() > seconds:
                break
            a, b = first.edit, second.edit
            if first.function is not second.function or a.end <= b.start or b.end <= a.start:
                yield [first, second]

    def find(self, seconds: float) -> Mend | None:
        """The likeliest mend, within about that much processor time."""
        for changes in self._candidates(seconds):
            if mend := self._mend(changes):
                # If the second edit is enough by itself, the first would blame a right line.
                return len(changes) > 1 and self._mend(changes[1:]) or mend
        return None
