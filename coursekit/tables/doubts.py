"""What a table leaves open. It is all asked at once, with the settings that would answer it."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from coursekit.tables.cells import spaced, words_like_na
from coursekit.tables.column import NOT_A_NUMBER, Column, Faults
from coursekit.tables.gap_codes import gap_codes
from coursekit.tables.wording import listing, name_rows
from helpers.validation import Array

_COUNT = re.compile(r"freq(uency)?|counts?|n|cases|number|频数|人数")
_WHOLE = re.compile(r"\d+(\.0)?")
UNPACK = """one row for each case, and use `rows` in place of the path, with ids=False:
    groups = pd.read_csv(path)  # or pd.read_excel(path)
    rows = groups.loc[groups.index.repeat(groups[{0!r}].fillna(0))].drop(columns={0!r})"""


@dataclass
class Doubts:
    missing: dict[str, list[object]]  # what the user has said so far, which a remedy must keep
    questions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    def ask(self, question: str, **settings: object) -> None:
        self.questions.append(question)
        self.settings |= settings

    def ask_about_gaps(self, question: str, column: Column, codes: list[Any]) -> None:
        self.missing[column.name] = [*self.missing.get(column.name, []), *codes]
        self.ask(question, missing=self.missing)

    def settle(self) -> None:
        """Stop if anything is open."""
        lines = [f"{name} = {value!r}" for name, value in self.settings.items()]
        intro = ["To go on, check these settings and paste them among yours:"] * bool(lines)
        if self.questions:
            raise ValueError("\n".join(self.questions + intro + lines))

    def check_numbers(self, column: Column, values: Array, faults: Faults, rows: Array) -> None:
        """Ask about faulty cells in these rows, and about a 999 that stands apart from the rest."""
        for problem, faulty in faults.items():
            if faulty.any() and (faulty := faulty & rows).any():
                question, cells = column.describe(faulty, problem), column.cells[faulty].unique()
                has_digits = any(re.search(r"\d", str(cell)) for cell in cells)  # <0.5 is no gap
                hint = f" For categories, set categories=[{column.name!r}]."
                hint *= problem == NOT_A_NUMBER
                if problem != NOT_A_NUMBER or len(cells) > 10 or has_digits:
                    self.ask(f"{question} Correct such cells, or list features= without it.{hint}")
                else:
                    question += f" Correct it, or let missing= call it a gap.{hint}"
                    self.ask_about_gaps(question, column, [str(cell) for cell in cells])
        if column.missing is None and (codes := gap_codes(values)):
            is_code = np.isin(values, codes)
            self.ask_about_gaps(
                f"Column {column.name!r} has {listing(codes)} in "
                f"{name_rows(column.cells.index[is_code])}, and otherwise runs from "
                f"{np.nanmin(values[~is_code]):g} to {np.nanmax(values[~is_code]):g}. "
                "Is that a code for a gap? "
                f"If it is a real value, write {column.name!r}: [] in missing=.",
                column,
                codes,
            )

    def check_words(self, column: Column, words: pd.Categorical) -> None:
        alike = words_like_na(words.categories)
        if alike and column.missing is None and (count := (column.cells == "NA").sum()):
            self.ask_about_gaps(
                f"Column {column.name!r} has 'NA' in {count:,} rows, beside {listing(alike, 3)}. "
                f"Is it a category? If it is a gap, write {column.name!r}: ['NA'] in missing=.",
                column,
                [],
            )

    def check_ids(self, ids: Column, others: list[Column]) -> None:
        """Each site may have numbered its own patients from 1."""
        if ids.runs > len(ids.cells) / 2 or (count := ids.cells.nunique()) >= ids.runs:
            return
        for site in others:
            is_sorted = site.runs == site.cells.nunique() < count
            if is_sorted and len(side_by_side([site, ids]).drop_duplicates()) == ids.runs:
                return self.ask(
                    f"The values of {ids.name!r} start again in each {site.name!r}. Do they name "
                    f"other cases there? If they name the same ones, set ids={ids.name!r}.",
                    ids=[site.name, ids.name],
                )

    def check_groups(self, column: Column, others: list[Column]) -> None:
        """In a table of counts, each mix of the other columns' values has one row."""
        is_named = _COUNT.fullmatch(spaced(column.name))
        mixes = math.prod(len(set(other.sample)) for other in others[:20])
        fills_a_grid = len(others) > 1 and len(column.cells) == mixes >= 8
        if not (is_named or fills_a_grid) or not all(map(_WHOLE.fullmatch, column.sample)):
            return
        cells = side_by_side(others)
        sizes = cells.nunique().astype(float)
        is_grid = sizes.prod() <= 4 * len(cells)
        is_grid |= spaced(column.name) == "freq" and sizes.max() <= len(cells) / 2
        if is_grid and not cells.duplicated().any():
            self.ask(
                f"Each row seems to be a group, with its size in {column.name!r}. If that is a "
                f"measurement, list it in features=. Otherwise make {UNPACK.format(column.name)}"
            )


def side_by_side(columns: list[Column]) -> pd.DataFrame:
    return pd.concat([column.cells for column in columns], axis=1, ignore_index=True)
