"""Lesson 3: two costs compared."""

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, panels
from coursekit.pictures.explorers.marks import moving_tangent
from coursekit.pictures.plots import BLUE
from coursekit.pictures.sliders import slider
from helpers.datasets import Dataset
from helpers.model import sigmoid
from helpers.surface import CostSurface
from helpers.validation import Array


def explore_costs(data: Dataset, w: Array, *, at: At = None) -> Explorer:
    """The log loss and the squared error as w[2] varies, the other two weights held at `w`."""
    tried = np.linspace(-4, 6, 201)

    def both_costs(w2: Array) -> Array:
        W = np.column_stack([np.tile(w[:2], (len(w2), 1)), w2])
        return np.array([surface.costs(W), np.mean((sigmoid(W @ data.X.T) - data.y) ** 2, axis=1)])

    surface = CostSurface(data.X, data.y)
    curves = both_costs(tried)

    def draw(figure: Figure) -> Update:
        tangents = []
        titles = ["Log loss stays steep", "Squared error goes flat"]
        for ax, title, curve in zip(panels(figure), titles, curves, strict=True):
            ax.plot(tried, curve, color=BLUE)
            ax.set(title=title, xlabel="w2, the weight of size", ylabel="cost")
            ax.set(xlim=(-4.3, 6.3), ylim=(0, 1.1 * curve.max()))
            tangents.append(moving_tangent(ax, 1))

        def update(w2: float) -> str:
            before, here, after = both_costs(w2 + np.array([-1e-5, 0, 1e-5])).T
            slopes = (after - before) / 2e-5
            for move_tangent, height, slope in zip(tangents, here, slopes, strict=True):
                move_tangent(w2, height, slope)
            return (
                f"At w2 = {w2:.1f} the log loss is {here[0]:.3f}, with slope {slopes[0]:.5f}. "
                f"The squared error is {here[1]:.3f}, with slope {slopes[1]:.5f}."
            )

        return update

    alt = "Log loss and squared error against one weight, each with its tangent."
    return Explorer(draw, [slider("w2 (size)", -0.5, -4, 6, 0.1)], alt, at=at)
