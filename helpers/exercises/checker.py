"""`check`, and how its result is shown and stored."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from helpers.exercises.catalogue import Exercise, exercises
from helpers.exercises.diagnosis import Attempt
from helpers.validation import require

RECORD_TYPE = "application/vnd.logreg-course.check+json"
VERDICTS = {
    "not attempted": ("Not attempted yet.", "#888888"),
    "right": ("Right.", "#009E73"),
    "right with remark": ("Right, with a remark.", "#009E73"),
    "named mistake": ("Not yet.", "#D55E00"),
    "unknown mistake": ("Not yet.", "#D55E00"),
}


def _as_html(text: str) -> str:
    escaped = html.escape(text).replace("\n", "<br>")
    return re.sub("`([^`]+)`", r"<code>\1</code>", escaped)


@dataclass(frozen=True, repr=False)
class Result:
    exercise: Exercise
    verdict: str
    words: str = ""
    mistakes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.verdict in ("right", "right with remark")

    def __repr__(self) -> str:
        return f"{self.exercise.name}: {VERDICTS[self.verdict][0]} {self.words}".strip()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        folds = {
            "Hint": f"<p>{_as_html(self.exercise.hint)}</p>",
            "Solution": f"<pre>{html.escape(self.exercise.solution)}</pre>",
        }
        page = (
            f'<div class="check" style="border-left: 4px solid {VERDICTS[self.verdict][1]}; '
            f'padding-left: 0.8em"><p>{_as_html(str(self))}</p>'
            + "".join(
                f'<details class="answer"><summary>{title}</summary>{body}</details>'
                for title, body in folds.items()
            )
            + "</div>"
        )
        record = {
            "version": 1,
            "exercise": self.exercise.name,
            "verdict": self.verdict,
            "mistakes": list(self.mistakes),
        }
        return {"text/html": page, RECORD_TYPE: record}


def check(name: str, function: Callable[..., Any]) -> Result:
    """Try a learner's function on the exercise `name`, and say which mistake it makes, if any."""
    known = exercises()
    require(name in known, f"There is no exercise {name!r}. The exercises are: {', '.join(known)}.")
    exercise = known[name]
    if not callable(function):
        words = f'Hand over the function itself, with no brackets: `check("{name}", {name})`.'
        return Result(exercise, "not attempted", words)
    attempt = Attempt(exercise, function)
    if attempt.is_untouched():
        words = "Replace each `...`, here or in a function that this one calls, and run it again."
        return Result(
            exercise, "not attempted", "Every bug is still there." if exercise.planted else words
        )
    if findings := attempt.findings():
        names = tuple(name for name, _ in findings if name)
        words = "\nAlso: ".join(words for _, words in findings)
        return Result(exercise, "named mistake" if names else "unknown mistake", words, names)
    remarks = attempt.remarks()
    return Result(exercise, "right with remark" if remarks else "right", "\n".join(remarks))
