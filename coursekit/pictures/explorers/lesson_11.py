"""Lesson 11: what an interval promises."""

from statistics import NormalDist

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.explorers.marks import STUDIES, moving_intervals
from coursekit.pictures.sliders import choice_slider, slider
from coursekit.solver.newton import fit
from coursekit.solver.refusals import SeparationError
from helpers.datasets import Dataset
from helpers.model import sigmoid


def explore_sample_size(data: Dataset, *, at: At = None) -> Explorer:
    """Forty made-up studies, each with an interval for the last weight, whose truth is known."""
    truth, sizes = fit(data.X, data.y).weights, [25, 50, 100, 200, 400, 800, 1600]
    generator = np.random.default_rng(0)

    def study(size: int) -> tuple[float, float]:
        X = generator.choice(data.X, size)
        try:
            result = fit(X, generator.random(size) < sigmoid(X @ truth))
        except SeparationError:
            return np.nan, np.nan
        return result.weights[-1], np.asarray(result.standard_errors)[-1]

    results = {size: np.array([study(size) for _ in STUDIES]).T for size in sizes}

    def draw(figure: Figure) -> Update:
        (ax,) = panels(figure, 1)
        move_intervals = moving_intervals(ax, truth[-1], 1.5)
        ax.set_title("Each study gives its own interval")
        ax.set(ylabel=f"weight of {data.names[-1]}", ylim=(truth[-1] - 2.5, truth[-1] + 3))
        dots = moving_line(ax, ".", color="black")
        refused = moving_line(ax, "^", color="black", label="separable: no estimate")

        def update(size: int, level: int) -> str:
            estimates, errors = results[size]
            reach = NormalDist().inv_cdf(0.5 + level / 200) * errors
            misses, separable = move_intervals(estimates, reach), np.isnan(estimates)
            dots.set_data(STUDIES, estimates)
            refused.set_data(STUDIES[separable], np.full(separable.sum(), truth[-1] + 2.8))
            return (
                f"Of {len(STUDIES)} studies, intervals that cover the truth: "
                f"{np.sum(~separable) - misses}; that miss it: {misses}; separable, with no "
                f"interval: {separable.sum()}. Median width {2 * np.nanmedian(reach):.2f}."
            )

        return update

    controls = [choice_slider("sample size", 100, sizes), slider("confidence (%)", 95, 50, 99)]
    alt = "Intervals from forty simulated studies, around the true weight."
    return Explorer(draw, controls, alt, at=at)
