"""Doubts about the features: who has gaps, what tells suspiciously much, what may be codes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from coursekit.study.showing import counted, number, percent, say, show_table
from coursekit.tables.plan import name_gaps
from coursekit.tables.table import Table
from coursekit.tables.wording import tell
from helpers.validation import Array

LEAK = 0.97  # One feature that gets this share of the labels right is suspect.
CHANCE = 0.001
MOST_SHOWN = 5
FEW_VALUES = 8  # So few whole numbers may always be codes.
MOST_CODES = 60  # Up to here they may be, if one slope fits them badly.


def compare_gaps(data: Table) -> None:
    """Set the labelled rows that have a gap beside the complete ones."""
    labelled = data.labels.notna().to_numpy()
    if unlabelled := int((~labelled).sum()):
        say(f"Left out for having no label: {counted(unlabelled, 'row')}.")
    rows, y = data.rows[labelled], data.labels.to_numpy()[labelled]
    has_gap = rows.isna().any(axis=1).to_numpy()
    if not has_gap.any():
        return say("No labelled row has a gap in a feature.")
    if has_gap.all():
        return say("Every labelled row has a gap, so there is no complete row to compare with.")
    say(
        f"Rows with a gap: {has_gap.sum():,}, of which {percent(y[has_gap].mean())} are "
        f"{data.classes[1]!r}, against {percent(y[~has_gap].mean())} of the complete rows.",
        "They are kept. A gap in a number gets the median; a gap in a category is a category."
        if data.keeps_gaps
        else "They are left out. To keep them, set fill_gaps = True.",
    )
    compared = (cells for _, cells in rows.items() if cells[has_gap].count())
    if largest := sorted(_difference(cells, has_gap) for cells in compared)[:3]:
        say("The features in which the two groups differ most:")
        shown = {label: means for _, label, means in largest}
        show_table(pd.DataFrame(shown, ["complete rows", "rows with a gap"]).T)


def _difference(cells: pd.Series, has_gap: Array) -> tuple[float, str, list[str]]:
    """The two groups' means, or their most unlike shares. The furthest apart sorts first."""
    if cells.dtype != "category":
        means = cells.groupby(has_gap).mean()
        return -round(np.ptp(means) / cells.std(), 9), f"mean {cells.name}", [*map(number, means)]
    shares = cells.groupby(has_gap).value_counts(normalize=True).unstack()
    distance = (shares.max() - shares.min()) / np.sqrt(shares.mean() * (1 - shares.mean()))
    level = distance.fillna(0).round(9).idxmax()
    label = f"share with {cells.name}={level}"
    return -round(distance.fillna(0)[level], 9), label, [*map(percent, shares[level])]


def look_for_leaks(data: Table, cases: Array, features: list[str], by_formula: bool) -> None:
    rows, y = data.rows.loc[data.used, features], data.y
    guessing = max(y.mean(), 1 - y.mean())
    leaks = {}
    suspects: list[str] = []
    rare: list[str] = []
    for name, cells in rows.items():
        if is_category := cells.dtype == "category":
            cells = pd.Series(name_gaps(cells.array), name=name)
        counts = pd.Series(y).groupby(cells.values, observed=True).agg(["size", "sum"])
        right = _right_by_category(counts) if is_category else _right_by_threshold(counts)
        known = counts["sum"].sum() / counts["size"].sum()
        # It must also halve the errors of guessing, or any feature would do beside a rare class.
        if right >= LEAK and 1 - right <= min(known, 1 - known) / 2 > 0:
            leaks[name] = (
                f"Likely leak: {name!r} alone gets {percent(right)} of the labels right"
                + " where it has a value" * bool(cells.isna().any())
                + f". Guessing the commoner class gets {percent(guessing)} of all rows."
            )
        elif is_category or len(counts) == 2:
            for words, chance in _one_class_levels(data, cases, cells, counts):
                (suspects if chance < CHANCE else rare).append(words)
    say(*leaks.values())
    if suspects:
        say(f"One class only, in more rows than chance would explain: {_some(suspects)}.")
    if leaks or suspects:
        say(
            "That is a leak, or else a very strong effect. If such a feature is recorded after "
            "the outcome, or computed from it, leave it out of "
            + ("the formula." if by_formula else "`features`.")
        )
        if leaks and not by_formula and (rest := [x for x in features if x not in leaks]):
            tell(f"features = {rest}")
    else:
        say("Found no blatant leak. A subtle one would not show here.")
    if rare:
        say(f"One class only, but that may be chance: {_some(rare)}.")


def _right_by_threshold(counts: pd.DataFrame) -> float:
    """The accuracy of the best cut, given the rows and the 1s at each value, in rising order."""
    ones, rows = counts["sum"].cumsum().to_numpy(), counts["size"].cumsum().to_numpy()
    right = (rows - ones + ones[-1] - ones) / rows[-1]
    return float(np.maximum(right, 1 - right).max())


def _right_by_category(counts: pd.DataFrame) -> float:
    """How often a row sides with its category's other rows. The commoner class wins a tie."""
    ones, zeros = counts["sum"], counts["size"] - counts["sum"]
    lead = ones - zeros + (0.5 if ones.sum() > zeros.sum() else -0.5)
    return float((ones[lead > 1].sum() + zeros[lead < -1].sum()) / counts["size"].sum())


def _one_class_levels(
    data: Table, cases: Array, cells: pd.Series, counts: pd.DataFrame
) -> Iterator[tuple[str, float]]:
    """Each level with one class, and at most how often chance would do that to some level."""
    for level, size, ones in counts.itertuples():
        if ones in (0, size):
            label = int(ones > 0)
            its_cases = np.unique(cases[(cells == level).to_numpy()]).size
            chance = len(counts) * np.mean(data.y == label) ** its_cases
            name = f"{cells.name}={level if isinstance(level, str) else format(level, 'g')}"
            yield f"{name!r} ({counted(size, 'row')}, {data.classes[label]!r})", chance


def may_be_codes(cells: pd.Series, y: Array, p: Array, cases: Array) -> bool:
    """Values alone cannot tell codes from counts, so this only raises the question."""
    if (cells.dropna() % 1).any() or not 2 < (count := cells.nunique()) <= MOST_CODES:
        return False
    rows = pd.DataFrame({"error": y - p, "variance": p * (1 - p)})
    each = rows.groupby([cells.to_numpy(), cases]).sum()
    sums = each.assign(robust=each["error"] ** 2).groupby(level=0).sum()
    misfit = (sums["error"] ** 2 / sums[["variance", "robust"]].max(axis=1)).sum()
    return count <= FEW_VALUES or stats.chi2.sf(misfit, count - 2) < CHANCE


def ask_about_codes(data: Table, codes: dict[str, str]) -> None:
    say(
        f"ARE THESE CODES? {'; '.join(codes.values())}.",
        "Each has one slope, so every step up multiplies the odds alike. If it is a true count, "
        "rating or measurement, add it to the setting `numbers`, or give it a curve in `formula`. "
        "For codes of groups, a slope means nothing, and can bias the other lines. This setting "
        "makes categories of all those named here:",
    )
    references = {each.name: each.reference for each in data.plan.features if each.levels}
    lowest = {name: int(data.rows[name][data.used].min()) for name in codes}
    tell(f"categories = {references | lowest}")


def _some(items: list[str]) -> str:
    more = len(items) - MOST_SHOWN
    return "; ".join(items[:MOST_SHOWN]) + f"; and {more} more" * (more > 0)
