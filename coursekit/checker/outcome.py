"""What a function did with one input, in a form that can be compared."""

import contextlib
import copy
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from coursekit.checker.learner_code import Endless, time_limit
from helpers.validation import Array

Probe = dict[str, Any]  # Arguments by name.
LINES_PER_ENTRY = 100  # How many lines a trial may run for each number in its input.


def close(a: Array, b: Array) -> bool:
    """Loose enough for a small epsilon or a numerical slope; any real mistake is far larger."""
    if a.shape != b.shape or (a.size and abs(a.item(0) - b.item(0)) > 1e-3 * (1 + abs(b.item(0)))):
        return False
    return np.allclose(a, b, rtol=1e-4, atol=1e-9, equal_nan=True)


def as_floats(value: Any) -> Array | None:
    """A copy of `value`, if it is all numbers."""
    holds_itself = isinstance(value, list) and "[...]" in repr(value)
    if value is not None and not isinstance(value, str) and not holds_itself:
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            return np.array(value, dtype=float)
    return None


def proportional(a: Array | None, b: Array | None) -> float:
    """The one number that turns `b` into `a`, or 0 if there is none."""
    if a is None or b is None or a.shape != b.shape:
        return 0
    factor = np.vdot(a, b) / np.vdot(b, b)
    return factor if np.isfinite(factor) and factor and close(a / factor, b) else 0


def fingerprint(step: Any) -> str | None:
    """Equal for equal numbers. None for those that could be equal by chance."""
    value = as_floats(step)
    if value is None or (value.size == 1 and value.item() in (-1, 0, 1)):
        return None
    mixed = float(value.ravel() @ np.cos(np.arange(value.size)))
    return f"{value.size} {mixed:.7g}" if mixed and math.isfinite(mixed) else None


@dataclass
class Outcome:
    returned: Any = None
    value: Array | None = None  # None unless what was returned is all numbers.
    error: BaseException | None = None
    warned: set[str] = field(default_factory=set)
    changed: list[str] = field(default_factory=list)

    @property
    def shape(self) -> tuple[int, ...]:
        return () if self.value is None else self.value.shape

    @property
    def is_finite(self) -> bool:
        return self.value is not None and bool(np.isfinite(self.value).all())

    def agrees_with(self, other: "Outcome", warnings_count: bool = False) -> bool:
        """The same numbers, a stray axis of length 1 aside, or else the very same error."""
        if self.value is None or other.value is None:
            return self.value is other.value and repr(self.error) == repr(other.error)
        same_warnings = self.warned == other.warned or not warnings_count
        return same_warnings and close(self.value.squeeze(), other.value.squeeze())


def run(
    function: Callable[..., Any], probe: Probe, sort_columns: bool = False, trial: bool = False
) -> Outcome:
    """Call `function` on copies of the probe's values. Nothing that it does gets out.

    A `trial` is stopped by a count of lines, which is the same on a slow or busy machine.
    """
    lines = LINES_PER_ENTRY * sum(map(np.size, probe.values()))
    outcome, arguments = Outcome(), list(map(copy.copy, probe.values()))
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="warn", under="ignore"):
        warnings.simplefilter("always")
        try:
            with time_limit(lines, count().__next__) if trial else time_limit():
                outcome.returned = function(*arguments)
        except (Exception, SystemExit, Endless) as error:
            outcome.error = error
        outcome.value = as_floats(outcome.returned)
    outcome.warned = {
        str(each.message).split(" ")[0] for each in caught if each.category is RuntimeWarning
    }
    outcome.changed = [
        name
        for (name, before), after in zip(probe.items(), arguments, strict=True)
        if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()
    ]
    if sort_columns and outcome.value is not None and len(outcome.shape) == 2 and outcome.shape[0]:
        outcome.value = outcome.value[:, np.lexsort(outcome.value.round(6))]
    return outcome
