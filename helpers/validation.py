"""Input checks, so that a slip gives a clear error and never a wrong number."""

import functools
import inspect
from collections.abc import Callable
from numbers import Real
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
P = ParamSpec("P")
R = TypeVar("R")


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def as_numbers(name: str, values: Any, dimensions: int | None = None) -> Array:
    """`values` as an array of finite floats, with that many dimensions if any are given."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers, in rows of one length: {error}") from None
    if dimensions is not None and array.ndim != dimensions:
        wanted = {
            1: f"a flat array. If it is a column, pass {name}.ravel()",
            2: "a table with one row per sample. Write a single sample as [[...]]",
        }
        raise ValueError(f"{name} has shape {array.shape} but must be {wanted[dimensions]}.")
    require(array.size, f"{name} is empty. Give it at least one value.")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0, 0]
        raise ValueError(f"{name}[{row}] holds NaN or infinity. Fill it in or leave it out.")
    return array


def as_labels(name: str, values: Any) -> Array:
    labels = as_numbers(name, values, 1)
    others = labels[(labels != 0) & (labels != 1)]
    if others.size:
        raise ValueError(
            f"{name} must hold only 0 and 1, but it holds {others[0]:g}. "
            f"Recode it with a comparison, such as {name} == {labels.max():g}."
        )
    return labels


def _number(wanted: str, fits: Callable[[Any], bool], kind: type = float) -> Callable[..., Any]:
    def convert(name: str, value: Any) -> Any:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and abs(value) < np.inf and fits(value)):
            raise ValueError(f"{name} must be {wanted}, not {value!r}.")
        return kind(value)

    return convert


_positive = _number("a number above 0, such as 0.1", lambda value: value > 0)
_count = _number("a whole number, 0 or more", lambda value: value >= 0 and value % 1 == 0, int)
_flat = functools.partial(as_numbers, dimensions=1)

# A parameter's name means the same all through the course, so the name picks the check.
RULES: dict[str, Callable[[str, Any], Any]] = {
    "X": functools.partial(as_numbers, dimensions=2),
    "w": _flat,
    "start": _flat,
    "p": _flat,
    "y": as_labels,
    "predicted": as_labels,
    "learning_rate": _positive,
    "tolerance": _positive,
    "iterations": _count,
    "degree": _count,
    "l2": _number("a number, 0 or more", lambda value: value >= 0),
    "threshold": _number("a probability, from 0 to 1", lambda value: 0 <= value <= 1),
}


def _require_matching_sizes(given: dict[str, Any]) -> None:
    rows = {name: len(given[name]) for name in ("X", "y", "p", "predicted") if name in given}
    if len(set(rows.values())) > 1:
        sizes = " and ".join(f"{name} has {count} rows" for name, count in rows.items())
        raise ValueError(f"{sizes}. Each needs one row per sample.")
    for name in ("w", "start"):
        if name in given and len(given[name]) != given["X"].shape[1]:
            raise ValueError(
                f"{name} has {len(given[name])} weights but X has {given['X'].shape[1]} columns. "
                "Give one weight per column; add_intercept() adds the column of ones."
            )


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Check a function's arguments by their names, and hand it arrays in place of lists."""
    signature = inspect.signature(function)
    optional = {name for name, entry in signature.parameters.items() if entry.default is None}

    @functools.wraps(function)
    def checking(*args: P.args, **kwargs: P.kwargs) -> R:
        call = signature.bind(*args, **kwargs)
        given = {
            name: RULES[name](name, value)
            for name, value in call.arguments.items()
            if name in RULES and not (value is None and name in optional)
        }
        _require_matching_sizes(given)
        call.arguments.update(given)
        return function(*call.args, **call.kwargs)

    return checking
