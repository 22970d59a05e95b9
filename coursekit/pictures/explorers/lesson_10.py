"""Lesson 10: three ways to train."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.plots import BLUE, GREEN, ORANGE
from coursekit.pictures.sliders import choice_slider, log_slider, slider
from coursekit.solver.newton import fit
from helpers.datasets import Dataset
from helpers.descent import descend
from helpers.features import standardize
from helpers.model import hessian, sigmoid
from helpers.surface import CostSurface
from helpers.validation import Array


def explore_race(data: Dataset, *, at: At = None) -> Explorer:
    """Full-batch descent, mini-batches and Newton's method, pass for pass through the data."""
    X, y, passes = standardize(data.X), data.y, 15
    surface, best, zero = CostSurface(X, y), fit(X, y), np.zeros(X.shape[1])
    newton = descend(lambda w: np.linalg.solve(hessian(w, X), surface.gradient(w)), zero, 1, passes)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(len(y)), (passes, 1)), axis=1)
    shuffles = [(X[order], y[order]) for order in orders]
    rate_slider = log_slider("learning rate", 1, 0.01, 10, 10)
    notches = tuple(rate_slider.notches)

    @lru_cache(maxsize=16)
    def mini_batches(size: int, rates: tuple[float, ...]) -> dict[float, Array]:
        W, column = np.zeros((len(rates), len(zero))), np.vstack(rates)
        paths = [W]
        for rows, labels in shuffles:
            for first in range(0, len(y), size):
                batch, truth = rows[first : first + size], labels[first : first + size]
                W = W - column * (sigmoid(W @ batch.T) - truth) @ batch / len(batch)
            paths.append(W)
        return dict(zip(rates, np.stack(paths, axis=1), strict=True))

    sizes = [8, 16, 32, 64, 128, 256, len(y)]
    for size in sizes:  # In advance, so that no slider has to wait.
        mini_batches(size, notches)

    def draw(figure: Figure) -> Update:
        chart, plane = panels(figure)
        chart.set(title="How far there is to go", xlabel="passes through the data", yscale="log")
        chart.set(ylabel="cost above the lowest", xlim=(-0.5, passes + 0.5), ylim=(5e-9, 2))
        chart.set(xticks=range(0, passes + 1, 5), yticks=[1e-8, 1e-6, 1e-4, 1e-2, 1])
        plane.set(title="The weights after each pass", xlim=(-0.2, 3.5), ylim=(-0.2, 5.5))
        plane.set(xlabel=f"w1 ({data.names[1]})", ylabel=f"w2 ({data.names[2]})")
        plane.plot(*best.weights[1:], "k*", markersize=13, linestyle="", label="minimum")
        styles = {"full batch": ("o", BLUE), "mini-batch": ("s", ORANGE), "Newton": ("^", GREEN)}
        lines = [
            [moving_line(ax, m, color=c, linestyle="-", ms=4, label=name) for ax in (chart, plane)]
            for name, (m, c) in styles.items()
        ]

        def update(size: int, rate: float, done: int) -> str:
            full = descend(surface.gradient, zero, rate, passes)
            mini = mini_batches(size, notches if rate in notches else (rate,))[rate]
            words = []
            for name, path, (curve, trail) in zip(styles, (full, mini, newton), lines, strict=True):
                excess = np.maximum(surface.costs(path[: done + 1]) - best.cost, 1e-8)
                curve.set_data(range(done + 1), excess)
                trail.set_data(*path[: done + 1, 1:3].T)
                words.append(f"{name} {'under ' * bool(excess[-1] == 1e-8)}{excess[-1]:.1e}")
            return f"Cost above the lowest after pass {done}: {', '.join(words)}."

        return update

    controls = [choice_slider("batch size", 32, sizes), rate_slider, slider("passes", 1, 0, passes)]
    recorded = {
        "batch size": [8, 32, 128, len(y)],
        "learning rate": [rate for rate in notches if 0.05 <= rate <= 5],
    }
    alt = "Three ways to train, racing to the minimum."
    return Explorer(draw, controls, alt, play=True, recorded=recorded, at=at)
