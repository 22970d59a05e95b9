"""Watching every value of an edited function. No time limit can stop numpy filling the memory."""

import math
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from coursekit.checker.learner_code import Endless
from coursekit.checker.source import pieces

MOST = 3000  # Entries in a value; and the largest whole number, which may become a size or a power.


def _is_too_large(value: Any) -> bool:
    pending, count = [value], 0
    while pending and count <= MOST:  # So this ends for a list that holds itself, too.
        each = pending.pop()
        if isinstance(each, int | np.integer):
            count += 0 if -MOST <= each <= MOST else MOST + 1
        elif isinstance(each, np.ndarray):
            count += each.size
            pending += [np.abs(each).max(initial=0)] if each.dtype.kind == "i" else []
        elif isinstance(each, list | tuple | set | dict):
            count += len(each)
            pending += each.values() if isinstance(each, dict) else each
        elif isinstance(each, str):
            count += len(each)
        elif is_dataclass(each):
            pending += getattr(each, "__dict__", {}).values()
        elif hasattr(type(each), "to_numpy"):
            pending.append(each.to_numpy())
    shape = [each for each in value if type(each) is int] if type(value) is tuple else []
    return count > MOST or math.prod(shape) > MOST**2


def bounded(value: Any) -> Any:
    """Pass the value on, unless it is too large."""
    if _is_too_large(value):
        raise Endless("stopped, because a value grew too large")
    return islice(value, MOST) if isinstance(value, Iterator) else value


@lru_cache(maxsize=1024)  # An edit leaves most lines as they were.
def watched(line: str) -> str:
    """One line, with all that it computes, and any variable that it sets, passed through `_see`."""
    code, marks = line.lstrip(), []
    try:
        found = pieces(re.sub("^elif", "if  ", code) + " pass" * code.endswith(":"))
    except SyntaxError:  # `else:` and its like compute nothing.
        return line
    grows = re.search(r"\.(append|extend|insert)\(", code)
    for piece in found:
        # A name's value was seen when it was made, so only a list that grows needs another look.
        if grows or not re.fullmatch(r"\d{1,3}|[^\W\d]\w*", piece.code):
            marks += [(piece.start, -piece.end, f"_see({piece.code!r}, ("), (piece.end, 0, "))")]
    for place, _, mark in sorted(marks, reverse=True):
        code = code[:place] + mark + code[place:]
    if assigned := re.match(r" +(\w+)((\[.*\])? [-+*/@]*= |\.append)", line):
        code += f"; _see({assigned[1]!r}, {assigned[1]})"
    return line.removesuffix(line.lstrip()) + code
