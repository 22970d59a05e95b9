"""Lesson 4: the slopes of the cost."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LinearLocator

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.explorers.marks import moving_tangent
from coursekit.pictures.plots import BLUE
from coursekit.pictures.sliders import slider
from helpers.datasets import Dataset
from helpers.surface import CostSurface


def explore_slope(data: Dataset, *, at: At = None) -> Explorer:
    """The cost along each weight in turn, with the tangent whose slope the gradient gives."""
    surface = CostSurface(data.X, data.y)
    controls = [
        slider("w0 (intercept)", -2, -10, 0, 0.05),
        slider("w1 (thickness)", 0.5, -0.5, 2, 0.01),
        slider("w2 (size)", 0.5, -0.5, 2, 0.01),
    ]
    ranges = np.array([np.linspace(control.min, control.max, 60) for control in controls])

    def draw(figure: Figure) -> Update:
        marks = []
        for j, ax in enumerate(panels(figure, 3)):
            ax.set(title=f"Only w{j} varies", xlabel=controls[j].description)
            ax.set(xlim=ranges[j, [0, -1]], ylim=(0, 2))
            ax.yaxis.set_major_locator(LinearLocator(5))
            ax.tick_params(labelleft=False)
            ax.locator_params("x", nbins=3)
            curve = moving_line(ax, color=BLUE, label="cost")
            marks.append((curve, moving_tangent(ax, 0.15 * np.ptp(ranges[j]))))
        first = figure.axes[0]
        figure.subplots_adjust(wspace=0.2)
        first.set_ylabel("cost", labelpad=18)
        # The cost axis zooms out when the dot would leave it, so its numbers are moving parts.
        # As markers, they are drawn several times as fast as text.
        style: dict[str, Any] = {"color": "black", "mew": 0, "ms": 7.5, "clip_on": False}
        numbers = {n: moving_line(first, f"${n}$", **style) for n in (0, 1, 2, 4, 8)}
        for n, number in numbers.items():
            number.set_data([controls[0].min - 0.7], [n])

        def update(*weights: float) -> str:
            w = np.array(weights)
            height, slopes = surface.costs(w[None])[0], surface.gradient(w)
            ceiling = 2 if height < 1.8 else 8
            for n, number in numbers.items():
                number.set_visible(n in (0, ceiling / 2, ceiling))
            for j, (curve, move_tangent) in enumerate(marks):
                if figure.axes[j].get_ylim()[1] != ceiling:
                    figure.axes[j].set_ylim(0, ceiling)
                W = np.where(np.arange(3) == j, ranges[j, :, None], w)
                curve.set_data(ranges[j], surface.costs(W))
                move_tangent(w[j], height, slopes[j])
            listed = ", ".join(f"{slope:+.3f} along w{j}" for j, slope in enumerate(slopes))
            return f"Cost {height:.4f}{' (zoomed out)' * (ceiling > 2)}. Slopes: {listed}."

        return update

    # These hold the first four rounds of the lesson's walk downhill.
    recorded = {
        "w0 (intercept)": [-10, -7.15, -5.9, -5.6, -5.2, -4.7, -4, -3, -2, 0],
        "w1 (thickness)": [0, 0.3, 0.5, 0.53, 0.55, 0.56, 0.57, 0.62, 1],
        "w2 (size)": [0, 0.5, 0.62, 0.73, 0.82, 0.89, 1.18, 2],
    }
    alt = "Three slices through the cost, each with its tangent."
    return Explorer(draw, controls, alt, recorded=recorded, at=at)
