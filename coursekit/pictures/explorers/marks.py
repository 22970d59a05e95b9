"""Moving marks that several explorers draw. Each function returns the one that moves its mark."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from coursekit.pictures.explorer import moving_line
from coursekit.pictures.plots import BLUE, GREY, ORANGE
from helpers.validation import Array

STUDIES = np.arange(1, 41)


def moving_tangent(ax: Axes, reach: float) -> Callable[[float, float, float], None]:
    """A dot on a curve, and its tangent for `reach` to each side."""
    tangent = moving_line(ax, color=ORANGE, linewidth=2.5, label="tangent")
    dot, ends = moving_line(ax, "o", color="black", clip_on=False), np.array([-reach, reach])

    def move(place: float, height: float, slope: float) -> None:
        tangent.set_data(place + ends, height + slope * ends)
        dot.set_data([place], [height])

    return move


def moving_intervals(ax: Axes, truth: float, width: float) -> Callable[[Array, Array], int]:
    """An interval for each of the STUDIES. Moving them gives the number that miss the truth."""
    ax.axhline(truth, color=GREY, linewidth=1, label="true weight")
    ax.set(xlabel="study", xlim=(0, len(STUDIES) + 1))
    # Any other cap would draw an interval longer than it is.
    hits = moving_line(ax, color=BLUE, lw=width, solid_capstyle="butt", label="covers the truth")
    misses = moving_line(ax, color=ORANGE, lw=width + 2, solid_capstyle="butt", label="misses it")

    def move(estimates: Array, reach: Array) -> int:
        distance = np.abs(estimates - truth)  # NaN, for a study with no estimate, is in neither.
        covered, missed = distance <= reach, distance > reach
        strokes = np.column_stack([estimates - reach, estimates + reach, STUDIES * np.nan])
        for line, chosen in ((hits, covered), (misses, missed)):
            line.set_data(np.repeat(STUDIES[chosen], 3), strokes[chosen].ravel())
        return int(missed.sum())

    return move
