"""Copies of a learner's functions, which can be edited and run without touching the notebook."""

import builtins
import copy
import inspect
import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from coursekit.checker.bounds import MOST, bounded, watched
from coursekit.checker.learner_code import is_theirs
from coursekit.checker.outcome import Probe, as_floats, run
from coursekit.checker.source import plain_text
from helpers.validation import Array

# Libraries that only compute. Any other might draw, write or wait, so a copy gets a dummy for it.
COMPUTING = {"__main__", "builtins", "helpers", "numpy", "scipy", "sklearn", "pandas", "math"}
COMPUTING |= {"collections", "copy", "functools", "itertools", "operator", "statistics", "warnings"}


class _Dummy:
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return arguments[0] if arguments else self  # So a progress bar still yields its range.

    def __getattr__(self, name: str) -> Any:
        return self


def _harmless(value: Any) -> Any:
    kind = value if callable(value) else type(value)
    home = value.__name__ if isinstance(value, ModuleType) else getattr(kind, "__module__", None)
    if (home or "builtins").split(".")[0] not in COMPUTING:
        return _Dummy()
    return _Library(value) if isinstance(value, ModuleType) else value


class _Library:
    """Stands for a module, so that an edit which assigns to `np.exp` cannot break numpy."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        is_writing = name.startswith("save") or name == "seed"
        value = _Dummy() if is_writing else _harmless(getattr(self._module, name))
        return vars(self).setdefault(name, value)


BUILTINS = vars(builtins) | dict.fromkeys(
    ["print", "display", "input", "open"], lambda *_, **__: None
)
BUILTINS["__import__"] = lambda *given, **options: _harmless(__import__(*given, **options))


def wrapped(value: Any) -> Any:
    """The function inside a `partial` or an `np.vectorize`; else `value` itself."""
    if isinstance(value, partial):
        return wrapped(value.func)
    return wrapped(value.pyfunc) if isinstance(value, np.vectorize) else value


def is_their_function(value: Any) -> bool:
    return isinstance(value, FunctionType) and is_theirs(value.__code__.co_filename)


@lru_cache(maxsize=64)
def _compiled(text: str) -> CodeType:
    return compile("\n".join(map(watched, text.split("\n"))), "<edited>", "exec")


@dataclass(frozen=True)
class Program:
    """A function and those that it calls. Each call of it runs in a new sandbox."""

    function: Callable[..., Any]
    texts: dict[FunctionType, str] = field(default_factory=dict)  # Run in place of those functions.
    stand_ins: dict[str, Any] = field(default_factory=dict)  # Used in place of the notebook's.

    @classmethod
    def of(cls, function: Any) -> "Program":
        """One function whose source is known to be there."""
        return cls(function, {function: plain_text(function)})

    def __call__(self, *arguments: Any) -> Any:
        return Sandbox(self)(*arguments)

    def with_texts(self, functions: list[FunctionType]) -> "Program":
        return replace(self, texts={each: text for each in functions if (text := plain_text(each))})

    def tried_on(self, *probes: Probe) -> "Sandbox":
        sandbox = Sandbox(self)
        for probe in probes:
            run(sandbox, probe, trial=True)
        return sandbox

    def variables(self, probe: Probe) -> dict[str, Array]:
        """The numbers in each variable that is set on one line only."""
        text, steps = "\n".join(self.texts.values()), self.tried_on(probe).steps
        stores = re.findall(r"\n +(\w+)(?:\[.*\])? \S*= ", text)
        names = [name for name in re.findall(r"\n +(\w+) = ", text) if stores.count(name) == 1]
        found = {name: as_floats(steps.get(name)) for name in names}
        return {name: value for name, value in found.items() if value is not None}


class _Globals(dict[str, Any]):
    """Takes a copy of each of the notebook's variables when it is first used."""

    def __init__(self, sandbox: "Sandbox", notebook: dict[str, Any]) -> None:
        super().__init__(sandbox.program.stand_ins, __builtins__=BUILTINS, _see=sandbox.see)
        self.sandbox, self.notebook = sandbox, notebook
        self.enclosed: dict[str, Any] = {}

    def __missing__(self, name: str) -> Any:
        home = self.enclosed if name in self.enclosed else self.notebook
        if name not in home and name in BUILTINS:
            return BUILTINS[name]
        self.sandbox.read[name] = home.get(name)
        if self.sandbox.program.texts:
            self.sandbox.see(name, home[name])
        return self.setdefault(name, self.sandbox.copy(home[name]))


class Sandbox:
    """Runs a program, and keeps a note of what it did."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.read: dict[str, Any] = {}  # The notebook's variables that were asked for.
        self.functions: list[FunctionType] = []  # The learner's own, as they were reached.
        self.steps: dict[str, Any] = {}  # The last value of each expression in the texts.
        self._copies: dict[int, Any] = {}
        self._globals: dict[int, _Globals] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.copy(self.program.function)(*arguments)

    def see(self, code: str, value: Any) -> Any:
        is_plain = type(value) in (np.ndarray, np.float64) and value.dtype.kind in "fb"
        value = value if is_plain and value.size <= MOST else bounded(value)
        self.steps[code] = value.copy() if type(value) in (np.ndarray, list) else value
        return value

    def copy(self, value: Any) -> Any:
        if is_their_function(value):
            if id(value) not in self._copies:
                self._copy_function(value)
            return self._copies[id(value)]
        if isinstance(value, partial):
            arguments, options = copy.deepcopy((value.args, value.keywords))
            return partial(self.copy(value.func), *arguments, **options)
        if isinstance(value, np.vectorize):
            return np.vectorize(self.copy(value.pyfunc), value.otypes, excluded=value.excluded)
        harmless = _harmless(value)
        return copy.deepcopy(value, self._copies) if harmless is value else harmless

    def _copy_function(self, function: FunctionType) -> None:
        self.functions.append(function)
        code, notebook = function.__code__, function.__globals__
        names = self._globals.setdefault(id(notebook), _Globals(self, notebook))
        enclosed = inspect.getclosurevars(function).nonlocals if code.co_freevars else {}
        if function in self.program.texts:
            names.enclosed.update(enclosed)
            exec(_compiled(self.program.texts[function]), names, scope := ChainMap({}, names))
            (self._copies[id(function)],) = scope.maps[0].values()
            return
        cells, defaults = tuple(CellType() for _ in enclosed), copy.deepcopy(function.__defaults__)
        twin = self._copies[id(function)] = FunctionType(code, names, None, defaults, cells)
        twin.__kwdefaults__ = copy.deepcopy(function.__kwdefaults__)
        for cell, value in zip(cells, enclosed.values(), strict=True):
            cell.cell_contents = self.copy(value)
