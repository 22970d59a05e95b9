"""Lesson 12: a region for each class."""

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels, step_axis
from coursekit.pictures.plots import COLORS, GREY, Region, plot_data
from coursekit.pictures.sliders import slider
from helpers.datasets import Dataset
from helpers.descent import descend, is_flat
from helpers.features import standardize
from helpers.multiclass import softmax, softmax_gradient


def explore_softmax(data: Dataset, l2: float = 1.0, *, at: At = None) -> Explorer:
    """The region of each class, as gradient descent trains a softmax model from zero."""
    X, Y = standardize(data.X), np.eye(len(data.classes))[data.y]
    start, last = np.zeros((X.shape[1], Y.shape[1])), 1000
    path = descend(lambda W: softmax_gradient(W, X, Y, l2), start, 3, last)
    true_class = softmax(X @ path)[:, Y == 1]
    costs = (-np.log(true_class).sum(axis=1) + l2 / 2 * np.sum(path[:, 1:] ** 2, (1, 2))) / len(X)

    def draw(figure: Figure) -> Update:
        chart, plane = panels(figure)
        step_axis(chart, last)
        chart.plot(costs, color=GREY)
        chart.set(title="The cost at each step", ylabel="cost, with its penalty", ylim=(0, None))
        dot = moving_line(chart, "o", color="black")
        plot_data(data, "The most probable class", plane)
        style = {"linewidth": 0.8, "animated": True}
        regions = [Region(plane, 100, facecolor=(c, 0.15), **style) for c in COLORS[: Y.shape[1]]]
        grid = standardize(regions[0].X, data.X)

        def update(step: int) -> str:
            W = path[step]
            scores = W.T @ grid.T
            for k, region in enumerate(regions):
                region.shade(scores[k] - np.delete(scores, k, axis=0).max(axis=0), low=0)
            dot.set_data([step], [costs[step]])
            settled = is_flat(softmax_gradient(W, X, Y, l2))
            ending = "settled" if settled else "still falling" if step else "not started"
            errors = np.sum(np.argmax(X @ W, axis=1) != data.y)
            return f"Step {step:,}: {ending}. Cost {costs[step]:.4f}, with {errors} errors."

        return update

    recorded = {"iterations": [*range(30), *range(30, 100, 5), *range(100, last, 50)]}
    alt = "The falling cost of a softmax model, beside the region that it gives to each class."
    controls = [slider("iterations", last, 0, last)]
    return Explorer(draw, controls, alt, play=True, recorded=recorded, at=at)
