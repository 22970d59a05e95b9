"""Judging held-back predictions. Every interval counts cases, and allows for the luck of training.

A figure is a mean over rows, so each row has a pull on it, and its variance is the sum of the
cases' squared pulls. That takes the predictions as fixed. But each fold also trains the others'
models, which adds a covariance. benchmarks/intervals.py measures how well we allow for it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from statsmodels.stats.proportion import proportion_confint

from coursekit.study.showing import percent
from helpers.metrics import confusion_matrix
from helpers.validation import Array

RECALLS = (0.5, 0.8, 0.95)
Measure = tuple[
    float, Array, float
]  # A figure, each case's pull, and the least its rows are worth.


@dataclass(frozen=True)
class HeldBack:
    p: Array  # From cross-validation.
    fitted: Array  # From the model of all rows.
    y: Array
    cases: Array
    folds: int

    def auc(self) -> tuple[float, float, float]:
        """The figure, and the ends of its 95% interval."""
        # Leaving out one fold in k moves the weights by 1 / (k - 1) of their variance.
        return self._with_interval(self._auc, len(self.y), self.folds - 1)

    def share(self, name: str, threshold: float) -> tuple[float, float, float]:
        """The same for "recall", "precision" or "accuracy". Of no rows, it is NaN."""
        rows = self._counted(name, self.p >= threshold).sum()
        if not rows:
            return np.nan, np.nan, np.nan
        # The rows that cross a threshold grow in number with that move, not with its square.
        return self._with_interval(
            partial(self._share, name, threshold), rows, (self.folds - 1) ** 0.5
        )

    def thresholds(self, chosen: float) -> pd.DataFrame:
        """The user's threshold, and the highest of two digits that reach each of RECALLS."""
        candidates, two_digits = {chosen}, Context(prec=2, rounding=ROUND_FLOOR)
        for exact in np.quantile(self.p[self.y == 1], np.subtract(1, RECALLS), method="lower"):
            if exact > 0:
                candidates.add(float(two_digits.create_decimal(str(min(exact, 0.99)))))
        rows = {}
        for threshold in sorted(candidates, reverse=True):
            (_, false_alarms), (missed, _) = confusion_matrix(self.p >= threshold, self.y)
            row = {"missed": f"{missed:,}", "false alarms": f"{false_alarms:,}"}
            for name in "recall", "precision", "accuracy":
                share, low, high = self.share(name, threshold)
                words = f"{percent(share)} ({100 * low:.1f} to {100 * high:.1f})"
                row[name] = "no rows" if np.isnan(share) else words
            rows[f"{threshold:g}" + " (yours)" * (threshold == chosen)] = row
        return pd.DataFrame.from_dict(rows, "index").rename_axis(columns="threshold")

    def _with_interval(
        self, measure: Callable[[Array], Measure], rows: int, scale: float
    ) -> tuple[float, float, float]:
        """Wilson's interval, from as many independent rows as would give this variance."""
        figure, pulls, worth = measure(self.p)
        if (variance := pulls @ pulls) > 1e-20:
            training = scale * np.sum((pulls - measure(self.fitted)[1]) ** 2)
            variance += min(training, variance)  # A covariance is at most the variance.
            worth = min(figure * (1 - figure) / variance, rows)
        low, high = proportion_confint(figure * worth, worth, method="wilson")
        return figure, abs(low), high

    def _auc(self, p: Array) -> Measure:
        """The pulls are DeLong's."""
        ranks, pulls, held = rankdata(p), np.zeros(len(p)), []
        for label in 0, 1:
            rows = self.y == label
            beaten = (ranks[rows] - rankdata(p[rows])) / (~rows).sum()  # Of the other class.
            right = beaten if label else 1 - beaten
            held.append(count := np.count_nonzero(np.bincount(self.cases[rows])))
            pulls[rows] = (right - right.mean()) / rows.sum() * np.sqrt(count / (count - 1))
        return right.mean(), np.bincount(self.cases, pulls), float(min(held))

    def _share(self, name: str, threshold: float, p: Array) -> Measure:
        rows = self._counted(name, p >= threshold)
        hits, count = rows & ((p >= threshold) == self.y), max(rows.sum(), 1)
        share, sizes = hits.sum() / count, np.bincount(self.cases, rows)
        as_copies = count**2 / max(float(sizes @ sizes), 1)  # If a case's rows were all alike.
        return share, np.bincount(self.cases, hits - share * rows) / count, as_copies

    def _counted(self, name: str, called: Array) -> Array:
        return {"recall": self.y == 1, "precision": called, "accuracy": self.y >= 0}[name]
