"""Small edits of a function's text, any one of which might undo a slip."""

import ast
import difflib
import re
import tomllib
from collections.abc import Iterator
from itertools import accumulate, permutations, product
from pathlib import Path
from typing import NamedTuple

from coursekit.checker.source import Piece, pieces

TABLES = tomllib.loads(Path(__file__).with_name("edits.toml").read_text(encoding="utf-8"))
REWRITES = TABLES["rewrites"] + [
    (cost, name, re.escape(one) if " " in one else rf"\b{re.escape(one)}\b", group)
    for cost, name, group in TABLES["groups"]
    for one in group
]
OPERATOR = r" (?:[-+*/@&|<>]|\*\*|[<>=!]=) "
MOVED = "put a line in the wrong place"


class Edit(NamedTuple):
    cost: float  # Higher for rarer slips.
    name: str
    start: int
    end: int
    new: str

    def made_in(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]


def in_place_of(piece: Piece, cost: float, name: str, new: str) -> Edit:
    return Edit(cost, name, piece.start, piece.end, f"({new})")


def around(piece: Piece, cost: float, name: str, wrap: str) -> Edit:
    """Put the piece in the `{}` of the wrap. A step is most often left off a whole line."""
    if piece.is_whole:
        cost = min(cost, max(cost - 1.5, 1.5 + cost / 8))
    cost += isinstance(piece.node, ast.Constant)
    return in_place_of(piece, cost, name, wrap.replace("{}", f"({piece.code})"))


def _words(text: str) -> Iterator[Edit]:
    for cost, name, pattern, replacements in REWRITES:
        for match in re.compile(pattern).finditer(text, text.index("\n")):
            for new in replacements:
                yield Edit(cost, name, *match.span(), match.expand(new) if "\\" in new else new)


def _stretches(code: str) -> list[tuple[int, int]]:
    """The starts and ends of all that could be put in brackets."""
    starts = {0} | {m.end() for m in re.finditer(rf"{OPERATOR}|[(\[]|, |-(?! )", code)}
    ends = {len(code)} | {m.start() for m in re.finditer(rf"{OPERATOR}|[)\],]|\.\w+\(", code)}
    depth = list(accumulate(((c in "([") - (c in ")]") for c in code), initial=0))
    pairs = sorted(product(starts, ends))
    return [(a, b) for a, b in pairs if a < b and depth[a] == depth[b] == min(depth[a:b])]


def _brackets(line: Piece) -> Iterator[Edit]:
    """Add a pair, or take a pair off and put it back with one end moved."""
    code, name, opened = line.code, "misplaced a bracket", []
    for a, b in _stretches(code):
        if re.search(OPERATOR, code[a:b]):
            yield Edit(1.25, name, line.start + a, line.start + b, f"({code[a:b]})")
    for match in re.finditer(r"[\w.]*\(|\)", code):
        if match[0] != ")":
            opened.append(match)
            continue
        head = opened.pop()
        bare = code[: head.start()] + code[head.end() : match.start()] + code[match.end() :]
        left, right = head.start(), match.start() - len(head[0])
        for a, b in _stretches(bare):
            if (a == left) != (b == right):
                start, end = min(a, left), max(b, right)
                new = f"{bare[start:a]}{head[0]}{bare[a:b]}){bare[b:end]}"
                place = line.start + start, line.start + end + len(head[0]) + 1
                yield Edit(1.75, name, *place, new)
                if head[0] != "(" and (start, end) == (left, right):  # What it lets go stays put.
                    yield Edit(1.75, name, *place, f"({new})")


def _alternatives(piece: Piece, text: str, names: list[str]) -> Iterator[Edit]:
    """Expressions that might have been meant in place of this one."""
    node, parts = piece.node, sorted(piece.parts, key=lambda part: part.start)
    cost, name = (1, "got one sign wrong") if type(node) is ast.UnaryOp else (2, "added a step")
    yield from (in_place_of(piece, cost, name, part.code) for part in parts)
    is_symmetric = isinstance(getattr(node, "op", None), ast.Add | ast.Mult | ast.BitAnd)
    can_swap = len(parts) <= 3 and not is_symmetric and type(node) is not ast.Subscript
    for order in list(permutations(parts))[1:] if can_swap else []:
        new = text[: piece.end]
        for place, part in reversed(list(zip(parts, order, strict=True))):
            new = in_place_of(place, 0, "", part.code).made_in(new)
        yield in_place_of(piece, 0.75 + len(parts) / 4, "swapped two values", new[piece.start :])
    if type(node) is ast.Name:
        typos = [] if node.id in names else difflib.get_close_matches(node.id, names, 3, 0.5)
        for other in names:
            is_typo = other in typos or other == node.id.swapcase()
            yield in_place_of(piece, 0.5 if is_typo else 1.75, "used the wrong variable", other)
    if type(getattr(node, "value", None)) in (int, float):
        for number in (0, 1, node.value + 1, abs(node.value - 1), 0.5, 2):
            yield in_place_of(piece, 1.5 if number else 1.55, "used the wrong number", repr(number))
        is_usual = node.value in (0, 1, 2)
        for other in names:
            yield in_place_of(piece, 4 if is_usual else 2, "typed in a number", other)
            if other in ("X", "y", "w"):
                yield in_place_of(piece, 4 if is_usual else 1, "typed in a count", f"len({other})")
    if getattr(getattr(node, "func", None), "attr", "") in TABLES["reducers"]:
        call = piece.code[:-1] + ("" if piece.code.endswith("()") else ", ")
        for option in TABLES["options"]:
            yield in_place_of(piece, 1.5, "left out an option", f"{call}{option})")
    for cost, name, wraps in TABLES["wraps"]:
        yield from (around(piece, cost, name, wrap) for wrap in wraps)
    for other, operator in product(names, "*/") if piece.is_whole else []:
        yield around(piece, 4.5, "left out a step", f"{{}} {operator} {other}")


def _statements(text: str, names: list[str]) -> Iterator[Edit]:
    lines = list(re.finditer(r"(?m)^( +)(.*)$", text))
    for k, line in enumerate(lines):
        indent, statement = line.groups()
        if statement.endswith(":"):
            continue
        for other in (indent[4:], indent[8:], indent + "    "):
            yield Edit(1.5, MOVED, *line.span(), other + statement)
        yield Edit(2, "added a step", *line.span(), indent + "pass")
        if not re.search(r" [-+*/]?= |^(return|print|break|pass)\b", statement):
            for target in ["return", *(f"{name} =" for name in names if name in statement)]:
                cost = 2.5 if target == "return" and line is not lines[-1] else 1
                yield Edit(cost, "threw a result away", *line.span(2), f"{target} {statement}")
        elif (stored := statement.split(" = ")[0]) in names:  # As in `new_w = w - step`.
            is_used_once = len(re.findall(rf"\b{stored}\b", text)) <= 2
            for other in (name for name in names if is_used_once and name in statement):
                new = re.sub(rf"\b{stored}\b", other, text[line.start() :])
                yield Edit(1.8, "used the wrong variable", line.start(), len(text), new)
        for loop in lines[k + 1 : k + 4]:
            if loop[2].startswith(("for ", "while ")):
                inside = f"{text[line.end() + 1 : loop.end()]}\n{loop[1]}    {statement}"
                yield Edit(1, MOVED, line.start(), loop.end(), inside)


def variable_names(text: str) -> list[str]:
    """A function's arguments, then its variables."""
    nodes = list(ast.walk(ast.parse(text)))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    stored = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return list(dict.fromkeys(names + [node.id for node in stored]))


def edits(text: str) -> Iterator[Edit]:
    """Some will not compile, and some change nothing."""
    names = variable_names(text)
    yield from _words(text)
    yield from _statements(text, names)
    for piece in pieces(text):
        yield from _alternatives(piece, text, names)
        if piece.is_whole and not re.search("['\"]", piece.code):
            yield from _brackets(piece)
