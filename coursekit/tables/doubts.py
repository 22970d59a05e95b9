"""What a table leaves open. It is all asked at once, with the settings that would answer it."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from coursekit.tables.cells import spaced, words_like_na
from coursekit.tables.column import NOT_A_NUMBER, UNCLEAR, Column, Faults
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
        self.missing[column.name] = [*self.missing.get(column.name, []), *codes] if codes else []
        self.ask(question, missing=self.missing)

    def settle(self) -> None:
        """Stop if anything is open."""
        lines = [f"{name} = {value!r}" for name, value in self.settings.items()]
        intro = ["To go on, check these settings and paste them among yours:"] * bool(lines)
        if self.questions:
            raise ValueError("\n".join(self.questions + intro + lines))

    def check_numbers(self, column: Column, faults: Faults, rows: Array) -> None:
        """Ask about faulty cells in these rows."""
        for problem, faulty in faults.items():
            if not faulty.any() or not (faulty := faulty & rows).any():
                continue
            question, cells = column.describe(faulty, problem), column.cells[faulty].unique()
            has_digits = any(re.search(r"\d", str(cell)) for cell in cells)  # <0.5 is no gap
            hint = f" For categories, set categories=[{column.name!r}]." * (problem == NOT_A_NUMBER)
            if problem == UNCLEAR:
                question += " For the whole file, set decimal= to '.' (as in 0.5) or ',' (0,5)."
                self.ask(question, decimal=".")
            elif problem != NOT_A_NUMBER or len(cells) > 10 or has_digits:
                self.ask(f"{question} Correct such cells, or list features= without it.{hint}")
            else:
                question += f" Correct it, or let missing= call it a gap.{hint}"
                self.ask_about_gaps(question, column, [str(cell) for cell in cells])

    def check_codes(self, column: Column, values: Array) -> list[float]:
        """Ask about a 999 that stands apart, or give it back if the user has named the gaps."""
        if (codes := gap_codes(values)) and not column.has_known_gaps:
            is_code = np.isin(values, codes)
            self.ask_about_gaps(
                f"Column {column.name!r} has {listing(codes)} in "
                f"{name_rows(column.cells.index[is_code])}, and otherwise runs from "
                f"{np.nanmin(values[~is_code]):g} to {np.nanmax(values[~is_code]):g}. Is that a "
                f"code for a gap? If it is a real value, write {column.name!r}: [] in missing=.",
                column,
                codes,
            )
        return codes

    def check_words(self, column: Column, words: pd.Categorical) -> None:
        alike = words_like_na(words.categories)
        if alike and not column.has_known_gaps and (count := (column.cells == "NA").sum()):
            self.ask_about_gaps(
                f"Column {column.name!r} has 'NA' in {count:,} rows, beside {listing(alike, 3)}. "
                f"Is it a category? If it is a gap, write {column.name!r}: ['NA'] in missing=.",
                column,
                [],
            )

    def check_ids(self, ids: Column, others: list[Column]) -> None:
        """Each site may have numbered its own patients from 1."""
        if ids.cells.is_monotonic_increasing or ids.runs < 1.1 * (count := ids.cells.nunique()):
            return

        def pairs(column: Column) -> int:
            return len(side_by_side([column, ids]).drop_duplicates())

        for site in others:
            is_sorted = site.runs < count and site.runs == site.cells.nunique()
            if not is_sorted or pairs(site) != ids.runs:
                continue
            # If something, such as sex, stays with each id, these are visits and not sites.
            if not any(other.runs > 1 and pairs(other) == count for other in others):
                return self.ask(
                    f"The values of {ids.name!r} start again in each {site.name!r}. Do they name "
                    f"other cases there? If they name the same ones, set ids={ids.name!r}.",
                    ids=[site.name, ids.name],
                )

    def check_groups(self, column: Column, others: list[Column]) -> None:
        """In a table of counts, each mix of the other columns' values has one row."""
        is_named = _COUNT.fullmatch(spaced(column.name))
        fewest = 4 if _COUNT.fullmatch(spaced(column.name).partition(" ")[0]) else 8
        mixes = math.prod(len(set(other.sample)) for other in others[:20])
        fills_a_grid = len(others) > 1 and len(column.cells) == mixes >= fewest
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
