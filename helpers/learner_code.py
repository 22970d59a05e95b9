"""Running a learner's function, and putting what went wrong into plain words."""

import contextlib
import linecache
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

# A pattern in "ErrorType: message", the mistake's name, and what to say.
EXPLANATIONS = [
    ("^Endless", "wrote an endless loop", "It ran for seconds on a tiny input. Look for a loop "
     "whose stopping condition never comes true."),
    ("^RecursionError", "called the function from itself", "The function calls itself for ever."),
    ("^(NameError|UnboundLocalError)", "used an undefined name", "Python does not know that name "
     "here. Check its spelling, and run the cell that defines it."),
    ("NoneType", "used a function that returns nothing", "A value there is None. A function that "
     "you call may lack its `return`."),
    ("arrays can be converted to Python scalars", "handled single numbers only", "Something there "
     "takes one number but was given an array. Use `np.exp` and `np.log`, not `math`."),
    ("^OverflowError", "overflowed", "The exponent there is too large. Give `exp` nothing far above 0."),
    ("math domain error|expected a positive input", "took the log of 0 or less", "A log there was "
     "given 0 or less. It needs a probability that has not rounded to 0."),
    ("truth value of an array", "put an array in an if", "`if`, `and`, `or` and `max` need one "
     "value but were given an array. Try `np.where`, `&`, `|` or `np.maximum`."),
    ("Cannot cast ufunc", "started from an integer array", "An array of integers cannot take "
     "fractions. Make it with floats, as `np.zeros(n)` does."),
    ("bitwise_xor|for \\^", "used ^ for a power", "In Python a power is `**`, not `^`."),
    ("boolean (subtract|negative)", "subtracted booleans", "Convert with `.astype(int)` first."),
    ("broadcast|matmul|not aligned|with a sequence|values to unpack|Shape", "mismatched shapes",
     "Two shapes there do not fit. Print each `.shape`. `@` is the matrix product, and `*` "
     "multiplies entry by entry. Read sizes from the arguments: they vary."),
    ("^(IndexError|AxisError)", "indexed past the end", "An index is out of range. Counting starts "
     "at 0; X has `X.shape[0]` rows and `X.shape[1]` columns, and both vary."),
    ("not callable", "called a value like a function", "A value stands right before a bracket. "
     "Python needs `a * (b)` for a product and `a[i]` for an entry."),
    ("positional argument", "mismatched the arguments", "A function was given the wrong number of "
     "arguments. Keep the `def` line as the exercise has it."),
    ("^AttributeError", "used a missing attribute", "That name does not exist on that object. "
     "Check its spelling, and that the object is a numpy array and not a list."),
]  # fmt: skip


class Endless(BaseException):
    """Not an Exception, so that a learner's own `except Exception` cannot swallow it."""


@contextlib.contextmanager
def time_limit(function: Callable[..., Any], seconds: float = 2.0) -> Iterator[None]:
    """Interrupt the learner's own lines at a deadline. Signals would not do on Windows."""
    deadline = time.monotonic() + seconds
    their_globals = getattr(function, "__globals__", None)

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_globals is not their_globals:
            return None
        if time.monotonic() > deadline:
            raise Endless(f"stopped after {seconds:g} seconds")
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(previous)


def is_gap(error: BaseException) -> bool:
    """Whether the error comes from a `...` that is still to be filled in."""
    return isinstance(error, NotImplementedError) or "ellipsis" in str(error).lower()


def explain(error: BaseException, function: Callable[..., Any]) -> tuple[str | None, str]:
    """The mistake's name, if it is a known one, and words that quote the learner's line."""
    summary = f"{type(error).__name__}: {str(error).strip()}"
    place = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is getattr(function, "__globals__", None):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            place = f" at `{line}`" if line else f" at line {number}"
    name, advice = next(
        ((name, advice) for pattern, name, advice in EXPLANATIONS if re.search(pattern, summary)),
        (None, "Call your function on a small input and print the values that this line uses."),
    )
    return name, f"Your function stopped{place}. {advice}\nPython said: {summary}"
