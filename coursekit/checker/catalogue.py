"""Exercises as data: a solution, the inputs to try, and each known mistake as an edit."""

import linecache
import math
import sys
import tomllib
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from inspect import signature
from itertools import combinations
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

import helpers
from coursekit.checker.browser import unseen_warnings
from coursekit.checker.outcome import Outcome, Probe, run
from helpers import model
from helpers.validation import require

FILES = sorted(Path(__file__).parent.glob("exercises/*.toml"))
# What a solution, a mistake or an expression among the inputs may use.
NAMES: dict[str, Any] = {"np": np, "math": math, "helpers": helpers} | {
    name: getattr(model, name) for name in ("sigmoid", "cost", "gradient", "hessian")
}


@cache
def shared_inputs(size: int) -> dict[str, Any]:
    """Inputs under their usual names. None is square, balanced or zero: mistakes hide there."""
    m, columns = [(3, 2), (7, 3), (40, 4)][min(size, 2)]
    generator = np.random.default_rng(size + 1)
    X = model.add_intercept(generator.uniform(-1, 3, (m, columns - 1)).round(1))
    w = np.array([-0.75, 0.5, 0.3, -0.4])[:columns]
    y = (np.arange(m) % 3 != 1).astype(int)
    z = (X @ w).round(2)
    return {"X": X, "y": y, "w": w, "z": z, "p": model.sigmoid(z).round(2), "m": m}


@cache
def _compiled(source: str) -> CodeType:
    name = f"<exercise {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    with warnings.catch_warnings(action="ignore"):  # Python frowns on some of the mistakes.
        return compile(source, name, "exec")


def _varied(value: Any, generator: np.random.Generator) -> Any:
    """Another input of the same kind: its ties, zeros and ones stay, and so does its range."""
    array = np.asarray(value)
    if array.dtype.kind in "ib" and array.ndim:
        return generator.permutation(array)
    if array.dtype.kind != "f":
        return value
    distinct, places = np.unique(array, return_inverse=True)
    lowest = -1 if array.ndim and (array < 0).any() else 0.2
    # Sums of 1024ths are exact, so that a constant column still has no spread.
    scaled = np.round(distinct * generator.uniform(lowest, 1, len(distinct)) * 1024) / 1024
    varied = np.where((distinct == 1) | (scaled == 0), distinct, scaled)[places]
    return varied.reshape(array.shape) if array.ndim else varied.item()


@dataclass(frozen=True)
class Mistake:
    says: str
    edit: list[str]  # A piece of the solution, then each way of getting that piece wrong.
    alone: str = ""  # Said first, unless a second mistake makes it untrue.
    when: str = "False"  # Recognizes the rest of its family, from `got` and `expected`.


@dataclass(frozen=True)
class Exercise:
    name: str
    solution: str
    hint: str
    inputs: dict[str, list[Any]] = field(default_factory=dict)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    remarks: list[dict[str, Any]] = field(default_factory=list)
    planted: bool = False  # The learner starts from code that holds every mistake.
    no_warnings: bool = False
    any_column_order: bool = False
    _outcomes: dict[tuple[str, int], Outcome] = field(default_factory=dict, init=False, repr=False)

    def compile(self, source: str) -> Callable[..., Any]:
        namespace = dict(NAMES)
        exec(_compiled(source), namespace)
        return namespace[self.name]

    def probe(self, size: int, given: dict[str, Any]) -> Probe:
        """Arguments by name. A list becomes an array, and a text is an expression."""
        values = dict(shared_inputs(size))
        for name, value in given.items():
            if isinstance(value, str):
                value = eval(value, NAMES | values)
            values[name] = np.array(value) if isinstance(value, list) else value
        return {name: values[name] for name in signature(self.compile(self.solution)).parameters}

    @cached_property
    def probes(self) -> list[Probe]:
        """The inputs to try, smallest first. A list that runs out repeats its last entry."""
        count = max([3, *map(len, self.inputs.values())])
        return [
            self.probe(k, {name: each[min(k, len(each) - 1)] for name, each in self.inputs.items()})
            for k in range(count)
        ]

    @cached_property
    def tries(self) -> list[Probe]:
        """The probes, then variations of them, on which a mere coincidence is unlikely to last."""
        generator, solution = np.random.default_rng(0), self.compile(self.solution)
        small = [probe for probe in self.probes if sum(map(np.size, probe.values())) < 60]
        varied = [
            {name: _varied(value, generator) for name, value in probe.items()}
            for probe in self.probes + small * 4
        ]
        return self.probes + [probe for probe in varied if run(solution, probe).is_finite]

    def remark_probes(self) -> Iterator[tuple[Probe, Outcome, str]]:
        """Each extra try for a right answer, what is expected of it, and what to say if not."""
        for remark in self.remarks:
            probe = self.probe(0, self.probes[0] | remark["inputs"])
            expected = np.asarray(eval(remark["expected"], NAMES | probe))
            yield probe, Outcome(value=expected), remark["says"]

    def run(self, function: Callable[..., Any], k: int, trial: bool = False) -> Outcome:
        probe = self.probes[k] if k < len(self.probes) else self.tries[k]
        outcome = run(function, probe, self.any_column_order, trial)
        if self.no_warnings and sys.platform == "emscripten":
            outcome.warned |= unseen_warnings(function, probe)
        return outcome

    def outcome(self, source: str, k: int) -> Outcome:
        """What the solution, or a wrong form of it, does on try number k."""
        if (source, k) not in self._outcomes:
            try:
                self._outcomes[source, k] = self.run(self.compile(source), k)
            except SyntaxError as error:  # The edits of two mistakes may clash.
                self._outcomes[source, k] = Outcome(error=error)
        return self._outcomes[source, k]

    def expected(self, k: int) -> Outcome:
        return self.outcome(self.solution, k)

    def accepts(self, outcome: Outcome, k: int) -> bool:
        expected = self.expected(k)
        fits = outcome.shape == expected.shape or not expected.shape
        return fits and outcome.agrees_with(expected, self.no_warnings)

    def suspects(self, most: int) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each set of known mistakes, smallest first, with each wrong solution that makes them."""
        for count in range(1, most + 1):
            for names in combinations(self.mistakes, count):
                yield from ((names, source) for source in self.with_mistakes(names))

    def with_mistakes(self, names: tuple[str, ...]) -> list[str]:
        """The solution with all these mistakes made, in each of their forms."""
        sources = [self.solution]
        for name in names:
            right, *wrongs = self.mistakes[name].edit
            sources = [s.replace(right, wrong) for s in sources if right in s for wrong in wrongs]
        return sources


@cache
def _read(path: Path) -> dict[str, Exercise]:
    found = {}
    for name, entry in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
        try:
            mistakes = {key: Mistake(**value) for key, value in entry.pop("mistakes", {}).items()}
            exercise = found[name] = Exercise(name, mistakes=mistakes, **entry)
        except (TypeError, AttributeError) as error:
            raise ValueError(f"{path.name}: fix the keys of [{name}]: {error}") from None
        require(f"def {name}(" in exercise.solution, f"{path.name}: [{name}] must define {name}().")
        for key in mistakes:
            require(
                exercise.with_mistakes((key,)),
                f'{path.name}: the edit of "{key}" must list a piece of the solution of {name}, '
                "then at least one wrong form of that piece.",
            )
    return found


@cache
def exercises() -> dict[str, Exercise]:
    return {name: exercise for path in FILES for name, exercise in _read(path).items()}


def exercise_named(name: str) -> Exercise:
    """Until more are needed, only its own file is read. All would take longer than a check."""
    for path in [] if exercises.cache_info().currsize else FILES:
        if f"\n[{name}]\n" in "\n" + path.read_text(encoding="utf-8") and name in _read(path):
            return _read(path)[name]
    known = exercises()
    require(name in known, f"There is no exercise {name!r}. The exercises are: {', '.join(known)}.")
    return known[name]


def add_exercises(path: str | Path) -> None:
    """Make the exercises in a TOML file known to `check`. The file holds code that will be run."""
    added = _read.__wrapped__(Path(path))  # Afresh, for it may have been edited.
    for name, exercise in added.items():
        try:
            for k in range(len(exercise.probes)):
                if exercise.expected(k).value is None:
                    raise exercise.expected(k).error or ValueError("it returns no numbers")
            list(exercise.remark_probes())
        except Exception as error:
            words = "cannot be run. Check its solution, `inputs` (a list for each) and `remarks`"
            raise ValueError(f"{Path(path).name}: [{name}] {words}: {error!r}") from None
    exercises().update(added)
