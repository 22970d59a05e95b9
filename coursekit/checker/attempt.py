"""A learner's function, tried on an exercise. Right and wrong go by behaviour alone."""

import dis
import re
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from coursekit.checker.catalogue import Exercise
from coursekit.checker.learner_code import Endless, is_unfilled
from coursekit.checker.outcome import Outcome, run
from coursekit.checker.sandbox import Program, is_their_function, wrapped
from coursekit.checker.source import plain_text

IDLE_STEPS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}  # An empty body.


def has_gap(function: Any) -> bool:
    """Whether a `...` stands for a value in its own code, or its body does nothing."""
    if not is_their_function(function):
        return False
    steps = list(dis.get_instructions(function))
    if {step.opname for step in steps} <= IDLE_STEPS:
        return True
    if re.search(r"[\w)\]]\[[^]]*\.\.\.", plain_text(function)):  # As in `Z[..., 0]`.
        return False
    return any("Ellipsis" in step.argrepr or "NotImplemented" in step.argrepr for step in steps)


class Attempt:
    def __init__(self, exercise: Exercise, function: Callable[..., Any]) -> None:
        self.exercise, self.function = exercise, function
        # Every run but these first ones is of a copy, which prints and changes nothing.
        self.copy = function if isinstance(function, Program) else Program(function)
        self.answers: list[Outcome] = []
        for k in range(len(exercise.probes)):
            self.answers.append(self.answers[-1] if self.is_endless else exercise.run(function, k))
        wrong = (k for k, answer in enumerate(self.answers) if not exercise.accepts(answer, k))
        self.first_wrong = next(wrong, None)
        self.changed = [name for answer in self.answers for name in answer.changed]
        self.passed = self.first_wrong is None and not self.changed
        self.ended = time.process_time()  # The time for a diagnosis is counted from here.

    @property
    def is_endless(self) -> bool:
        return any(isinstance(answer.error, Endless) for answer in self.answers)

    def does_the_same_as(self, other: "Attempt") -> bool:
        pairs = zip(self.answers, other.answers, strict=True)
        return all(a.agrees_with(b, self.exercise.no_warnings) for a, b in pairs)

    def is_untouched(self) -> bool:
        """A gap is still open, the body does nothing, or every planted bug is still there."""
        exercise = self.exercise
        if self.answers[0].value is None:
            return has_gap(wrapped(self.copy.function))
        if exercise.planted and not self.passed:
            as_handed_out = exercise.with_mistakes(tuple(exercise.mistakes))[0]
            return self.does_the_same_as(Attempt(exercise, exercise.compile(as_handed_out)))
        return False

    def is_borrowed(self) -> bool:
        """It hands back the very object that the course's function of the same name returned."""
        name, results = self.exercise.name, []

        def note(frame: FrameType, event: str, result: Any) -> None:
            is_namesake = event == "return" and frame.f_code.co_name == name
            if is_namesake and frame.f_globals.get("__name__", "").startswith("helpers."):
                results.extend([result, getattr(result, "weights", result)])

        if sys.getprofile():  # A profiler's hook cannot be put back.
            return False
        sys.setprofile(note)
        try:
            returned = self.exercise.run(self.copy, 0).returned
        finally:
            sys.setprofile(None)
        return any(returned is each for each in results if each is not None)

    def met_a_gap(self) -> bool:
        error, returned = self.answers[0].error, self.answers[0].returned
        return is_unfilled(error) if error else "Ellipsis" in repr(returned)

    def remarks(self) -> list[str]:
        """For a right answer: what it does on inputs that the exercise did not ask for."""
        exercise, said = self.exercise, []
        if not exercise.accepts(exercise.run(self.copy, 0), 0):
            self.copy = self.function  # type: ignore[assignment]
        for probe, expected, says in exercise.remark_probes():
            answer = run(self.copy, probe)
            if answer.warned or not answer.agrees_with(expected):
                said.append(says)
        is_unseen = exercise.no_warnings and sys.platform == "emscripten"
        if is_unseen and not (is_their_function(own := wrapped(self.function)) and plain_text(own)):
            said.append("In a browser, the checker cannot see whether this function overflows.")
        if self.answers[0].shape and not exercise.expected(0).shape:
            said.append("Your number comes wrapped in an array. `.item()` unwraps it.")
        if isinstance(self.answers[0].returned, list) and exercise.expected(0).shape:
            said.append("You return a list. Code that builds on it will want `np.array(...)`.")
        return said
