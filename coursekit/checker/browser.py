"""numpy's floating-point warnings, for a browser, where numpy itself gives none."""

import ast
import warnings
from typing import Any

import numpy as np

from coursekit.checker.outcome import Probe, run
from coursekit.checker.sandbox import Program, Sandbox


class _Warner(Sandbox):
    """The first inf in a run was made from finite numbers. If numpy made it, numpy would warn."""

    met_inf = False

    def see(self, code: str, value: Any) -> Any:
        is_float = isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f"
        if is_float and not self.met_inf and np.isinf(value).any():
            self.met_inf, node = True, ast.parse(code, mode="eval").body
            called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
            is_ufunc = isinstance(getattr(np, called.removeprefix("np."), None), np.ufunc)
            is_numpy = type(value) is not float and (is_ufunc or isinstance(node, ast.BinOp))
            divides = "log" in called or isinstance(getattr(node, "op", None), ast.Div)
            if is_numpy and np.geterr()["divide" if divides else "over"] == "warn":
                warnings.warn("divide" if divides else "overflow", RuntimeWarning, stacklevel=2)
        return super().see(code, value)


def unseen_warnings(function: Any, probe: Probe) -> set[str]:
    program = function.program if isinstance(function, Sandbox) else function
    program = program if isinstance(program, Program) else Program(program)
    program = program if program.texts else program.with_texts(program.tried_on(probe).functions)
    return run(_Warner(program), probe, trial=True).warned
