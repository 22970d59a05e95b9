"""A function's source, as plain text with one statement to a line, and the expressions in it."""

import ast
import linecache
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple

NAME = r"(?<![.\w])[^\W\d]\w*"
LIBRARIES = ("np", "numpy", "math", "helpers", "linalg")
VALUES = {ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Call, ast.ListComp}
VALUES |= {ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.List, ast.Tuple}


@lru_cache(maxsize=16)
def definition(function: FunctionType) -> tuple[ast.FunctionDef, str] | None:
    """The function as a plain `def`, and the cell or file that holds it, if that can be read."""
    code = function.__code__
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    try:
        nodes: list[Any] = list(ast.walk(ast.parse(source)))
    except SyntaxError:
        return None
    for node in nodes:
        if isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            body = node.body
            place = body.lineno, body.end_lineno, body.col_offset, body.end_col_offset
            is_it = place in code.co_positions()
            statements: Any = [ast.copy_location(ast.Return(body), body)]
        elif isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            is_it = code.co_firstlineno in [node.lineno, *(d.lineno for d in node.decorator_list)]
            statements = node.body
        else:
            continue
        if is_it:
            plain: Any = ast.parse(f"def {getattr(node, 'name', 'function')}(): pass").body[0]
            plain.args, plain.body = node.args, statements
            for argument in node.args.args:
                argument.annotation = None
            return ast.copy_location(plain, node), source
    return None


def plain_text(function: FunctionType) -> str:
    """The function as `ast.unparse` writes it, or nothing if its source cannot be read."""
    return ast.unparse(found[0]) if (found := definition(function)) else ""


def span(node: Any, lines: list[str]) -> tuple[int, int]:
    """Where a node starts and ends, in a text that has these lines and no expression on two."""
    line, start = lines[node.lineno - 1], sum(map(len, lines[: node.lineno - 1])) + node.lineno - 1
    before, through = line.encode()[: node.col_offset], line.encode()[: node.end_col_offset]
    return start + len(before.decode()), start + len(through.decode())  # Python counts in bytes.


class Piece(NamedTuple):
    """An expression that has a value to compute with."""

    node: Any
    start: int
    end: int
    code: str
    parts: list["Piece"]  # The pieces that it is made of.
    is_whole: bool  # It is all that its line computes.


def _is_value(node: Any, parent: ast.AST) -> bool:
    if type(node) not in VALUES or node is getattr(parent, "func", None):
        return False
    if type(node) is ast.Constant:
        return not isinstance(node.value, str)
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    is_library = getattr(node, "id", getattr(node, "attr", "")) in LIBRARIES
    return is_read and not is_library and ast.Slice not in map(type, getattr(node, "elts", []))


def pieces(text: str) -> list[Piece]:
    """Each comes after its parts."""
    lines, found = text.split("\n"), []

    def parts(parent: ast.AST) -> list[Piece]:
        outermost = []
        for node in ast.iter_child_nodes(parent):
            is_leaf = type(node) in (ast.Name, ast.Constant, ast.JoinedStr) or not node._fields
            inner = [] if is_leaf else parts(node)
            if _is_value(node, parent):
                start, end = span(node, lines)
                is_whole = isinstance(parent, ast.stmt)
                inner = [Piece(node, start, end, text[start:end], inner, is_whole)]
                found.extend(inner)
            outermost += inner
        return outermost

    parts(ast.parse(text))
    return found
