"""`Study`: the steps of lesson 13, each on request. docs/your-study.md gives the methods."""

from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coursekit.study import checks, methods, training
from coursekit.study.design import Design, features_for
from coursekit.study.first_look import first_look
from coursekit.study.odds import OddsRatios
from coursekit.study.showing import counted, number, percent, quoted, say, show_table, show_text
from coursekit.study.testing import HeldBack
from coursekit.study.training import Model
from coursekit.tables.saving import save
from coursekit.tables.table import Table, account_for
from coursekit.tables.wording import name_rows
from helpers.features import fill_gaps
from helpers.splitting import folds
from helpers.validation import Array, as_probability, as_scores_and_labels, require

FOLDS = 5
NO_VALUE = "the formula has no value here, as beyond a spline's ends or for an unknown category"


class Study:
    """A Table from `read_table`, an optional formula, and features that only look like codes."""

    features_for = staticmethod(features_for)

    def __init__(
        self, data: Table, formula: str | None = None, numbers: str | Iterable[str] | None = None
    ) -> None:
        require(isinstance(data, Table), "A Study needs the result of helpers.read_table.")
        self.data, self.formula = data, formula
        self._numbers = [numbers] if isinstance(numbers, str) else list(numbers or [])
        for name in set(self._numbers) - {column.name for column in data.plan}:
            raise ValueError(f"`numbers` names {name!r}, but the features are {quoted(data.rows)}.")
        ids = np.arange(len(data.y)) if data.ids is None else data.ids
        self.cases = pd.factorize(ids)[0]
        self.repeats = bool(self.cases.max() + 1 < len(data.y))
        self.rarer_cases = min(
            int(np.count_nonzero(np.bincount(self.cases[data.y == k]))) for k in (0, 1)
        )
        X = fill_gaps(data.X, training.fillers_of(data.X)) if data.keeps_gaps else data.X
        self._design = Design(data, formula, X)
        if formula and (undefined := np.isnan(self._design.columns(X)).any(axis=1)).any():
            raise ValueError(
                f"The formula has no value in {name_rows(data.rows.index[data.used][undefined])}. "
                "Look for the log of 0, the root of a negative number, or a division by 0."
            )

    def compare_gaps(self) -> None:
        """Say how the rows that have a gap differ from the complete ones."""
        checks.compare_gaps(self.data)

    def first_look(self) -> None:
        """Draw the share of class 1 against the four features that it varies with most."""
        first_look(self.data)

    def look_for_leaks(self) -> None:
        """Name each feature that nearly gives the label away, and each category of one class."""
        checks.look_for_leaks(self.data, self.cases, self._design.features, bool(self.formula))

    def train(self, rows: Array | slice = slice(None)) -> Model:
        """A model from these rows alone, which also give the medians for any gaps."""
        data = self.data
        return training.train(self._design, data.X[rows], data.y[rows], data.keeps_gaps)

    @cached_property
    def model(self) -> Model:
        """The model from all the rows."""
        return self.train()

    @cached_property
    def _odds(self) -> OddsRatios:
        return OddsRatios(self.model, self.data, self.cases, self._numbers)

    def explain_fit(self) -> None:
        """Say how the model was fitted, and what was set aside."""
        model, names = self.model, self._design.names
        if unused := [name for name in self.data.rows if name not in self._design.features]:
            say(f"The formula leaves out {quoted(unused)}.")
        for j, sources in model.set_aside.items():
            say(
                f"Set aside {names[j]!r}: it can be computed from "
                f"{quoted(names[k] for k in sources)}, so their effects cannot be told apart, "
                "and the table shows them mixed."
                if sources
                else f"Set aside {names[j]!r}: it is the same in every row."
            )
        how = {
            "plain": "with no penalty.",
            "Firth": "with Firth's correction. The classes are separated, at least in some rows, "
            "so a plain fit would send a weight to infinity. The correction keeps it finite, "
            "but rough: where a line's rows are all in one class, read its interval, not its "
            "odds ratio.",
            "penalty": "with the penalty l2=1, because the rows are too few for so many weights. "
            "That shrinks the weights, so there are no intervals. Choose fewer features.",
        }
        weights = counted(len(model.weights), "weight")
        say(f"Fitted {weights} to {len(self.data.y):,} rows, {how[model.method]}")

    def odds_ratios(self) -> pd.DataFrame:
        """Show the odds ratios, and return a row for each weight, in the file's own units."""
        show_table(self._odds.in_words())
        if self._odds.codes:
            checks.ask_about_codes(self.data, self._odds.codes)
        say(*self._odds.notes(self.rarer_cases))
        return self._odds.table[self._odds.fitted].copy()

    def folds(self) -> Array:
        """A fold for each row: five, or as many as can each hold both classes."""
        require(
            self.rarer_cases > 1,
            "One class has a single case, so no test is possible. Collect more cases"
            + f", or set ids = False if {self.data.plan.ids!r} does not mark cases" * self.repeats
            + ".",
        )
        return folds(self.data, min(FOLDS, self.rarer_cases))

    def held_back(self, p: Array) -> HeldBack:
        """The figures of a probability for each row, from cross-validation over `folds()`."""
        p, y = as_scores_and_labels(p, self.data.y)
        fitted = self.model.probability(self.data.X)
        return HeldBack(p, fitted, y, self.cases, min(FOLDS, self.rarer_cases))

    def show_auc(self, p: Array) -> None:
        area, low, high = self.held_back(p).auc()
        say(f"AUC {area:.3f} (95% interval {low:.3f} to {high:.3f}), from all {len(p):,} rows.")
        if low <= 0.5:
            say("So this test does not show that the model beats guessing.")

    def show_thresholds(self, p: Array, threshold: float = 0.5) -> None:
        """The errors at `threshold` and at a few others, beside the accuracy of guessing."""
        y = self.data.y
        show_table(self.held_back(p).thresholds(as_probability("threshold", threshold)))
        commoner = int(y.mean() > 0.5)
        accuracy = percent(np.mean(y == commoner))
        say(
            f"The baseline always says {self.data.classes[commoner]!r}. Its accuracy is {accuracy}."
        )

    def predict(self, new_rows: Any, threshold: float = 0.5) -> pd.DataFrame:
        """The new rows with their predictions, or with the reason why a row has none."""
        new = self.data.read_new(new_rows)
        p = self.model.probability(new.X)
        predictions = new.with_predictions(p, threshold, NO_VALUE)
        predictions.attrs["separator"] = new.separator
        return predictions

    def show_predictions(self, predictions: pd.DataFrame) -> None:
        """The first rows that `predict` gave, and the reasons for any empty predictions."""
        has_reasons = str(predictions.columns[-1]).startswith("why_no_prediction")
        added = predictions.iloc[:, -2 - has_reasons :]
        reasons = added.iloc[:, 2] if has_reasons else pd.Series("", added.index)
        say(*account_for(reasons, self.data.classes[1]))
        first = added.iloc[:5, :2].map(lambda cell: cell if isinstance(cell, str) else number(cell))
        show_table(first.rename_axis(columns="row"))

    def methods(self, p: Array) -> str:
        """Show and return a paragraph on what was done, and one on what was found."""
        data, odds, test = self.data, self._odds, self.held_back(p)
        done = [
            *methods.about_the_data(data, self.formula, odds),
            *methods.about_the_fit(data, odds),
            *methods.about_the_test(data, odds, test.folds),
        ]
        text = " ".join(done) + "\n\n" + " ".join(methods.results(data, odds, test))
        show_text(text)
        return text

    def save(
        self, name: str | PathLike[str], methods: str, predictions: pd.DataFrame | None = None
    ) -> None:
        """Write NAME-odds-ratios.csv, NAME-methods.txt and NAME-predictions.csv, as new files."""
        require(isinstance(name, str | PathLike), 'Give a name in quotes, such as "my-study".')
        stem = str(Path(name)).removesuffix(".csv")
        separator = "," if predictions is None else predictions.attrs.get("separator", ",")
        save(self._odds.table.reset_index(names="feature"), f"{stem}-odds-ratios.csv", separator)
        save(methods + "\n", f"{stem}-methods.txt")
        if predictions is not None:
            save(predictions, f"{stem}-predictions.csv", separator)
