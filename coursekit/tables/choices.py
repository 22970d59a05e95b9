"""The user's settings, matched to a sheet's columns, and the role that each column then has."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from coursekit.tables.cells import meaning
from coursekit.tables.column import Column
from coursekit.tables.doubts import Doubts, side_by_side
from coursekit.tables.roles import CATEGORY, ID, MAYBE_ID, NUMBER, default_role, kind
from coursekit.tables.sheet import Sheet
from coursekit.tables.summaries import without_summaries
from helpers.validation import require


def _as_list(items: Any) -> list[Any]:
    return list(items) if pd.api.types.is_list_like(items) else [] if items is None else [items]


class Choices:
    def __init__(
        self, sheet: Sheet, target: Any, features: Any, categories: Any, ids: Any, missing: Any
    ) -> None:
        require(
            len(sheet.columns) > 1,
            f"Found only one column{sheet.form}. Give the target and each feature a column. "
            "In a text file, put commas, semicolons or tabs between the cells.",
        )
        for column in sheet.columns:
            column.require_single_values()
        sheet = without_summaries(sheet)
        if not isinstance(missing, Mapping):
            missing = {} if missing is None else dict.fromkeys(range(len(sheet.columns)), missing)
        self.missing = {sheet.find(name).name: _as_list(codes) for name, codes in missing.items()}
        sheet.columns = [c.with_missing(self.missing.get(c.name)) for c in sheet.columns]
        levels = categories if isinstance(categories, Mapping) else {}
        self.references = {sheet.find(name): levels.get(name) for name in _as_list(categories)}
        self.sheet, self.target = sheet, sheet.find(target)
        self.features = [sheet.find(feature) for feature in _as_list(features)]
        self.ids = [] if isinstance(ids, bool) else [sheet.find(name) for name in _as_list(ids)]
        self.looks_for_ids = ids is None
        if not isinstance(target, str):
            self._require_filled_target()
        require(
            features is None or self.features, "No feature is listed. Set features=None for all."
        )
        require(
            self.target not in self.features,
            "The target cannot be a feature too. Take it out of features=.",
        )
        require(len(set(self.features)) == len(self.features), "features= lists a column twice.")
        require(
            ids is not True and self.target not in self.ids,
            "Set ids= to the ids' column, or False.",
        )

    def _require_filled_target(self) -> None:
        """A last column of a few remarks must not pass for the labels."""
        rows, gaps = len(self.sheet.frame), self.target.gaps().sum()
        if gaps > rows / 2:
            filled = [c for c in self.sheet.columns if c.gaps().sum() <= rows / 2]
            two_valued = [c for c in filled if len(set(map(meaning, c.sample))) == 2]
            doubts = Doubts({})
            doubts.ask(
                f"Column {self.target.name!r} has a gap in {gaps:,} of {rows:,} rows. Does it "
                "hold the labels? Name the column that does in target=.",
                target=(two_valued or [self.target])[-1].name,
            )
            doubts.settle()

    def roles(self, doubts: Doubts) -> tuple[dict[Column, str], list[Column]]:
        """NUMBER, CATEGORY or why it is left out for each column but the target, and the ids."""
        roles = {column: kind(column) for column in self.features}
        for position, column in enumerate(self.sheet.columns):
            if column not in (self.target, *self.features):
                role = default_role(column, position, is_alone=len(self.sheet.columns) == 2)
                role = (
                    kind(column)
                    if role == MAYBE_ID and not (self.looks_for_ids or self.ids)
                    else role
                )
                roles[column] = ID if column in self.ids[-1:] else role
        roles |= {c: CATEGORY for c in self.references if c not in (self.target, *self.ids[-1:])}

        usable = [column for column, role in roles.items() if role in (NUMBER, CATEGORY)]
        candidates = {column: role for column, role in roles.items() if role in (ID, MAYBE_ID)}
        ids = self.ids
        if self.looks_for_ids and candidates:
            ids = [_choose_ids(candidates, doubts)]
            if "ids" not in doubts.settings:
                doubts.check_ids(ids[0], [column for column in roles if column not in ids])
        for column, role in candidates.items():
            roles[column] = "it holds ids" if role == ID else "it could hold ids"
            if role == MAYBE_ID and not self.features and doubts.settings.get("ids") != column.name:
                doubts.ask(
                    f"Column {column.name!r} could be ids or measurements. "
                    "If it holds measurements, add it to features=.",
                    features=[column.name for column in usable],
                )
        for column in usable:
            if column not in self.features:
                doubts.check_groups(column, [self.target, *(c for c in usable if c is not column)])
                roles[column] = "not in features=" if self.features else roles[column]
        return roles, ids


def _choose_ids(candidates: dict[Column, str], doubts: Doubts) -> Column:
    """The column that ties rows together. If several do, the user must say which is the case."""
    if list(candidates.values()) == [ID]:
        return next(iter(candidates))
    counts = {column: column.cells.nunique() for column in candidates}
    tying = [c for c in counts if counts[c] < c.cells.count() * (1 if candidates[c] == ID else 0.9)]
    if not tying:
        return min(counts, key=counts.__getitem__)
    tying.sort(key=lambda column: (candidates[column] != ID, -counts[column]))
    mixes = side_by_side(tying).value_counts()
    if candidates[tying[0]] != ID or any(counts[column] != len(mixes) for column in tying):
        names = " or ".join(f"{column.name!r} ({counts[column]:,} values)" for column in tying)
        doubts.ask(
            f"Do rows belong to one case, such as one patient, if they share {names}? "
            "Set ids= to that column, or to False if each row is a case of its own.",
            ids=tying[0].name,
        )
    return tying[0]
