"""read_table: from a user's table to a plan and a Dataset. docs/your-data.md gives the rules."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from coursekit.tables.cells import key, meaning, number
from coursekit.tables.choices import Choices
from coursekit.tables.column import Column
from coursekit.tables.doubts import Doubts
from coursekit.tables.files import PathLike, as_path, read_sheet
from coursekit.tables.labels import read_labels
from coursekit.tables.plan import ColumnPlan, Plan, Values, count_levels, name_gaps
from coursekit.tables.roles import CATEGORY, NUMBER
from coursekit.tables.table import Table
from coursekit.tables.wording import listing, name_rows, tell
from helpers.validation import Array, require

Name: TypeAlias = str | int
Names: TypeAlias = Iterable[Name] | Name | None


def read_table(
    source: PathLike | pd.DataFrame | None = None,
    target: Name = -1,
    positive: object = None,
    features: Names = None,
    *,
    categories: Mapping[Name, object] | Names = None,
    ids: Names = None,
    missing: Mapping[Name, object] | Iterable[object] | None = None,
    sheet: Name | None = None,
    decimal: str | None = None,
    keep_gaps: bool = False,
    path: PathLike | None = None,
) -> Table:
    """Read a text table, a workbook or a DataFrame, and print what became of each column.

    Columns go by name, or by a position that counts from 0.
    source:     the file or DataFrame. A file can also be given as `path`, as lesson 13 calls it
    positive:   the label that becomes 1, or a list of them
    features:   the columns to use; by default, all that are fit for it
    categories: {"race": "white"} makes categories of a column, with that reference; or a list
    ids:        the column, or columns, that say which rows are one case; False for none
    missing:    {"bmi": [999]} gives the codes that mean a gap; [] says that there are none
    sheet:      which sheet of a workbook to read
    decimal:    "." or ",", for columns whose own cells, such as 1.200, read both ways
    keep_gaps:  True keeps rows with a gap in a feature: NaN in X, or the category (gap)
    """
    require((source is None) != (path is None), "Give read_table one file or DataFrame to read.")
    source = path if source is None else source
    known = {key(target)} if isinstance(target, str) and not target.isdigit() else set()
    require(decimal in (None, ".", ","), 'Set decimal= to "." or ",", or else to None.')
    found = replace(read_sheet(source, known, sheet, decimal), stated_mark=decimal)
    file = None if isinstance(source, pd.DataFrame) else as_path(source)
    try:
        choices = Choices(found, target, features, categories, ids, missing)
        table = _read(choices, positive, keep_gaps, file)
    except ValueError as error:
        raise ValueError(f"{found.other_sheets if sheet is None else ''}{error}") from None
    tell(*table.notes, "", table.plan)
    return table


def _read(choices: Choices, positive: object, keep_gaps: bool, path: Path | None) -> Table:
    sheet, target = choices.sheet, choices.target
    doubts = Doubts(choices.missing)
    labels, classes = read_labels(target, positive, doubts)
    roles, id_columns = choices.roles(doubts)
    plans = {column: ColumnPlan(column.name, "left out", why) for column, why in roles.items()}
    values = {}
    for column, role in roles.items():
        if role in (NUMBER, CATEGORY):
            sheet.find(column.name)  # new rows are matched by name, so no other column may have it
            plans[column], values[column] = _read_feature(column, role, labels >= 0, doubts)
    doubts.settle()

    size = "{:,} rows and {} columns".format(*sheet.frame.shape)
    notes = [f"Read {size} from {path.name if path else 'a DataFrame'}{sheet.form}.", *sheet.notes]
    notes.append(f"The target is {target.name!r}: {classes[1]!r} is 1, {classes[0]!r} is 0.")
    gaps = {target: labels < 0} | {column: pd.isna(cells) for column, cells in values.items()}
    used = _complete_rows({target: gaps[target]} if keep_gaps else gaps, labels, notes)
    y = labels[used].astype(int)
    for column, cells in values.items():
        plans[column] = _narrow(plans[column], column, cells[used], choices)
    values = {column: cells for column, cells in values.items() if plans[column].names}
    if not choices.features:
        notes += [f"Left out {c.name!r}: {plans[c].why}." for c in plans if c not in values]
    require(values, "\n".join([*notes, "No feature is left. List the columns in features=."]))
    notes.append(f"Using {len(y):,} rows and the features {listing(c.name for c in values)}.")

    counts = f"{classes[1]!r} ({y.sum():,}) is 1, {classes[0]!r} ({len(y) - y.sum():,}) is 0"
    plans[target] = ColumnPlan(target.name, "target", counts, missing=target.missing)
    ids = " within ".join(column.name for column in reversed(id_columns)) or None
    if ids and id_columns[-1] not in values:
        why = f"rows with the same {ids} are one case"
        plans[id_columns[-1]] = ColumnPlan(id_columns[-1].name, "id", why)
    plans = {c: replace(plans[c], gaps=int(np.sum(gaps.get(c, 0)))) for c in sheet.columns}
    features = [plans[column] for column in values]
    plan = Plan([*plans.values()], features, ids, sheet.has_header, sheet.stated_mark)
    by_name = {column.name: plans[column].in_order(cells) for column, cells in values.items()}
    row_ids = _row_ids(id_columns)
    return Table(
        plan.matrix(by_name, used),
        y,
        plan.names,
        classes,
        None if row_ids is None else row_ids[used],
        target=target.name,
        notes=notes,
        plan=plan,
        rows=pd.DataFrame(by_name, sheet.frame.index, copy=False),
        labels=pd.Series(np.where(labels < 0, np.nan, labels), sheet.frame.index, name=target.name),
        row_ids=row_ids,
        used=used,
        path=path,
        keeps_gaps=keep_gaps,
    )


def _narrow(plan: ColumnPlan, column: Column, kept: Values, choices: Choices) -> ColumnPlan:
    """A feature's plan, once it is known which rows are used."""
    if isinstance(kept, pd.Categorical):
        words = name_gaps(kept)
        reference = _find_level(column, words, choices.references.get(column))
        if len(levels := count_levels(words, reference)) > 1:
            return replace(plan, levels=levels)
    elif np.fmin.reduce(kept) < np.fmax.reduce(kept):
        return plan
    problem = "never varies in the rows used"
    require(not choices.features, f"{column.name!r} {problem}. Take it out of features=.")
    return ColumnPlan(column.name, "left out", f"it {problem}")


def _row_ids(columns: list[Column]) -> Array | None:
    if len(columns) > 1:
        return pd.MultiIndex.from_arrays([column.ids() for column in columns]).factorize()[0]
    return columns[0].ids() if columns else None


def _read_feature(
    column: Column, role: str, rows: Array, doubts: Doubts
) -> tuple[ColumnPlan, Values]:
    plan = ColumnPlan(column.name, role, missing=column.missing)
    values, faults = plan.read(column)
    if isinstance(values, pd.Categorical):
        doubts.check_words(column, values)
        return plan, values
    doubts.check_numbers(column, faults, rows)
    remarks = [f"{code} is taken as a real value" for code in doubts.check_codes(column, values)]
    found = sorted(pd.Series(values).dropna().unique()) if len(set(column.sample)) < 7 else []
    if 2 < len(found) < min(7, len(values) / 2) and set(found) <= set(range(100)):
        remarks += [f"only {listing(map(int, found))}: if these are codes, list it in categories"]
    decimal = column.decimal()
    if decimal not in (".", ","):
        decimal = "." if any(re.search(r"\.\d*[1-9]", word) for word in column.sample) else None
    if decimal == "," and not column.is_numeric:
        pointed = [word for word in column.sample if "." in word]
        remarks += [f"{word} is {number(word, ','):.15g}" for word in pointed[:1]]
    return replace(
        plan,
        why="; ".join(remarks),
        decimal=decimal,
        percent="%" in "".join(column.sample),
        largest=max(np.fmax.reduce(values), -np.fmin.reduce(values)),
    ), values


def _complete_rows(gaps: dict[Column, Array], labels: Array, notes: list[str]) -> Array:
    dropped = np.any(list(gaps.values()), axis=0)
    if dropped.any():
        counts = ", ".join(f"{gap.sum():,} in {c.name!r}" for c, gap in gaps.items() if gap.any())
        where = name_rows(next(iter(gaps)).cells.index[dropped])
        notes.append(
            f"Left out {dropped.sum():,} of {len(dropped):,} rows for gaps ({counts}): {where}."
        )
    require(
        0 < labels[~dropped].sum() < np.count_nonzero(~dropped),
        f"{notes[-1]} The rest do not hold both classes. List other features=, or keep those rows: "
        "set fill_gaps = True in lesson 13, or keep_gaps=True in read_table.",
    )
    return ~dropped


def _find_level(column: Column, words: pd.Categorical, wanted: object) -> str | None:
    if wanted is None:
        return None
    levels = list(count_levels(words))
    found = [level for level in levels if key(level) == key(wanted)]
    found = found or [level for level in levels if meaning(level) == meaning(wanted)]
    require(
        found,
        f"{column.name!r} has no category {wanted!r} in the rows used. "
        f"In categories=, choose from {listing(levels, 60)}.",
    )
    return found[0]
