"""Lesson 6: descent on raw and on standardized features."""

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.explorers.runs import verdict
from coursekit.pictures.plots import BLUE, ORANGE
from coursekit.pictures.sliders import Slider, slider
from coursekit.solver.newton import fit
from helpers.datasets import Dataset
from helpers.descent import descend
from helpers.features import standardize
from helpers.surface import CostSurface
from helpers.validation import require


def explore_scaling(data: Dataset, *, at: At = None) -> Explorer:
    """One descent on a raw feature and one on the same standardized, over the cost's contours."""
    require(data.X.shape[1] == 2, "Contours need two weights: load a single feature.")
    versions = {"Raw": data.X, "Standardized": standardize(data.X)}
    surfaces = [CostSurface(X, data.y) for X in versions.values()]
    bests = [fit(X, data.y) for X in versions.values()]
    grid = np.array(np.meshgrid(np.linspace(-8, 2, 120), np.linspace(-2.5, 5.5, 120)))
    heights = [surface.costs(grid.reshape(2, -1).T).reshape(120, 120) for surface in surfaces]

    def draw(figure: Figure) -> Update:
        trails = []
        for ax, name, best, height in zip(panels(figure), versions, bests, heights, strict=True):
            levels = best.cost + np.array([0.01, 0.04, 0.12, 0.3, 0.7, 1.5, 3])
            ax.contour(*grid, height, levels, colors="#aaaaaa", linewidths=0.8)
            ax.plot(*best.weights, "*", color=ORANGE, markersize=12, linestyle="", label="minimum")
            ax.plot(0, 0, "s", color="black", markersize=4, linestyle="", label="start")
            ax.set(title=f"{name} {data.names[1]}", xlabel="w0 (intercept)", ylabel="w1")
            ax.set_aspect("equal")
            trail = moving_line(ax, ".", color=BLUE, linestyle="-", lw=0.8, ms=3, label="path")
            trails.append(trail)

        def update(rate: float, iterations: int) -> str:
            words = []
            for name, surface, best, trail in zip(versions, surfaces, bests, trails, strict=True):
                path = descend(surface.gradient, np.zeros(2), rate, iterations)
                trail.set_data(*path.T)
                excess = abs(surface.costs(path[-1:])[0] - best.cost)
                ending = verdict(path, surface, surface.gradient)
                # Once settled, or after many bounces, the digits depend on rounding.
                has_digits = ending not in ("settled", "bouncing")
                height = f", {excess:.2g} above the lowest cost" if has_digits else ""
                words.append(f"{name}: {ending}{height}.")
            return " ".join(words)

        return update

    rates = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.5, 2, 3, 4, 5, 6, 8, 10]
    controls = [
        Slider("learning rate", 0.5, [*rates, 12, 15, 20, 30, 50, 100]),
        slider("iterations", 50, 0, 200),
    ]
    recorded = {"iterations": [*range(11), 15, 20, 25, 30, 40, 50, 70, 100, 200]}
    alt = "Descent on the cost's contours: a narrow valley when raw, a bowl when standardized."
    return Explorer(draw, controls, alt, play=True, recorded=recorded, at=at)
