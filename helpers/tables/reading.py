"""read_table: from a user's file to a Dataset. docs/your-data.md gives the rules."""

from collections.abc import Iterable

import numpy as np

from helpers.tables.cells import Column, key, listing, name_rows
from helpers.tables.columns import IDS, MAYBE_IDS, holds_numbers, reason_to_leave_out, sample_ids
from helpers.tables.features import Feature, build_matrix
from helpers.tables.files import PathLike, Sheet, as_path, read_sheet
from helpers.tables.labels import read_labels
from helpers.tables.table import Table
from helpers.validation import Array, require


def read_table(
    path: PathLike,
    target: str | int = -1,
    positive: object = None,
    features: Iterable[str | int] | str | int | None = None,
) -> Table:
    """Read a text table or an .xlsx workbook, and print what was read and what was left out.

    `target` and `features` take names, or positions that count from 0. `positive` is the label
    that becomes 1. Without `features`, every column that is fit to be a feature is one.
    """
    path = as_path(path)
    sheet = read_sheet(path)
    count, width = sheet.frame.shape
    require(
        width > 1,
        f"Found only one column ({sheet.notes[0]}). In a text file, put commas, semicolons or "
        "tabs between the cells. In a workbook, put the table on the first sheet.",
    )
    label_column = sheet.column(sheet.find(target))
    y, classes = read_labels(label_column, positive)
    notes = [f"Read {count:,} rows and {width} columns from {path.name}: {sheet.notes[0]}."]
    notes += sheet.notes[1:]
    notes.append(f"The target is {label_column.name!r}: {classes[1]!r} is 1, {classes[0]!r} is 0.")

    chosen, id_columns = _choose_columns(sheet, sheet.find(target), features, notes)
    # Floats for a column of numbers; for text, the integer codes of its words.
    values = {c: c.numbers(y >= 0) if holds_numbers(c) else c.words[0] for c in chosen}
    rows = _complete_rows(label_column, y, values, notes)
    learned, encoded = _learn_features(values, rows, features is None, notes)
    X = build_matrix(learned, encoded, rows)
    notes.append(f"Using {len(X):,} rows and the features {listing(f.name for f in learned)}.")

    ids = None
    if found := sample_ids(id_columns):
        ids = found[1][rows]
        notes.append(f"Rows that share an id in {found[0]!r} stay together in a split.")
    print(*notes, sep="\n")
    return Table(
        X,
        y[rows],
        ["intercept", *(name for feature in learned for name in feature.names)],
        classes,
        ids,
        target=label_column.name,
        notes=notes,
        features=learned,
        columns=list(sheet.frame.columns),
        path=path,
    )


def _choose_columns(
    sheet: Sheet, target: int, features: Iterable[str | int] | str | int | None, notes: list[str]
) -> tuple[list[Column], list[Column]]:
    """The candidates for features, and the columns of ids."""
    columns = {n: sheet.column(n) for n in range(sheet.frame.shape[1]) if n != target}
    wanted = [features] if isinstance(features, str | int) else features
    asked = [] if wanted is None else [sheet.find(feature) for feature in wanted]
    require(target not in asked, "The target cannot be a feature too. Take it out of features=.")
    require(len(set(asked)) == len(asked), "features= lists a column twice. List it once.")
    reasons = {
        n: reason_to_leave_out(column, n, is_alone=len(columns) == 1)
        for n, column in columns.items()
        if n not in asked
    }
    if features is not None:
        if reasons:
            notes.append(f"Not in features=: {listing(columns[n].name for n in reasons)}.")
    elif reasons.get(0) == MAYBE_IDS:
        raise ValueError(
            "The first column has no name, and its large whole numbers could be ids or "
            'measurements. Add a header row that calls it "id" or what it measures, '
            "or list the columns to use, as in features=[1, 2]."
        )
    else:
        asked = [n for n, reason in reasons.items() if not reason]
        notes += [f"Left out {columns[n].name!r}: {why}." for n, why in reasons.items() if why]
    for n in asked:
        sheet.find(columns[n].name)  # new rows are matched by name, so it must be unique
    id_columns = [columns[n] for n, reason in reasons.items() if reason in (IDS, MAYBE_IDS)]
    return [columns[n] for n in asked], id_columns


def _gaps(values: Array) -> Array:
    return np.isnan(values) if values.dtype.kind == "f" else values < 0


def _complete_rows(
    target: Column, y: Array, values: dict[Column, Array], notes: list[str]
) -> Array:
    gaps = {column.name: _gaps(cells) for column, cells in {target: y, **values}.items()}
    dropped = np.any(list(gaps.values()), axis=0)
    if dropped.any():
        counts = ", ".join(
            f"{rows.sum():,} in {name!r}" for name, rows in gaps.items() if rows.any()
        )
        where = name_rows(target.cells.index[dropped])
        notes.append(f"Left out {dropped.sum():,} of {len(y):,} rows for gaps ({counts}): {where}.")
    require(
        np.bincount(y[~dropped], minlength=2).all(),
        f"{notes[-1]} The rest do not hold both classes. Fill in gaps, or list other features=.",
    )
    return ~dropped


def _learn_features(
    values: dict[Column, Array], rows: Array, by_default: bool, notes: list[str]
) -> tuple[list[Feature], list[Array]]:
    """The features, whose categories come from the kept rows alone, and their values."""
    features, encoded = [], []
    for column, cells in values.items():
        name, kept = column.name, cells if rows.all() else cells[rows]
        if (kept == kept[0]).all():
            require(
                by_default, f"{name!r} never varies in the rows used. Take it out of features=."
            )
            notes.append(f"Left out {name!r}: it never varies in the rows used.")
            continue
        categories: tuple[str, ...] = ()
        if cells.dtype.kind != "f":
            words = column.words[1]
            order = sorted(np.flatnonzero(np.bincount(kept)), key=lambda code: key(words[code]))
            positions = np.zeros(len(words), dtype=int)
            positions[order] = np.arange(len(order))
            cells, categories = positions[cells], tuple(words[code] for code in order)
            notes.append(f"{name!r} is text: each category is compared with {categories[0]!r}.")
        features.append(Feature(name, categories))
        encoded.append(cells)
    left_out = [note for note in notes if note.startswith("Left out")]
    require(features, " ".join([*left_out, "No feature is left. List the columns in features=."]))
    return features, encoded
