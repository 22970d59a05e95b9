"""Lesson 16: what repeated visits do to an interval."""

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, panels
from coursekit.pictures.explorers.marks import STUDIES, moving_intervals
from coursekit.pictures.sliders import choice_slider
from helpers.inference import standard_errors
from helpers.model import add_intercept, sigmoid
from helpers.validation import Array

TRUTH = np.array([-1, 0.5])
CHILDREN = 200
VISITS, CORRELATIONS = [1, 2, 4, 8], [0.0, 0.35, 0.7, 1.0]


def simulate(visits: int, correlation: float, count: int = len(STUDIES)) -> Array:
    """A row for each study: the exposure's weight, then its naive and robust standard errors."""
    exposed = np.arange(CHILDREN) % 2
    p = sigmoid(add_intercept(exposed) @ TRUTH)
    # Each visit copies the child's own label, or is drawn afresh. Both are 1 with chance p, so
    # TRUTH holds whatever the correlation, which is the chance that two visits both copy.
    generator = np.random.default_rng(0)
    own = generator.random((count, CHILDREN)) < p
    fresh, copies = generator.random((2, count, visits, CHILDREN))
    labels = np.where(copies < np.sqrt(correlation), own[:, None], fresh < p).reshape(count, -1)
    X, ids = add_intercept(np.tile(exposed, visits)), np.tile(np.arange(CHILDREN), visits)

    def study(y: Array) -> list[float]:
        shares = np.array([y[::2].mean(), y[1::2].mean()])
        w = np.diff(np.log(shares / (1 - shares)), prepend=0)  # A 2x2 table needs no search.
        return [w[1], standard_errors(w, X, y)[1], standard_errors(w, X, y, ids)[1]]

    return np.array([study(y) for y in labels])


def explore_repeats(*, at: At = None) -> Explorer:
    """Forty made-up studies of children seen several times, with both kinds of interval."""
    results = {(n, r): simulate(n, r).T for n in VISITS for r in CORRELATIONS}

    def draw(figure: Figure) -> Update:
        sides = []
        titles = ["Naive: rows are independent", "Robust: children are independent"]
        for ax, title in zip(panels(figure), titles, strict=True):
            ax.set(title=title, ylabel="weight", ylim=(-1.1, 2.1))
            sides.append(moving_intervals(ax, TRUTH[1], 1))

        def update(visits: int, correlation: float) -> str:
            weights, *both_errors = results[visits, correlation]
            words = []
            for move_intervals, errors in zip(sides, both_errors, strict=True):
                misses, width = move_intervals(weights, 1.96 * errors), 2 * 1.96 * np.median(errors)
                words.append(f"{misses} of {len(STUDIES)} miss, median width {width:.2f}")
            return f"Naive intervals: {words[0]}. Robust intervals: {words[1]}."

        return update

    controls = [
        choice_slider("visits", 4, VISITS),
        choice_slider("correlation", 0.35, CORRELATIONS),
    ]
    alt = "Naive and cluster-robust intervals from forty simulated studies, around the true weight."
    return Explorer(draw, controls, alt, at=at)
