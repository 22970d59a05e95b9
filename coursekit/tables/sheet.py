"""A table as it was found: named columns, indexed by the row numbers that the user sees."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd
from pandas.api.types import is_integer

from coursekit.tables.cells import key
from coursekit.tables.column import Column
from coursekit.tables.layout import SAMPLE_LINES, Row, filled, marks_shown
from coursekit.tables.wording import listing
from helpers.validation import require


@dataclass
class Sheet:
    frame: pd.DataFrame  # under the headings that it came with
    has_header: bool = True
    form: str = ""
    notes: list[str] = field(default_factory=list)
    separator: str = ""
    marks: dict[str, float] = field(default_factory=dict)
    stated_mark: str | None = None
    other_sheets: str = ""  # a preface for errors, since the wrong sheet can cause any of them

    @classmethod
    def below(
        cls, titles: list[Row], header: Row, frame: pd.DataFrame, form: str, trim: bool
    ) -> Self:
        """Name the columns. `trim` drops the empty margins round the table."""
        names = header or [""] * frame.shape[1]
        used = [n for n in frame if not trim or names[n] or frame[n].notna().any()]
        require(used, "The table holds only gaps. Fill in its cells.")
        frame.columns = header or [str(n - used[0]) for n in frame]
        skipped = [" ".join(filled(row)) for row in titles if filled(row)]
        notes = [f"Skipped the text above the table: {listing(skipped, 3)}."] if skipped else []
        form = f" ({form}, {'with a' if header else 'no'} header)"
        return cls(frame.iloc[:, used[0] : used[-1] + 1], bool(header), form, notes)

    def with_marks(self) -> Self:
        """With the decimal marks that its text shows. Cells that are numbers already show none."""
        columns = (cells for _, cells in self.frame.head(SAMPLE_LINES).items())
        texts = (filled(cell for cell in cells if isinstance(cell, str)) for cells in columns)
        return replace(self, marks=marks_shown(texts))

    @cached_property
    def columns(self) -> list[Column]:
        names = (
            " ".join(str(name).split()) or f"Unnamed: {n}" for n, name in enumerate(self.frame)
        )
        cells = (cells for _, cells in self.frame.items())
        clues = self.marks, self.separator, self.stated_mark
        return [Column(name, each, *clues) for name, each in zip(names, cells, strict=True)]

    def find(self, wanted: Any) -> Column:
        """The column with this name or position."""
        count = len(self.columns)
        if is_integer(wanted) and -count <= wanted < count:
            return self.columns[wanted]
        names = [column.name for column in self.columns]
        matches = [column for column in self.columns if column.name == wanted]
        matches = matches or [column for column in self.columns if key(column.name) == key(wanted)]
        whole = next((name for name in names if str(wanted).startswith(f"{name}=")), None)
        hint = f" Name the whole column, {whole!r}, not one of its indicators." if whole else ""
        require(
            matches, f"There is no column {wanted!r}. The columns are {listing(names, 60)}.{hint}"
        )
        require(len(matches) == 1, f"Several columns are named {wanted!r}. Rename all but one.")
        return matches[0]
