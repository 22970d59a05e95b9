"""How often lesson 13's 95% intervals hold the truth: python benchmarks/intervals.py [TABLES]

Features are standard normal. The truth of a test figure is the final model's on 20,000 fresh
cases; recall, precision and accuracy are at the threshold 0.5. The odds ratio is the first
feature's. Tables whose rarer class has under five cases are drawn again.
"""

import contextlib
import io
import sys

import numpy as np
import pandas as pd

import helpers
from helpers.validation import Array

KINDS: dict[str, tuple[int, list[float], int]] = {  # Cases, true weights, rows of a case.
    "30 rows": (30, [0, 1, 0.5], 1),
    "60 rows": (60, [-1, 1, 0.5, 0, 0], 1),
    "60 rows, no signal": (60, [0] * 5, 1),
    "60 rows, often separated": (60, [0, 5, 3, 0, 0], 1),
    "60 rows, 10 features": (60, [0, 1, 0.5] + [0] * 8, 1),
    "200 rows, 6% in class 1": (200, [-3.3, 1, 0.5, 0, 0], 1),
    "300 rows, 20 features": (300, [0] + [0.2] * 20, 1),
    "500 rows": (500, [-1, 1, 0.5, 0, 0], 1),
    "20 cases of 6 rows": (20, [-1, 1, 0.5, 0, 0], 6),
    "50 cases of 4 rows": (50, [-1, 1, 0.5, 0, 0], 4),
}
SHARES = ["recall", "precision", "accuracy"]


def draw(rng: np.random.Generator, cases: int, w: list[float], size: int) -> tuple[Array, ...]:
    """A case's rows share every other feature, and about half of them share their luck too."""
    ids = np.repeat(np.arange(cases), size)
    X = helpers.add_intercept(rng.normal(size=(len(ids), len(w) - 1)))
    X[:, 1::2] = X[ids * size, 1::2]
    luck = rng.logistic(size=len(ids))
    luck = np.where(rng.random(len(ids)) < 0.5, luck[ids * size], luck)
    return X, (X @ w + luck > 0).astype(int), ids


def coverage(cases: int, w: list[float], size: int, tables: int) -> "pd.Series[float]":
    rng = np.random.default_rng(0)
    fresh_X, fresh_y, _ = draw(rng, 20_000, w, 1)
    held: list[dict[str, bool]] = []
    while len(held) < tables:
        X, y, ids = draw(rng, cases, w, size)
        if min(len(set(ids[y == label])) for label in (0, 1)) < 5:
            continue
        rows = pd.DataFrame(X[:, 1:]).add_prefix("x").assign(case=ids, y=y)
        with contextlib.redirect_stdout(io.StringIO()):
            study = helpers.Study(helpers.read_table(rows, ids="case"))
            odds = study.odds_ratios().loc["x0"]
        fold, p = study.folds(), np.empty(len(y))
        for k in np.unique(fold):
            p[fold == k] = study.train(fold != k).probability(X[fold == k])
        test, fresh = study.held_back(p), study.model.probability(fresh_X)
        right = (fresh >= 0.5) == fresh_y
        found = {"AUC": (helpers.auc(fresh, fresh_y), *test.auc()[1:])}
        for name, hits in zip(
            SHARES, [right[fresh_y == 1], right[fresh >= 0.5], right], strict=True
        ):
            if len(hits) and not np.isnan(ends := test.share(name, 0.5)[1:]).any():
                found[name] = hits.mean(), *ends
        found["odds ratio"] = np.exp(w[1] * odds["step"]), odds["95% from"], odds["to"]
        held.append({name: low <= truth <= high for name, (truth, low, high) in found.items()})
    return pd.DataFrame(held, dtype=float).mean()[["odds ratio", "AUC", *SHARES]]


if __name__ == "__main__":
    tables = int(sys.argv[1]) if sys.argv[1:] else 500
    shares = {name: coverage(*kind, tables) for name, kind in KINDS.items()}
    print(pd.DataFrame(shares).T.map("{:.0%}".format))
