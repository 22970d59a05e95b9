"""The table of odds ratios, and what a reader must know to read it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from coursekit.study.checks import may_be_codes
from coursekit.study.design import Term
from coursekit.study.showing import counted, number, quoted
from coursekit.study.training import Model
from coursekit.tables.table import Table
from helpers.inference import standard_errors
from helpers.model import sigmoid
from helpers.validation import Array

FEW_CASES = 50  # With fewer, the usual cluster-robust intervals are too narrow.
TOO_FEW_CASES = 5  # A cluster-robust error from fewer can be near 0, whatever the truth.
CASES_PER_WEIGHT = 10  # The usual rule of thumb.


class OddsRatios:
    """`table` has a row for each weight, and one for each category's reference level."""

    def __init__(self, model: Model, data: Table, cases: Array, numbers: list[str]) -> None:
        self.model, self.y, self.cases = model, data.y, cases
        self.case_count = int(cases.max()) + 1
        self.repeats = self.case_count < len(cases)
        self.few_cases = self.repeats and self.case_count < FEW_CASES
        terms = model.design.terms
        widths = Counter(
            name
            for term in terms
            if len(term.features) == 1 and not term.levels
            for name in [*term.features] * len(term.positions)
        )
        self.curved = [name for name, width in widths.items() if width > 1]
        self.joined = sorted({name for t in terms if len(t.features) > 1 for name in t.features})

        X, p = model.columns(data.X), model.probability(data.X)
        slopes = [t.name for t in terms if t.name in data.rows and t.positions[0] in model.kept]
        unsure = data.rows.loc[data.used, [x for x in slopes if x not in [*self.curved, *numbers]]]
        self.codes = {
            name: f"{name!r} ({x.nunique()} whole numbers, from {x.min():.0f} to {x.max():.0f})"
            for name, x in unsure.select_dtypes("number").items()
            if may_be_codes(x, data.y, p, cases)
        }
        self._column = dict(zip(model.kept, X.T, strict=True))
        rows = [self._row("intercept", 0, "", np.nan), *(r for t in terms for r in self._rows(t))]
        table = pd.DataFrame(rows).set_index("name").rename_axis(None)
        for name, values in ("weight", model.weights), ("std. error", self._errors(X)):
            table[name] = table["position"].map(dict(zip(model.kept, values, strict=True)))

        too_few = self.repeats & (table.pop("support") < TOO_FEW_CASES) & table["weight"].notna()
        self.withheld = list(table.index[too_few])
        w, errors, step = table["weight"], table["std. error"].mask(too_few), table["step"]
        curve = stats.t(self.case_count - 1) if self.few_cases else stats.norm
        with np.errstate(over="ignore"):
            for name, side in ("odds ratio", 0), ("95% from", -1), ("to", 1):
                reach = side * curve.ppf(0.975) * errors if side else 0
                table[name] = np.exp((w + reach) * step)
        z = (w / errors).where(table["position"] > 0)
        table["p-value"] = 2 * curve.sf(z.abs())
        self.fitted = table.pop("position").notna()
        self.table = table

    def _errors(self, X: Array) -> Array:
        w, y = self.model.weights, self.y
        if self.model.method == "penalty" or self.case_count == 1:
            return np.full(len(w), np.nan)
        if not self.repeats:
            return standard_errors(w, X, y)
        robust = (_leaving_each_out if self.few_cases else standard_errors)(w, X, y, self.cases)
        if self.model.method == "Firth":  # Separated rows leave almost no residual to go by.
            return np.maximum(robust, standard_errors(w, X, y))
        return robust

    def _rows(self, term: Term) -> Iterator[dict[str, Any]]:
        names = self.model.design.names
        fitted = [j for j in term.positions if j in self._column]
        if term.levels and fitted:
            level_at = dict(zip([-1, *term.positions], term.levels, strict=True))
            reference = " or ".join(level for j, level in level_at.items() if j not in fitted)
            others = np.all([self._column[j] == 0 for j in fitted], axis=0)
            yield self._row(f"{term.name}={reference}", None, "reference", np.nan, others)
            for j in fitted:
                yield self._row(names[j], j, f"vs {reference}", 1, self._column[j] == 1, others)
            return
        for j in fitted:
            x = self._column[j]
            low, high = x.min(), x.max()
            if term.features.intersection(self.curved):
                yield self._row(names[j], j, "part of a curve", np.nan)
            elif ((x == low) | (x == high)).all():
                words = f"{high:,.10g} vs {low:,.10g}" if len(term.features) == 1 else "product"
                yield self._row(names[j], j, words, high - low, x == high, x == low)
            else:  # The largest power of ten within two standard deviations.
                # A product with an indicator is 0 outside its group, which is no real spread.
                spread = (x[x != 0].std() if len(term.features) > 1 else 0) or x.std()
                step = 10 ** np.floor(np.log10(2 * spread))
                step = max(step, 1) if (x == x.round()).all() else step
                words = "per" if len(term.features) == 1 else "product, per"
                doubt = ", IF NOT CODES" * (term.name in self.codes)
                yield self._row(names[j], j, f"{words} {step:,.12g}{doubt}", step)

    def _row(
        self, name: str, position: int | None, compared: str, step: float, *groups: Array
    ) -> dict[str, Any]:
        """`groups` marks the rows that the weight is about, then those that it compares with."""
        y = self.y[groups[0]] if groups else self.y
        held = [np.count_nonzero(np.bincount(self.cases[rows])) for rows in groups]
        return {
            "name": name,
            "position": position,
            "compared": compared,
            "step": step,
            "rows": len(y),
            "class 1": int(y.sum()),
            "support": min(held, default=self.case_count),
        }

    def in_words(self) -> pd.DataFrame:
        table = self.table.iloc[1:]
        shown = table[["compared"]].join(table[["rows", "class 1"]].map("{:,}".format))
        shown["odds ratio"] = table["odds ratio"].map(number)
        shown["95% interval"] = [
            "" if pd.isna(low) else f"{number(low)} to {number(high)}"
            for low, high in zip(table["95% from"], table["to"], strict=True)
        ]
        shown["p-value"] = [
            "" if pd.isna(p) else "<0.001" if p < 0.001 else f"{p:.3f}" for p in table["p-value"]
        ]
        return shown

    def notes(self, rarer_cases: int) -> Iterator[str]:
        terms, weights = self.model.design.terms, len(self.model.weights) - 1
        if self.model.method == "penalty":
            return
        if self.repeats:
            is_firth = self.model.method == "Firth"
            yield (
                f"The {len(self.y):,} rows come from {counted(self.case_count, 'case')}, so the "
                "intervals are cluster-robust: they allow for a case's rows being alike."
                + " Where the plain interval is wider, it is shown instead." * is_firth
                + " They are widened for so few cases." * self.few_cases
            )
        if self.withheld:
            yield (
                f"No interval for {quoted(self.withheld)}: one side of the comparison has fewer "
                f"than {TOO_FEW_CASES} cases."
            )
        for term in terms:
            if term.levels and (start := f"{term.name}={term.levels[0]}") in self.table.index:
                sizes = self.table["rows"].reindex([f"{term.name}={x}" for x in term.levels])
                best = term.levels[sizes.argmax()]
                can_choose = term.name in term.features and len(term.levels) > 2
                if can_choose and 10 * sizes[start] < sizes.max():
                    yield (
                        f"The reference {start!r} has only {counted(int(sizes[start]), 'row')}, "
                        f"which widens the intervals of {term.name!r}. To compare with its "
                        f"largest category, put {term.name!r}: {best!r} in `categories`."
                    )
        if self.joined:
            yield (
                f"The formula combines {quoted(self.joined)}. With a * b, a feature's own odds "
                "ratio holds only where its partner is 0 or at its reference, and the product's "
                "row is the factor by which that odds ratio changes."
            )
        if self.curved:
            yield (
                f"A curve has no single odds ratio. To see the effect of {quoted(self.curved)}, "
                "predict new rows that differ in nothing else."
            )
        if rarer_cases < CASES_PER_WEIGHT * weights:
            yield (
                f"The rarer class occurs in {counted(rarer_cases, 'case')}, for "
                f"{counted(weights, 'weight')}. A rule of thumb asks for {CASES_PER_WEIGHT} a "
                "weight, so treat the odds ratios and their intervals as rough."
            )


def _leaving_each_out(w: Array, X: Array, y: Array, cases: Array) -> Array:
    """Mancl and DeRouen's errors: from the Newton step that leaving out each case would cause."""
    p, moves = sigmoid(X @ w), []
    Q, R = np.linalg.qr(X * np.sqrt(p * (1 - p))[:, None])
    for rows in (cases == case for case in range(cases.max() + 1)):
        others = np.eye(len(w)) - Q[rows].T @ Q[rows]  # Singular if a column is this case's alone.
        slopes = np.linalg.solve(R.T, (p - y)[rows] @ X[rows])
        moves.append(np.linalg.pinv(others, 1e-8, hermitian=True) @ slopes)
    return np.linalg.norm(np.linalg.solve(R, np.transpose(moves)), axis=1)
