"""Lesson 15: three ways to let one feature's effect bend."""

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.plots import BLUE, GREY
from coursekit.pictures.sliders import choice_slider, slider
from coursekit.solver.newton import fit
from helpers.features import spline_features
from helpers.model import add_intercept, sigmoid
from helpers.validation import Array

SHAPES, MOST_COLUMNS = ["bands", "spline", "polynomial"], 8
QUOTED = [-40, 0, 40]  # kg


def _columns(shape: str, count: int, x: Array, training: Array) -> Array:
    """The ones and `count` more columns. Edges and knots lie at quantiles of `training`."""
    if shape == "polynomial":
        return np.vander(x / training.std(), count + 1, increasing=True)
    if shape == "spline":
        return spline_features(x, np.quantile(training, np.linspace(0.05, 0.95, count + 1)))
    bands = np.arange(1, count + 1)
    band = np.digitize(x, np.quantile(training, bands / (count + 1)))
    return add_intercept(band[:, None] == bands)


def explore_bend(x: Array, y: Array, *, at: At = None) -> Explorer:
    """The smokers' risk of death against their change in weight, x, by each shape of model."""
    grid = np.linspace(-45, 50, 381)

    def fitted(shape: str, count: int) -> tuple[Array, float]:
        model = fit(_columns(shape, count, x, x), y)
        return sigmoid(_columns(shape, count, grid, x) @ model.weights), 2 * len(y) * model.cost

    curves = {(shape, n): fitted(shape, n) for shape in SHAPES for n in range(1, MOST_COLUMNS + 1)}

    def draw(figure: Figure) -> Update:
        (ax,) = panels(figure, 1)
        ax.set(title="The shapes differ most where there are few people", ylim=(-0.08, 1.08))
        ax.set(xlabel="change in body weight (kg)", ylabel="probability of death", xlim=(-45, 50))
        ax.plot(x, 1.08 * y - 0.04, "|", color=GREY, alpha=0.5, label="a person (top: died)")
        band = np.digitize(x, range(-15, 25, 5))
        middles, shares = (np.bincount(band, each) / np.bincount(band) for each in (x, y))
        ax.plot(middles, shares, "ks", markersize=4, label="share who died")
        curve = moving_line(ax, color=BLUE, linewidth=2, label="model")

        def update(shape: str, count: int) -> str:
            p, deviance = curves[shape, count]
            curve.set_data(grid, p)
            risks = ", ".join(f"{np.interp(kg, grid, p):.0%} at {kg} kg" for kg in QUOTED)
            return f"The risk is {risks}. Deviance {deviance:.1f}."

        return update

    controls = [choice_slider("shape", "spline", SHAPES), slider("columns", 4, 1, MOST_COLUMNS)]
    alt = "The risk of death against the change in body weight, by a spline, bands or a polynomial."
    return Explorer(draw, controls, alt, at=at)
