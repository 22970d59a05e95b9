"""The share of class 1, by category or by band, for the features that it varies with most."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from coursekit.pictures.plots import BLUE, GREY, new_figure, show, verbatim
from coursekit.study.showing import percent, quoted
from coursekit.tables.plan import GAP_LEVEL
from coursekit.tables.table import Table
from coursekit.tables.wording import printed_width
from helpers.validation import Array

PANELS = 4
BANDS = 5
MOST_BARS = 8


def first_look(data: Table) -> None:
    y = data.y
    groups = {name: _groups(cells, y) for name, cells in data.rows[data.used].items()}

    def strength(name: str) -> float:
        """The chi-square statistic, less what chance alone gives for that many groups."""
        size, share = groups[name]["size"], groups[name]["mean"]
        return round((size * (share - y.mean()) ** 2).sum() / y.var() - len(size), 6)

    chosen = sorted(groups, key=strength, reverse=True)[:PANELS]
    labels = {name: [_wrapped(str(each), 34) for each in groups[name].index] for name in chosen}
    titles = {name: _wrapped(name, 44) for name in chosen}
    lines = max(len(each) * max(x.count("\n") + 1 for x in each) for each in labels.values())
    height = 0.8 + 0.2 * max(lines, 3) + 0.2 * max(title.count("\n") for title in titles.values())
    has_long_labels = max(len(x) for each in labels.values() for x in each) > 22
    across = 1 if has_long_labels or len(chosen) == 1 else 2
    down = -(-len(chosen) // across)
    figure = new_figure(8, 0.8 + down * height, layout="constrained")
    widest = max(groups[name]["mean"].max() for name in chosen)
    for place, name in enumerate(chosen, 1):
        ax, group = figure.add_subplot(down, across, place), groups[name]
        bars = ax.barh(range(len(group)), group["mean"], 0.7, color=BLUE)
        counts = [f"{ones:,.0f} of {size:,}" for size, ones, _ in group.itertuples(index=False)]
        ax.bar_label(bars, counts, padding=3, fontsize=8, bbox={"fc": "white", "lw": 0, "pad": 2})
        ax.axvline(y.mean(), color=GREY, ls=":", label=f"all rows: {percent(y.mean())}")
        ax.set_yticks(range(len(group)), labels[name], fontsize=9)
        ax.set_title(titles[name], fontsize=10, loc="left")
        ax.set(ylim=(len(group) - 0.4, -0.6), xlim=(0, widest * (1.1 + max(map(len, counts)) / 30)))
        ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1, ax.get_xlim()[1])])
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.spines[["top", "right"]].set_visible(False)
    heading = f"Share of rows in which {data.target!r} is {data.classes[1]!r}"
    figure.suptitle(_wrapped(heading, 80))
    spans = "; ".join(
        f"from {percent(groups[name]['mean'].min())} to {percent(groups[name]['mean'].max())}"
        for name in chosen
    )
    show(ax, f"Bar charts. {heading}, by {quoted(chosen)}. In turn, it ranges {spans}.")


def _groups(cells: pd.Series, y: Array) -> pd.DataFrame:
    """The rows, the 1s and their share, for each category or band, and for the gaps."""
    if cells.dtype == "category":
        present = cells.cat.remove_unused_categories().value_counts().index
        names, which = dict(enumerate(cells.cat.categories)), cells.cat.codes.where(cells.notna())
        if len(present) > MOST_BARS:
            rest = present[MOST_BARS - 1 :]
            which = which.astype(float).mask(cells.isin(rest), len(names))
            names[len(names)] = f"({len(rest)} others)"
    else:
        which = cells if cells.nunique() <= MOST_BARS else np.ceil(BANDS * cells.rank(pct=True))
        ends = cells.groupby(which).agg(["min", "max"])
        places = 2 - np.floor(np.log10(np.diff(ends["max"]).min(initial=100)))  # Enough to differ.
        ends = ends.round(int(places)).map("{:,.12g}".format)
        names = {band: " to ".join(dict.fromkeys(both)) for band, *both in ends.itertuples()}
    groups = pd.Series(y).groupby(which.to_numpy(), dropna=False).agg(["size", "sum", "mean"])
    return groups.rename(lambda group: names.get(group, GAP_LEVEL))


def _wrapped(text: str, width: int) -> str:
    """Broken into lines, which hold fewer characters where those are wide."""
    return verbatim(textwrap.fill(text, width * len(text) // printed_width(text)))
