"""What can be said of a wrong answer in any exercise, from what it was seen to do."""

import dis
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from coursekit.checker.attempt import Attempt
from coursekit.checker.catalogue import Exercise, exercises
from coursekit.checker.learner_code import read_error
from coursekit.checker.outcome import Outcome, proportional, run


class Finding(NamedTuple):
    name: str | None  # For the record, if the mistake is a known one.
    words: str
    advice: str = ""  # Where to look. It is left out if a mend shows where.


def _shown(value: Any) -> str:
    text = np.array2string(np.asarray(value), precision=5, separator=", ", threshold=60)
    return " ".join(text.split())


def example(exercise: Exercise, answer: Outcome, k: int) -> str:
    given = ", ".join(f"{name} = {_shown(value)}" for name, value in exercise.probes[k].items())
    got = f"\nand got `{_shown(answer.returned)}`" if answer.value is not None else ""
    return f"With `{given}`\nexpected `{_shown(exercise.expected(k).returned)}`{got}"


def is_informative(answers: list[Outcome]) -> bool:
    """Many different mistakes give the same error, the same NaN or the same constant."""
    values = np.concatenate([[], *(a.value.ravel() for a in answers if a.value is not None)])
    finite = values[np.isfinite(values)]
    return len(set(finite.round(9))) > 1 and 2 * len(finite) > len(values)


def _factor(exercise: Exercise, answers: list[Outcome]) -> float:
    """The one number, other than 1, that turns all the expected values into the answers, or 0."""
    pairs = [(answer.value, exercise.expected(k).value) for k, answer in enumerate(answers)]
    factors = [proportional(got, expected) for got, expected in pairs if np.any(got)]
    is_complete = all(np.any(got) == np.any(expected) for got, expected in pairs)
    is_same = factors and is_complete and np.allclose(factors, factors[0], rtol=1e-4, atol=0)
    return factors[0] if is_same and abs(factors[0] - 1) > 1e-3 else 0


def unused_arguments(function: Any) -> list[str]:
    if not (code := getattr(function, "__code__", None)):
        return []
    loads = [step.argval for step in dis.get_instructions(code) if "LOAD_FAST" in step.opname]
    used = {*code.co_cellvars, *np.hstack(["", *loads])}
    return [name for name in code.co_varnames[: code.co_argcount] if name not in used]


def _needs_floats(exercise: Exercise, function: Callable[..., Any], k: int) -> bool:
    """Whether the function is right once the integers of probe k are written as decimals."""
    probe = exercise.probes[k]
    whole = {name: v * 1.0 for name, v in probe.items() if np.ndim(v) and v.dtype.kind == "i"}
    again = run(function, probe | whole, exercise.any_column_order, True) if whole else Outcome()
    return exercise.accepts(again, k)


def is_random(exercise: Exercise, function: Callable[..., Any]) -> bool:
    first, second = (exercise.run(function, 0, trial=True) for _ in range(2))
    return first.is_finite and second.is_finite and not first.agrees_with(second)


def symptom(attempt: Attempt, k: int) -> Finding:
    """The most telling thing that is certain of the answer to probe k, the first to fail."""
    exercise, answers, copy = attempt.exercise, attempt.answers, attempt.copy
    answer, expected, function = answers[k], exercise.expected(k), copy.function
    if _needs_floats(exercise, copy, k):
        words = "Your function is right for decimals such as 2.0, but not for integers such as 2."
        advice = "An array of integers, or its copy or `zeros_like`, cuts off any decimals put in."
        return Finding("kept integers", f"{words} {advice}")
    if error := next((each.error for each in answers if each.error), None):
        return Finding(*read_error(error, function, exercises()))
    if answer.returned is None:
        advice = "Every way through it must end in a `return`; `print` only shows a value."
        return Finding("returned nothing", f"Your function returns nothing. {advice}")
    if answer.value is None:
        words = f"Your function returns `{textwrap.shorten(repr(answer.returned), 80)}`."
        advice = "Return only the numbers that were asked for: no text, and nothing beside them."
        return Finding("returned the wrong kind of thing", f"{words} {advice}")
    if is_random(exercise, copy):
        return Finding(
            "used random numbers", "Your answer to the same input changes from run to run."
        )
    if np.isclose(factor := _factor(exercise, answers), -1):
        return Finding("flipped the sign", "Your answer has the wrong sign.", "Check each minus.")
    if factor:
        words = f"In every test, your answer is {factor:.4g} times what it should be."
        advice = "Look for a stray or missing factor, or a number copied from the example."
        return Finding("was off by a constant factor", words, advice)
    if unused := unused_arguments(function):
        words = f"Your answer does not depend on `{'`, `'.join(unused)}`."
        return Finding("ignored an argument", words, "No line of the function uses it.")
    got, wanted = answer.shape, expected.shape
    if got != wanted and (wanted or answer.value.size != 1):
        kinds = [f"an array of shape {shape}" if shape else "one number" for shape in (got, wanted)]
        return Finding(
            "returned the wrong shape", f"You return {kinds[0]}, where {kinds[1]} is wanted."
        )
    if not answer.is_finite:
        advice = "A division by 0, a log of 0 or less, and an overflow can each cause that."
        has_gaps = any(np.isnan(value).any() for value in exercise.probes[k].values())
        advice = "The input has gaps, and most sums that meet one give nan." if has_gaps else advice
        return Finding("produced nan or inf", "Your answer holds nan or inf.", advice)
    if answer.agrees_with(expected):
        words = f"Your numbers are right, but numpy warns: {', '.join(sorted(answer.warned))}."
        return Finding("set off a warning", words)
    pairs = [(a.value, exercise.expected(j).value) for j, a in enumerate(answers)]
    for digits in range(7) if is_informative(answers) else []:
        if all(np.array_equal(a, np.round(b, digits)) for a, b in pairs):  # type: ignore[arg-type]
            return Finding("rounded", "Your answer is the right one, rounded. Keep every digit.")
    return Finding(None, "")
