"""From the target column to its two classes."""

import re
from typing import Any

import numpy as np
import pandas as pd

from coursekit.tables.cells import key, meaning, spaced
from coursekit.tables.column import Column
from coursekit.tables.doubts import UNPACK, Doubts
from coursekit.tables.wording import listing, name_rows
from helpers.validation import Array, require

_YES = re.compile(r"y(es)?|t(rue)?|\+|pos(itive)?|malignant|abnormal|ja|是|有|恶性|阳性")
_NAY = re.compile(r"no?|f(alse)?|-|neg(ative)?|否|无|阴性")
_NO = re.compile(
    r"^(non|un|[不未非无没])|\b(no|not|never|without|neg|negative|false|nil)\b|阴性"
    r"|\b(do|does|did|is|was|has|ca|wo)n ?t\b"
)
MAX_LABELS = 20


def _rank(label: str, other: str) -> tuple[float, bool, int, str]:
    """Sorts last the label that becomes 1 by default."""
    sense = meaning(label)
    if isinstance(sense, float):
        return sense, False, False, ""
    mine, its = (spaced(word).replace(" ", "") for word in (label, other))
    has_minus = mine == its and sense.endswith(("-", "−"))  # HIV- beside HIV+
    denies = has_minus or re.fullmatch(f"(no|not|non|un|in|im|dis){its}|{its}(free|less)", mine)
    return 0, bool(_YES.fullmatch(sense)), 2 * (not denies) + (not _NO.search(spaced(label))), sense


def _if_groups(column: Column) -> str:
    """Advice for a target that could count the cases in a group, or give their share."""
    values = column.numbers(column.decimal())[0]
    values = values[np.isfinite(values)]
    is_share = (values % 1).any()
    if len(values) < len(column.cells) / 2 or values.min() < 0 or (is_share and values.max() > 1):
        return ""
    times_size = " * rows.groupby(level=0).size()[rows.index]" if is_share else ""
    return (
        f"\nIf each row is a group, and this is its {'share' if is_share else 'count'} of class 1, "
        f"write the column of group sizes for 'size', make {UNPACK.format('size')}\n"
        f"    rows[{column.name!r}] = rows.groupby(level=0).cumcount() + 0.5 < "
        f"rows[{column.name!r}]{times_size}"
    )


def read_labels(column: Column, positive: Any, doubts: Doubts) -> tuple[Array, tuple[str, str]]:
    """Each row's class (0, 1, or -1 for a gap), and the names of the two classes."""
    target, remedy = f"The target {column.name!r}", "set target= to another column."
    is_list = pd.api.types.is_list_like(positive)
    if not is_list and column.cells.iloc[:1000].nunique() > MAX_LABELS:
        advice = f"{_if_groups(column)}\nTo use the column of labels, {remedy}"
        raise ValueError(f"{target} has many values but needs two.{advice}")
    words = column.words(meaning)
    labels = list(words.categories)
    require(
        len(labels) > 1,
        f"{target} holds only {listing(labels) or 'gaps'}. Add rows of both classes, or {remedy}",
    )
    ones = [max(labels[:2], labels[1::-1], key=lambda pair: _rank(*pair))[0]]
    if positive is not None:
        ones = []
        for wanted in pd.Series(list(positive), dtype=object) if is_list else [positive]:
            senses = meaning(wanted), wanted if isinstance(wanted, bool | np.bool_) else None
            found = [label for label in labels if meaning(label) in senses]
            require(found, f"positive={wanted!r} is not a label. Choose from {listing(labels)}.")
            ones += found
    zeros = [label for label in labels if label not in ones]
    require(ones and zeros, f"positive= must list some of {listing(labels)}, but not all.")
    if len(labels) > 2 and not is_list:
        _ask_about_labels(column, words, [] if positive is None else ones, doubts)
    elif is_list and column.is_numeric:  # or a 99 would join class 0
        doubts.check_codes(column, column.numbers(None)[0])
    classes = [" or ".join(sorted(set(each), key=lambda w: _rank(w, ""))) for each in (zeros, ones)]
    class_of_label = np.array([*(label in ones for label in labels), -1], dtype=np.int8)
    return class_of_label[words.codes], (classes[0], classes[1])


def _ask_about_labels(
    column: Column, words: pd.Categorical, ones: list[str], doubts: Doubts
) -> None:
    counts = words.value_counts().sort_values(ascending=False, kind="stable")
    labels, rare = list(counts.index), list(counts.index[2:])
    places = (
        f"{word[:60]!r} in {name_rows(column.cells.index[words == word])}" for word in rare[:3]
    )
    question = (
        f"The target {column.name!r} needs two labels but has {len(labels)}. Besides "
        f"{listing(labels[:2])} there is {'; '.join(places)}. Correct any slips, let missing= call "
        "them gaps (their rows are then left out), list in positive= all the labels of class 1 "
        "(all others then form class 0), or set another target=."
    )
    grades = sorted(sense for sense in map(meaning, labels) if isinstance(sense, float))
    if len(grades) < len(labels):
        yes, no = ([word for word in labels if each.fullmatch(key(word))] for each in (_YES, _NAY))
        strays = rare if counts.iloc[2] <= max(1, len(words) / 100) else []
        strays = [word for word in labels if word not in yes + no] if yes and no else strays
        if len(labels) - len(strays) > 2:
            ones = yes if set(ones) <= set(yes) else ones
            doubts.settings["positive"] = ones or [max(labels, key=lambda word: _rank(word, ""))]
        if strays:
            doubts.ask_about_gaps(question, column, strays)
        else:
            doubts.ask(question)
    elif grades[:2] in ([0, 1], [1, 2]) and grades[2:] == [meaning(rare[0])] and grades[2] > 6:
        doubts.ask_about_gaps(question, column, rare)  # such as 9, beside 0 and 1
    elif set(grades) <= set(range(-10, 11)):
        doubts.ask(question + _if_groups(column), positive=ones or [int(g) for g in grades[1:]])
    else:
        doubts.ask(question + _if_groups(column))
