"""What the solution adds to the search: edits that borrow from it, and the order to try all in."""

import ast
import contextlib
import re
from collections.abc import Iterator
from types import FunctionType
from typing import NamedTuple

import numpy as np

from coursekit.checker.catalogue import Exercise
from coursekit.checker.edits import Edit, around, edits, in_place_of, variable_names
from coursekit.checker.outcome import fingerprint
from coursekit.checker.sandbox import Program
from coursekit.checker.source import NAME, pieces
from helpers.model import sigmoid

REWRITTEN = "used the wrong formula"


class Change(NamedTuple):
    edit: Edit
    function: FunctionType


class Guide:
    """The solution's steps beside the learner's, on one probe."""

    def __init__(self, exercise: Exercise, program: Program, k: int) -> None:
        self.program, self.probe = program, exercise.probes[k]
        self.solution = Program.of(exercise.compile(exercise.solution))
        (self.text,) = self.solution.texts.values()
        steps = self.probe | self.solution.tried_on(self.probe).steps
        taken = self.probe | program.tried_on(self.probe).steps
        self.ours = {code: fingerprint(value) for code, value in steps.items()}
        self.theirs = {code: fingerprint(value) for code, value in taken.items()}
        values = list(steps.values())
        # Learners may write the sigmoid out, or loop and so end on an array's last entry.
        with contextlib.suppress(KeyError, ValueError):
            z = self.probe["X"] @ self.probe["w"]
            values += [z, np.exp(-z), 1 + np.exp(-z), sigmoid(z)]
        values += [each[-1] for each in values if isinstance(each, np.ndarray) and each.ndim]
        self.right = set(map(fingerprint, values)) - {None}
        self.missing = self.right - set(self.theirs.values())

    def is_spoilt_in(self, mended: Program) -> bool:
        """Whether a variable's right array is lost or made wrong. A number may be right by luck."""
        steps = mended.tried_on(self.probe).steps
        after = {code: fingerprint(value) for code, value in steps.items()}
        return any(
            after[code] not in self.right or before not in after.values()
            for code, before in self.theirs.items()
            if code.isidentifier() and before in self.right and type(steps.get(code)) is np.ndarray
        )

    def _in_their_names(self, function: FunctionType) -> dict[str, str]:
        """What to write in their function for each of the solution's names."""
        theirs = variable_names(self.program.texts[function])
        is_main = function is next(iter(self.program.texts))
        words = dict(zip(self.probe, theirs, strict=False)) if is_main else {}
        for name in ("sigmoid", "cost", "gradient", "hessian"):
            words[name] = name if name in function.__globals__ else f"helpers.{name}"
        holders = {mark: name for name in theirs if (mark := self.theirs.get(name))}
        for name, formula in re.findall(r"(?m)^ +(\w+) = (.*)", self.text):
            is_kept = name in theirs or self.text.count(f" {name} = ") > 1
            spelt_out = name if is_kept else f"({_translated(formula, words)})"
            words.setdefault(name, holders.get(self.ours.get(name) or "", spelt_out))
        return words

    def _borrowed(self, function: FunctionType) -> Iterator[Edit]:
        """One of the solution's expressions in place of one of theirs, or around it."""
        text, words = self.program.texts[function], self._in_their_names(function)
        names, found = variable_names(text), pieces(text)
        for step in pieces(self.text):
            value = _translated(step.code, words)
            is_missing = self.ours.get(step.code) in self.missing
            for piece in found:
                if step.is_whole and piece.is_whole and piece.parts:
                    yield in_place_of(piece, 9, REWRITTEN, value)
                if len(value) <= 16 and len(piece.code) <= 16:
                    is_foreign = type(piece.node) is ast.Name and piece.code not in names
                    cost = (1.5 if is_foreign else 3.5 + bool(piece.parts)) - 1.5 * is_missing
                    yield in_place_of(piece, cost, "used the wrong value", value)
            for part in step.parts:
                wrap = self.text[step.start : part.start] + "{}" + self.text[part.end : step.end]
                wrap, inside = _translated(wrap, words), self.ours.get(part.code)
                for piece in found if len(wrap) <= 45 else []:
                    fits = is_missing and inside and self.theirs.get(piece.code) == inside
                    cost = (0.75 if fits else 3.25) + len(wrap) / 20
                    yield around(piece, cost, "left out a step", wrap)
        own = ", ".join(names[: len(self.probe)])
        if sorted(own.split(", ")) == sorted(self.probe) and (start := text.find(own)) > 0:
            yield Edit(0, "reordered the arguments", start, start + len(own), ", ".join(self.probe))

    def changes(self) -> list[Change]:
        """Every edit, likeliest first."""
        found: list[Change] = []
        for function, text in self.program.texts.items():
            idle = {(each.start, each.end, f"({each.code})") for each in pieces(text)}
            for edit in {*edits(text), *self._borrowed(function)}:
                is_aside = re.search(r"\n +(print|assert|raise)\b.*$", text[: edit.start])
                old = text[edit.start : edit.end]
                is_idle = edit[2:] in idle or edit.new == old
                # A second threshold would only hide what is wrong with the first.
                adds_threshold = edit.name == "left out a step" and " >" in edit.new.replace(
                    old, ""
                )
                if not (is_aside or is_idle or (adds_threshold and re.search(" [<>]|round", text))):
                    found.append(Change(edit, function))
        return sorted(found, key=lambda change: change.edit)


def _translated(code: str, words: dict[str, str]) -> str:
    return re.sub(NAME, lambda match: words.get(match[0], match[0]), code)
