"""The model's columns: the table's own, or those that formulaic builds from a formula."""

import ast
import functools
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula, model_matrix
from formulaic.errors import FormulaicError
from formulaic.transforms import TRANSFORMS
from formulaic.utils.code import sanitize_variable_names

from coursekit.study.showing import quoted
from coursekit.tables.table import Table
from helpers.validation import Array, require

# Beyond its knots, bs() would refuse all the rows. A gap refuses just the row that lies there.
CONTEXT = {
    "bs": functools.wraps(TRANSFORMS["bs"])(functools.partial(TRANSFORMS["bs"], extrapolation="na"))
}
EVERY_FEATURE = "every feature"


@dataclass(frozen=True)
class Term:
    """Columns that belong together: a number, a category's indicators, a spline or a product."""

    name: str
    features: frozenset[str]
    positions: list[int]
    levels: list[str]  # For indicators: the reference, then a level for each column.


class Design:
    """`names` and `terms` describe the columns that `columns(X)` makes from a Table's X."""

    def __init__(self, data: Table, formula: str | None, X: Array) -> None:
        self._plan, self._spec = data.plan, None
        self.names = list(data.names)
        self.terms = [
            Term(each.name, frozenset([each.name]), data.plan.positions(each.name), [*each.levels])
            for each in data.plan.features
        ]
        if formula:
            self._follow(formula, data.target, self._rows(X))
        self.features = [x for x in data.rows if any(x in term.features for term in self.terms)]

    @property
    def learned(self) -> bool:
        """Has the formula taken something from the rows, such as a spline's knots?"""
        return self._spec is not None and any(self._spec.transform_state.values())

    def columns(self, X: Array) -> Array:
        """A row for which the formula has no value, as for the log of 0, holds NaN."""
        if self._spec is None:
            return X
        rows = self._rows(X)
        with _explained():
            columns = np.array(self._spec.get_model_matrix(rows, CONTEXT), dtype=float)
            for spec in self._indicators:  # formulaic would take an unknown level for the first.
                columns[~np.asarray(spec.get_model_matrix(rows, CONTEXT)).any(axis=1)] = np.nan
        return np.where(np.isfinite(columns), columns, np.nan)

    def _rows(self, X: Array) -> pd.DataFrame:
        rows: dict[str, Any] = {}
        for feature in self._plan.features:
            own = X[:, self._plan.positions(feature.name)]
            if feature.levels:
                codes = (own @ np.arange(1, len(feature.levels))).astype(int)
                rows[feature.name] = pd.Categorical.from_codes(codes, [*feature.levels])
            else:
                rows[feature.name] = own[:, 0]
        return pd.DataFrame(rows)

    def _follow(self, formula: str, target: str, rows: pd.DataFrame) -> None:
        outcome, terms = _parse(formula, list(rows))
        require(
            outcome in (None, target),
            f"The formula starts with {outcome!r}, but the target is {target!r}. "
            "Set `target`, and write only what follows the ~.",
        )
        if unknown := [name for name in _variables(terms) if name not in rows]:
            raise ValueError(
                f"The formula names {quoted(unknown)}, but the features are {quoted(rows)}. "
                "Check the spelling, or list what you need in `features`."
            )
        options = {"context": CONTEXT, "na_action": "ignore", "output": "numpy"}
        with _explained():
            self._spec = spec = model_matrix(terms, rows, **options).model_spec
            levels = {factor.expr: each.levels for factor, each in spec.factor_contrasts.items()}
            self._indicators = [
                model_matrix(f"0 + {name}", rows, **options).model_spec
                for name in levels
                if name not in rows
            ]
        self.names, self.terms = ["intercept", *spec.column_names[1:]], []
        for name in levels:  # Name each indicator as read_table does.
            for level, mark in product(levels[name], ["T.", ""]):
                old, new = f"{name}[{mark}{level}]", f"{name}={level}"
                self.names = [each.replace(old, new) for each in self.names]
        for term, positions in list(spec.term_indices.items())[1:]:
            shown = []
            name = ":".join(factor.expr for factor in term.factors)
            own = {f"{name}={level}": str(level) for level in levels.get(name, [])}
            if all(self.names[j] in own for j in positions):
                shown = [own.pop(self.names[j]) for j in positions]
                shown = [*own.values(), *shown] if len(own) == 1 else []
            self.terms.append(Term(name, frozenset(_variables([term])), positions, shown))


def features_for(formula: str | None, features: Any = None) -> Any:
    """The columns that a formula names, so that a gap in any other costs no row."""
    if not formula:
        return features
    named = _variables(_parse(formula, [EVERY_FEATURE])[1])
    return features if EVERY_FEATURE in named else named


def _parse(formula: str, features: list[str]) -> tuple[str | None, Any]:
    """What stands before any ~, and the terms. `features` is what a full stop stands for."""
    example = 'such as "sex * age", with backticks round a name like `blood pressure`'
    require(isinstance(formula, str), f"The formula must be text, {example}.")
    with _explained():
        parsed: Any = Formula(formula, _context={"__formulaic_variables_available__": features})
    outcome, terms = getattr(parsed, "lhs", None), getattr(parsed, "rhs", parsed)
    require(hasattr(terms, "insert") and len(terms), f"Write one sum of terms, {example}.")
    require(terms[0] == "1", "The model needs its intercept. Take the 0 or - 1 out of the formula.")
    require(_variables(terms), f"The formula names no feature. Write a sum of terms, {example}.")
    if outcome is None:
        return None, terms
    return " + ".join(factor.expr for term in outcome for factor in term.factors), terms


def _variables(terms: Any) -> list[str]:
    """formulaic's own list misses the names inside bs() and cuts a name at its full stop."""
    found = []
    for factor in (factor for term in terms for factor in term.factors):
        if factor.eval_method.value == "lookup":
            found.append(factor.expr)
        elif factor.eval_method.value == "python":
            aliases: dict[str, str] = {}
            nodes = list(ast.walk(ast.parse(sanitize_variable_names(factor.expr, {}, aliases))))
            tools = [node.func for node in nodes if isinstance(node, ast.Call)]
            tools += [node.value for node in nodes if isinstance(node, ast.Attribute)]
            names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in tools]
            found += [aliases.get(name, name) for name in names]
    return list(dict.fromkeys(found))


@contextmanager
def _explained() -> Iterator[None]:
    """What formulaic warns of comes out as NaN, which the callers report row by row."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (FormulaicError, SyntaxError, TypeError, ValueError) as error:
        raise ValueError(
            f"Cannot use the formula: {str(error).splitlines()[0]}\n"
            "Put backticks round a name that holds spaces or signs: `blood pressure`."
        ) from None
