"""A learner's notebook for the checker's tests, and slips to plant in right answers."""

import ast
import copy
import itertools
import linecache
import re
import tomllib
import warnings
from pathlib import Path

import pytest

import helpers
from coursekit.checker.catalogue import NAMES, exercises
from coursekit.checker.mending import Search

ANSWERS, FRESH_ANSWERS, BEGINNER_ANSWERS = (
    tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))["answer"]
    for name in ("answers.toml", "fresh_answers.toml", "beginner_answers.toml")
)
CELLS = itertools.count()
TRIAL_SECONDS = 0.0008  # About what one run of an edit takes, with its share of the preparation.


@pytest.fixture(autouse=True)
def counted_search(monkeypatch):
    """The search keeps its real budget but is charged by the trial, so no clock plays a part."""
    monkeypatch.setattr(Search, "spent", lambda search: search.runs * TRIAL_SECONDS)


def notebook(*cells):
    """The variables after running these cells, whose source is kept as IPython keeps it."""
    variables = NAMES | {"__name__": "__main__"}
    for source in cells:
        name = f"<cell {next(CELLS)}>"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        with warnings.catch_warnings(action="ignore"):
            exec(compile(source, name, "exec"), variables)
    return variables


def checked(name, *cells):
    return helpers.check(name, notebook(*cells)[name])


def lines_shown(result):
    spans = re.findall(r"Lines? (\d+)(?:-(\d+))?(?:, in `\w+`)?: look", result.words)
    return {k for first, last in spans for k in range(int(first), int(last or first) + 1)}


def styles(name):
    """Right answers: the solution, so that a new exercise is covered, and any that are listed."""
    listed = [each["source"] for each in ANSWERS if each["right"] and each["exercise"] == name]
    return list(
        dict.fromkeys(ast.unparse(ast.parse(s)) for s in [exercises()[name].solution, *listed])
    )


OPERATORS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
OPERATORS |= {ast.MatMult: ast.Mult, ast.Pow: ast.Mult, ast.BitAnd: ast.BitOr}
COMPARISONS = {ast.GtE: ast.Gt, ast.Gt: ast.Lt, ast.Lt: ast.GtE, ast.LtE: ast.Lt, ast.Eq: ast.NotEq}
FUNCTIONS = {"mean": "sum", "sum": "mean", "exp": "log", "log": "log10", "std": "var"}
FUNCTIONS |= {"max": "min", "zeros": "ones", "argmax": "argmin", "maximum": "minimum"}


def _altered(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _slips(node, arguments):
    match node:
        case ast.BinOp(left, op, right):
            yield from (_altered(node, op=OPERATORS.get(type(op), ast.Add)()), left)
            yield _altered(node, left=right, right=left)
            if isinstance(right, ast.BinOp):  # The brackets are left out.
                yield _altered(right, left=_altered(node, right=right.left))
        case ast.AugAssign(target, op, value):
            yield _altered(node, op=OPERATORS[type(op)]())
            yield ast.copy_location(ast.Assign([target], value), node)
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Compare(ops=[op]) if type(op) in COMPARISONS:
            yield _altered(node, ops=[COMPARISONS[type(op)]()])
        case ast.Constant(int() | float() as number):
            yield ast.Constant(number + 1)
        case ast.Attribute(attr=name) if name in FUNCTIONS:
            yield _altered(node, attr=FUNCTIONS[name])
        case ast.Name(name, ast.Load()) if name in arguments:
            yield ast.Name(arguments[arguments.index(name) - 1])
        case ast.Call(args=[only], keywords=[]):
            yield only
        case ast.Call(keywords=[_, *others]):
            yield _altered(node, keywords=others)
        case ast.Call(args=[first, second, *others]):
            yield _altered(node, args=[second, first, *others])


def planted(source):
    """Each source that has one slip more, with the line of that slip."""
    tree = ast.parse(source)
    arguments = [argument.arg for argument in tree.body[-1].args.args]
    lines = source.split("\n")
    for node in ast.walk(tree):
        for slip in _slips(node, arguments):
            line, text = lines[node.lineno - 1], ast.unparse(slip)
            text = text if isinstance(slip, ast.stmt) else f"({text})"
            line = line[: node.col_offset] + text + line[node.end_col_offset :]
            edited = "\n".join([*lines[: node.lineno - 1], line, *lines[node.lineno :]])
            yield ast.unparse(ast.parse(edited)), node.lineno
