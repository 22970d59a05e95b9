"""`check`, and how its result is shown and stored."""

import html
import re
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from coursekit.checker.attempt import Attempt
from coursekit.checker.catalogue import Exercise, exercise_named
from coursekit.checker.sandbox import wrapped
from coursekit.record import PASSING, RECORD_TYPE, Verdict, new_record

HEADLINES = {
    Verdict.NOT_ATTEMPTED: ("Not attempted yet.", "#888888"),
    Verdict.RIGHT: ("Right.", "#009E73"),
    Verdict.RIGHT_WITH_REMARK: ("Right, with a remark.", "#009E73"),
    Verdict.NAMED_MISTAKE: ("Not yet.", "#D55E00"),
    Verdict.UNKNOWN_MISTAKE: ("Not yet.", "#D55E00"),
}


def _as_html(text: str) -> str:
    escaped = html.escape(text).replace("\n", "<br>")
    return re.sub("`([^`]+)`", r"<code>\1</code>", escaped)


def _running_cell() -> int | None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.execution_count if shell else None


@dataclass(frozen=True, repr=False)
class Result:
    exercise: Exercise
    verdict: Verdict
    words: str = ""
    mistakes: tuple[str, ...] = ()
    change: str = ""  # The mended code, which is shown folded.
    shown_in: int | None = field(default=None, compare=False)  # The number of a cell's run.

    @property
    def passed(self) -> bool:
        return self.verdict in PASSING

    def __repr__(self) -> str:
        return f"{self.exercise.name}: {HEADLINES[self.verdict][0]} {self.words}".strip()

    def _ipython_display_(self) -> None:
        """As a cell's last value, a result that `check` has just shown is not shown again."""
        from IPython.display import display

        if self.shown_in is None or self.shown_in != _running_cell():
            display({"text/plain": str(self)} | self._repr_mimebundle_(), raw=True)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        folds = {"The change": f"<pre>{html.escape(self.change)}</pre>"} if self.change else {}
        folds |= {
            "Hint": f"<p>{_as_html(self.exercise.hint)}</p>",
            "Solution": f"<pre>{html.escape(self.exercise.solution)}</pre>",
        }
        page = (
            f'<div class="check" style="border-left: 4px solid {HEADLINES[self.verdict][1]}; '
            f'padding-left: 0.8em"><p>{_as_html(str(self))}</p>'
            + "".join(
                f'<details class="answer"><summary>{title}</summary>{body}</details>'
                for title, body in folds.items()
            )
            + "</div>"
        )
        record = new_record(self.exercise.name, self.verdict, self.mistakes)
        return {"text/html": page, RECORD_TYPE: record}


def _judge(exercise: Exercise, function: Callable[..., Any]) -> Result:
    name = exercise.name
    if not callable(function):
        words = f'Hand over the function itself, with no brackets: `check("{name}", {name})`.'
        return Result(exercise, Verdict.NOT_ATTEMPTED, words)
    words = f"That is the course's own function. Write your own `{name}`, and run its cell."
    borrowed = Result(exercise, Verdict.NOT_ATTEMPTED, words)
    if (getattr(wrapped(function), "__module__", None) or "").split(".")[0] == "helpers":
        return borrowed
    attempt = Attempt(exercise, function)
    if attempt.is_untouched():
        words = "Replace each `...`, here or in a function that this one calls, and run it again."
        is_planted = exercise.planted and attempt.answers[0].value is not None
        return Result(
            exercise, Verdict.NOT_ATTEMPTED, "Every bug is still there." if is_planted else words
        )
    # Only the runs above may print or warn.
    with redirect_stdout(None), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        if attempt.passed and attempt.is_borrowed():
            return borrowed
        if attempt.passed:
            remarks = "\n".join(attempt.remarks())
            return Result(
                exercise, Verdict.RIGHT_WITH_REMARK if remarks else Verdict.RIGHT, remarks
            )
        from coursekit.checker.diagnosis import diagnose  # A right answer need not wait for it.

        found = diagnose(attempt)
    verdict = Verdict.NAMED_MISTAKE if found.names else Verdict.UNKNOWN_MISTAKE
    verdict = verdict if found.attempted else Verdict.NOT_ATTEMPTED
    return Result(exercise, verdict, found.words, tuple(found.names), found.change)


def check(name: str, function: Callable[..., Any], *, show: bool = True) -> Result:
    """Try a learner's function on the exercise `name`, and say which mistake it makes, if any.

    In a notebook this shows the verdict and stores its record, unless `show` is False.
    """
    result = _judge(exercise_named(name), function)
    if show and (cell := _running_cell()) is not None:
        result._ipython_display_()
        return replace(result, shown_in=cell)
    return result
