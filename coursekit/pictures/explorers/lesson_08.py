"""Lesson 8: curved boundaries of rising degree."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.plots import GREEN, GREY, Region, plot_data
from coursekit.pictures.sliders import Slider, slider
from coursekit.solver.newton import fit
from helpers.datasets import Dataset
from helpers.features import curved_features
from helpers.model import cost, predict
from helpers.validation import Array

TINY_PENALTY = 1e-4


def curves_explorer(
    training: Dataset, validation: Dataset, controls: list[Slider], at: At
) -> Explorer:
    """With no slider for λ, the chart fills in as the degree moves away from where it starts."""
    has_penalty = len(controls) > 1
    penalties = controls[1].notches if has_penalty else [TINY_PENALTY]
    start = (at or {}).get("degree", controls[0].value)
    degrees = range(1, 9)
    # Columns come lowest degree first, so every degree is the first few columns of degree 8.
    mapped = [curved_features(part.X, training.X, 8) for part in (training, validation)]
    grids: list[Array] = []  # Made once, however often the figure is drawn.

    @cache
    def fitted(degree: int, l2: float) -> tuple[Array, list[float], list[int]]:
        """The weights, then the cost and the errors on the training and the validation rows."""
        count = (degree + 1) * (degree + 2) // 2
        w = fit(mapped[0][:, :count], training.y, l2=l2).weights
        parts = [(mapped[0][:, :count], training.y), (mapped[1][:, :count], validation.y)]
        return w, [cost(w, X, y) for X, y in parts], [np.sum(predict(w, X) != y) for X, y in parts]

    every_cost = np.array([[fitted(degree, l2)[1] for degree in degrees] for l2 in penalties])

    def draw(figure: Figure) -> Update:
        plane, chart = panels(figure)
        region = Region(
            plot_data(training, "Training rows and boundary", plane), 120, animated=True
        )
        if not grids:
            grids.append(curved_features(region.X, training.X, 8))
        chart.set(title="Cost, without the penalty", xlabel="degree", xticks=degrees, yscale="log")
        chart.set(xlim=(0.7, 8.3), ylim=(every_cost.min() / 2, every_cost.max() * 2))
        chart.set_ylabel("cost (log scale)")
        chart.yaxis.set_major_formatter("{x:g}")
        curves = [
            moving_line(chart, color=GREY, linestyle="--", label="training cost"),
            moving_line(chart, color=GREEN, label="validation cost"),
        ]
        dots = [moving_line(chart, "o", color=color) for color in (GREY, GREEN)]

        def update(degree: int, l2: float = penalties[0]) -> str:
            w, costs, errors = fitted(degree, l2)
            # `@` would wake BLAS threads, which then spin and starve the browser of a core.
            region.shade(np.einsum("ij,j->i", grids[0][:, : len(w)], w))
            so_far = degrees if has_penalty else range(min(start, degree), max(start, degree) + 1)
            for part, curve in enumerate(curves):
                curve.set_data(so_far, [fitted(each, l2)[1][part] for each in so_far])
                dots[part].set_data([degree], [costs[part]])
            return (
                f"{len(w)} weights, the largest of size {np.abs(w[1:]).max():.1f}. Training: cost "
                f"{costs[0]:.3f}, errors {errors[0]} of {len(training.y)}. Validation: cost "
                f"{costs[1]:.3f}, errors {errors[1]} of {len(validation.y)}."
            )

        return update

    alt = "A curved boundary on the training rows, beside training and validation cost by degree."
    return Explorer(draw, controls, alt, at=at)


def explore_degree(training: Dataset, validation: Dataset, *, at: At = None) -> Explorer:
    """Polynomial boundaries of rising degree, with a penalty just large enough for a minimum."""
    return curves_explorer(training, validation, [slider("degree", 1, 1, 8)], at)
