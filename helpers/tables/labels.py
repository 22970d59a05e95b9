"""From the target column to 0 and 1."""

import numpy as np

from helpers.tables.cells import Column, key, listing, name_rows, number
from helpers.validation import Array, require

_POSITIVE = {
    "yes",
    "y",
    "true",
    "t",
    "+",
    "positive",
    "pos",
    "malignant",
    "abnormal",
    "是",
    "恶性",
    "阳性",
    "有",
    "ja",
}
_NEGATIVE = ("no ", "non", "not ", "un", "不", "未", "非")


def _meaning(label: object) -> float | str:
    """What spellings of one label share: 1, 1.0 and +1, or Yes and YES."""
    word = key(label).lower()
    value = number(word.replace(",", "."))
    return word if np.isnan(value) else value


def _rank(label: str) -> tuple[float, bool, bool, str]:
    """Sorts last the label that becomes 1 by default."""
    meaning = _meaning(label)
    if isinstance(meaning, float):
        return meaning, False, False, ""
    return 0, meaning in _POSITIVE, not meaning.startswith(_NEGATIVE), meaning


def read_labels(column: Column, positive: object) -> tuple[Array, tuple[str, str]]:
    """0 or 1 for each row, -1 for a gap; and the labels that became 0 and 1."""
    name = column.name
    require(
        column.cells.iloc[:1000].nunique() <= 20,
        f"The target {name!r} has many different values, but it needs two. "
        "Set target= to the column that holds the two labels.",
    )
    codes, words = column.words
    spellings: dict[float | str, str] = {}
    labels = [spellings.setdefault(_meaning(word), word) for word in words]
    places = {label: place for place, label in enumerate(spellings.values())}
    codes = np.array([*(places[label] for label in labels), -1])[codes]
    labels = list(places)
    if len(labels) > 2:
        commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
        strays = [
            f"{labels[code][:60]!r} in {name_rows(column.cells.index[codes == code])}"
            for code in commonest[2:5]
        ]
        raise ValueError(
            f"The target {name!r} needs two labels but has {len(labels)}. Besides "
            f"{listing(labels[code] for code in commonest[:2])} there is {'; '.join(strays)}. "
            "Correct or delete those rows, or set target= to another column."
        )
    require(
        len(labels) == 2,
        f"The target {name!r} holds only {listing(labels) or 'gaps'}. "
        "Add rows of both classes, or set target= to another column.",
    )
    one = max(labels, key=_rank)
    if positive is not None:
        wanted = {_meaning(positive), positive if isinstance(positive, bool) else None}
        matches = [label for label in labels if _meaning(label) in wanted]
        require(matches, f"positive={positive!r} is not a label. Choose from {listing(labels)}.")
        one = matches[0]
    y = np.where(codes < 0, -1, codes == places[one])
    return y, (labels[1 - places[one]], one)
