"""The explorers of lessons 1-4: a line, its probabilities, their cost, and its slopes."""

from itertools import pairwise

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, LinearSegmentedColormap
from matplotlib.figure import Figure

from helpers.datasets import Dataset
from helpers.metrics import confusion_matrix
from helpers.model import predict, sigmoid
from helpers.pictures.explorer import Explorer, Update, moving_line, panels, slider
from helpers.pictures.plots import BLUE, GREY, ORANGE, Region, plot_data
from helpers.surface import CostSurface
from helpers.validation import Array


def explore_line(data: Dataset) -> Explorer:
    """Place the line a·x1 + b·x2 + c = 0 by hand, and count its errors."""

    def draw(figure: Figure) -> Update:
        plane, tally = panels(figure)
        plot_data(data, "Shaded: called malignant", plane)
        region = Region(plane, animated=True)
        tally.set(title="The two kinds of error", xlabel="kind of error", ylabel="biopsies")
        bars = tally.bar(["missed cancers", "false alarms"], 0, color=[ORANGE, BLUE], animated=True)
        tally.set_ylim(0, np.bincount(data.y).max() * 1.05)

        def update(a: float, b: float, c: float) -> str:
            w = np.array([c, a, b])
            region.shade(region.X @ w)
            (_, alarms), (missed, _) = confusion_matrix(predict(w, data.X), data.y)
            bars[0].set_height(missed)
            bars[1].set_height(alarms)
            return f"{missed + alarms} errors. Missed cancers: {missed}. False alarms: {alarms}."

        return update

    controls = [
        slider("a", 1, -2, 3, 0.25),
        slider("b", 0, -2, 3, 0.25),
        slider("c", -6, -20, 5, 0.5),
    ]
    return Explorer(draw, controls, "A line across the biopsies, and bars that count its errors.")


def explore_probability(data: Dataset, patients: Dataset) -> Explorer:
    """From three weights to a map of probabilities, with a few patients on the sigmoid."""
    levels = np.array([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])
    edges = [-1e9, *(np.log(levels[1:-1] / (1 - levels[1:-1])) - 1e-12), np.inf]
    colors = LinearSegmentedColormap.from_list("probability", [BLUE, "white", ORANGE], 6)
    letters = "ABCDEFGH"[: len(patients.y)]

    def draw(figure: Figure) -> Update:
        plane, curve = panels(figure)
        figure.subplots_adjust(wspace=0.36)
        plot_data(data, "Probability of malignancy", plane)
        key = ScalarMappable(BoundaryNorm(levels, 6), colors)
        figure.colorbar(key, ax=plane, alpha=0.3, fraction=0.06, pad=0.03)
        bands = [
            Region(plane, facecolor=colors(k, 0.3), linewidth=0, animated=True) for k in range(6)
        ]
        boundary = Region(plane, facecolor="none", label="boundary, p = 0.5", animated=True)
        z = np.linspace(-10, 10, 200)
        curve.plot(z, sigmoid(z), color=GREY)
        curve.set(title="Patients on the sigmoid", xlabel="score z", ylabel="probability p")
        curve.set(xlim=(-12.8, 12), ylim=(-0.05, 1.15))
        curve.set_xticks([-10, -5, 0, 5, 10], ["≤ −10", "−5", "0", "5", "≥ 10"])
        dots = moving_line(curve, "D", color="black", markersize=5)
        names = [moving_line(curve, f"${name}$", color="black", mew=0, ms=9) for name in letters]

        def update(w0: float, w1: float, w2: float, factor: float) -> str:
            w = factor * np.array([w0, w1, w2])
            for band, (low, high) in zip(bands, pairwise(edges), strict=True):
                band.shade(band.X @ w, low, high)
            boundary.shade(boundary.X @ w)
            p, shown = sigmoid(patients.X @ w), np.clip(patients.X @ w, -10, 10)
            dots.set_data(shown, p)
            for k, name in enumerate(names):  # Fanned out, in case the patients coincide.
                name.set_data([shown[k] + 1.2 * (k - len(names) / 2)], [p[k] + 0.09])
            each = ", ".join(
                f"{name}: p = {value:.3f}" for name, value in zip(letters, p, strict=True)
            )
            return f"{each}. The boundary makes {np.sum(predict(w, data.X) != data.y)} errors."

        return update

    controls = [
        slider("w0 (intercept)", -6, -20, 5, 0.5),
        slider("w1 (thickness)", 0.5, -2, 3, 0.25),
        slider("w2 (size)", 1, -2, 3, 0.25),
        slider("multiply all by", 1, 0, 5, 0.25),
    ]
    return Explorer(draw, controls, "Bands of probability over the biopsies, beside the sigmoid.")


def explore_costs(data: Dataset, w: Array) -> Explorer:
    """The log loss and the squared error as w[2] varies, the other two weights held at `w`."""
    tried = np.linspace(-4, 6, 201)

    def both_costs(w2: Array) -> Array:
        W = np.column_stack([np.tile(w[:2], (len(w2), 1)), w2])
        return np.array([surface.costs(W), np.mean((sigmoid(W @ data.X.T) - data.y) ** 2, axis=1)])

    surface = CostSurface(data.X, data.y)
    curves = both_costs(tried)

    def draw(figure: Figure) -> Update:
        marks = []
        titles = ["Log loss stays steep", "Squared error goes flat"]
        for ax, title, curve in zip(panels(figure), titles, curves, strict=True):
            ax.plot(tried, curve, color=BLUE)
            ax.set(title=title, xlabel="w2, the weight of size", ylabel="cost")
            ax.set(xlim=(-4.3, 6.3), ylim=(0, 1.1 * curve.max()))
            tangent = moving_line(ax, color=ORANGE, linestyle="-", linewidth=2.5, label="tangent")
            marks.append((tangent, moving_line(ax, "o", color="black")))

        def update(w2: float) -> str:
            before, here, after = both_costs(w2 + np.array([-1e-5, 0, 1e-5])).T
            slopes, reach = (after - before) / 2e-5, np.array([-1, 1])
            for (tangent, dot), height, slope in zip(marks, here, slopes, strict=True):
                tangent.set_data(w2 + reach, height + slope * reach)
                dot.set_data([w2], [height])
            return (
                f"At w2 = {w2:.1f} the log loss is {here[0]:.3f}, with slope {slopes[0]:.4f}. "
                f"The squared error is {here[1]:.3f}, with slope {slopes[1]:.4f}."
            )

        return update

    alt = "Log loss and squared error against one weight, each with its tangent."
    return Explorer(draw, [slider("w2 (size)", 3.0, -4, 6, 0.1)], alt)


def explore_slope(data: Dataset) -> Explorer:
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
            ax.set(xlim=ranges[j, [0, -1]], ylim=(0, 2), yticks=[0, 0.5, 1, 1.5, 2])
            ax.locator_params("x", nbins=3)
            curve = moving_line(ax, color=BLUE, label="cost")
            tangent = moving_line(ax, color=ORANGE, linestyle="-", linewidth=2.5, label="tangent")
            marks.append((curve, tangent, moving_line(ax, "o", color="black", clip_on=False)))
        figure.axes[0].set_ylabel("cost")

        def update(*weights: float) -> str:
            w = np.array(weights)
            height, slopes = surface.costs(w[None])[0], surface.gradient(w)
            for j, (curve, tangent, dot) in enumerate(marks):
                W = np.where(np.arange(3) == j, ranges[j, :, None], w)
                reach = np.ptp(ranges[j]) * np.array([-0.15, 0.15])
                curve.set_data(ranges[j], surface.costs(W))
                tangent.set_data(w[j] + reach, height + slopes[j] * reach)
                dot.set_data([w[j]], [min(height, 2)])
            listed = ", ".join(f"{slope:+.3f} along w{j}" for j, slope in enumerate(slopes))
            return (
                f"Cost {height:.4f}{' (above the picture)' * bool(height > 2)}. Slopes: {listed}."
            )

        return update

    return Explorer(draw, controls, "Three slices through the cost, each with its tangent.")
