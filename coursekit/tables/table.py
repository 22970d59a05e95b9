"""A Dataset that remembers how it was read, so that it can read and predict new rows."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from coursekit.tables.cells import is_number, key, meaning
from coursekit.tables.column import Column
from coursekit.tables.files import PathLike, as_path, read_sheet
from coursekit.tables.plan import GAP_LEVEL, Plan
from coursekit.tables.saving import save_in_place
from coursekit.tables.sheet import Sheet
from coursekit.tables.wording import listing, name_rows, tell
from helpers.datasets import Dataset
from helpers.validation import Array, as_numbers, as_probability, require

Source: TypeAlias = PathLike | pd.DataFrame | Sequence[Mapping[Any, Any]]
MOST_REASONS = 20
_EXAMPLE = "lambda X: sigmoid(X @ w)"


@dataclass(frozen=True, eq=False)
class NewRows:
    cells: pd.DataFrame  # as they were given
    reasons: pd.Series  # why a row cannot be used, or ""
    X: Array  # of the usable rows
    classes: tuple[str, ...]
    separator: str

    @property
    def usable(self) -> Array:
        return (self.reasons == "").to_numpy()

    def with_predictions(self, p: Array, threshold: float = 0.5, reason: str = "") -> pd.DataFrame:
        """The cells, then p for the usable rows, and its label. `reason` explains a NaN in p."""
        threshold = as_probability("threshold", threshold)
        everyone = np.full(len(self.cells), np.nan)
        everyone[self.usable] = p
        lacking = np.isnan(everyone)
        labels = np.where(everyone >= threshold, self.classes[1], self.classes[0])
        added = {"probability": everyone, "predicted": np.where(lacking, "", labels)}
        if lacking.any():
            added["why_no_prediction"] = np.where(lacking & self.usable, reason, self.reasons)
        result = self.cells.copy()
        for name, cells in added.items():
            while name in result:
                name += "_"
            result[name] = cells
        return result


def account_for(reasons: pd.Series, label: str) -> Iterator[str]:
    """How many rows were predicted, and why each of the others, which has a reason, was not."""
    total = f"{len(reasons):,} row{'s' * (len(reasons) > 1)}"
    yield f"Predicted {(reasons == '').sum():,} of {total}. The probability is that of {label!r}."
    causes = reasons[reasons != ""].astype(str).str.split("; (?=column )", regex=True).explode()
    for cause in sorted(causes.unique(), key=lambda text: text.endswith("gap"))[:MOST_REASONS]:
        yield f"No prediction for {name_rows(causes.index[causes == cause])}: {cause}."
    if causes.nunique() > MOST_REASONS:
        yield "read_new(new_rows).reasons gives the reasons for the rest."


def _typed(cells: pd.Series) -> pd.Series:
    """pandas would make floats of whole numbers beside a gap, and long ids would lose digits."""
    is_whole = infer_dtype(cells.dropna()) == "integer"
    return cells if is_whole and cells.hasnans else cells.infer_objects()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table(Dataset):
    """X, y and ids hold the rows that are `used`. `rows`, `labels` and `row_ids` hold them all."""

    target: str
    notes: list[str]
    plan: Plan
    rows: pd.DataFrame  # the features as numbers and categories, with NaN for a gap
    labels: pd.Series
    row_ids: Array | None
    used: Array
    path: Path | None
    keeps_gaps: bool

    def read_new(self, new_rows: Source) -> NewRows:
        """Read a file, a DataFrame or a list of dicts by the same plan."""
        sheet = self._sheet(new_rows)
        values, reasons = {}, np.full(len(sheet.frame), "", dtype=object)
        for feature in self.plan.features:
            column = sheet.find(feature.name)
            column.require_single_values()
            cells, faults = feature.read(column.with_missing(feature.missing))
            values[feature.name] = cells
            place, is_faulty = f"column {feature.name!r}", np.any(list(faults.values()), axis=0)
            for problem, faulty in faults.items():
                texts = (str(cell)[:60] for cell in column.cells[faulty])
                reasons[faulty] += np.array([f"; {place}: {t!r} {problem}" for t in texts], object)
            if not (GAP_LEVEL in feature.levels or (self.keeps_gaps and not feature.levels)):
                reasons[pd.isna(cells) & ~is_faulty] += f"; {place} has a gap"
        X = self.plan.matrix(values, reasons == "")
        why = pd.Series([reason.removeprefix("; ") for reason in reasons], sheet.frame.index)
        # Where Excel saves semicolons and decimal commas, it expects them back.
        is_european = "." not in sheet.marks and (
            sheet.separator == ";" or sheet.marks.get(",", 0) > 0.5
        )
        return NewRows(sheet.frame, why, X, self.classes, ";" if is_european else ",")

    def encode(self, new_rows: Source) -> Array:
        """X for new rows. A row that cannot be used is an error."""
        new = self.read_new(new_rows)
        for row, reason in new.reasons[~new.usable].items():
            raise ValueError(f"Row {row}, {reason}. Correct that row, or remove it.")
        return new.X

    def save_predictions(
        self,
        new_rows: Source,
        probability: Callable[[Array], Array],
        path: PathLike,
        threshold: float = 0.5,
    ) -> pd.DataFrame:
        """Write the new rows to a CSV file, with probability(X) and the predicted label."""
        require(callable(probability), f"Give a function as probability, such as {_EXAMPLE}.")
        new = self.read_new(new_rows)
        p = as_numbers("probability(X)", probability(new.X), 1) if len(new.X) else np.empty(0)
        require(
            len(p) == len(new.X) and ((p >= 0) & (p <= 1)).all(),
            f"probability(X) must give one number from 0 to 1 for each row, as {_EXAMPLE} does.",
        )
        result = new.with_predictions(p, threshold).iloc[:, : new.cells.shape[1] + 2]
        inputs = [self.path, as_path(new_rows) if isinstance(new_rows, str | os.PathLike) else None]
        save_in_place(result, as_path(path), new.separator, list(filter(None, inputs)))
        tell(*account_for(new.reasons, self.classes[1]))
        return result

    def _sheet(self, new_rows: Any) -> Sheet:
        if isinstance(new_rows, list | tuple | Mapping):
            require(
                all(isinstance(row, Mapping) for row in new_rows),
                "Give the new rows as a path, a DataFrame or a list of dicts, one for each row.",
            )
            require(new_rows, "There are no new rows. Give at least one.")
            new_rows = pd.DataFrame(new_rows, index=range(1, len(new_rows) + 1), dtype=object)
            new_rows = new_rows.apply(_typed)
        known = set(map(key, self.rows)) if self.plan.has_header else set()
        sheet = read_sheet(new_rows, known, verbatim=True)
        sheet.stated_mark = self.plan.stated_mark
        if sheet.has_header:
            return sheet
        everything = [column.name for column in self.plan]
        without_target = [name for name in everything if name != self.target]
        for names in everything, without_target, [n for n in everything if n in self.rows]:
            if len(names) == sheet.frame.shape[1]:
                sheet = replace(sheet, frame=sheet.frame.set_axis(names, axis=1))
                if self.target not in names or self._could_be_labels(sheet.find(self.target)):
                    return sheet
        raise ValueError(
            f"The new rows have {sheet.frame.shape[1]} columns and no header. "
            f"Give them a header, or these columns in this order: {listing(without_target)}."
        )

    def _could_be_labels(self, column: Column) -> bool:
        """Other numbers there show that the columns are not those of the training file."""
        known = [*" or ".join(self.classes).split(" or "), *(self.plan[self.target].missing or ())]
        labels = set(map(meaning, known))
        return all(meaning(word) in labels for word in column.sample if is_number(word))
