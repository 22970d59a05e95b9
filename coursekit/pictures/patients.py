"""Pictures of what the model does with each patient (lessons 1-4)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patheffects import withStroke

from coursekit.pictures.plots import (
    BLUE,
    COLORS,
    GREY,
    MARKERS,
    ORANGE,
    new_axes,
    plot_boundary,
    plot_data,
    to_3d,
)
from helpers.datasets import Dataset
from helpers.model import sigmoid
from helpers.validation import Array


def mark_points(ax: Axes, points: Array, names: Iterable[Any], offset: Any = (0, 6)) -> None:
    """A black dot at each row of `points`, with its name `offset` points away."""
    ax.plot(*np.transpose(points), "o", color="black", markersize=4, linestyle="")
    for point, name in zip(points, names, strict=True):
        text = ax.annotate(str(name), point, offset, textcoords="offset points", ha="center")
        text.set_path_effects([withStroke(linewidth=3, foreground="white")])


def plot_sheet(data: Dataset, w: Array, title: str) -> Any:
    """The probability over two features, with each patient at the height of their label."""
    ax = to_3d(new_axes(height=4.8))
    low, high = data.X[:, 1:3].min(axis=0), data.X[:, 1:3].max(axis=0)
    x1, x2 = np.meshgrid(*np.linspace(low, high, 46).T)
    p = sigmoid(w[0] + w[1] * x1 + w[2] * x2)
    colors = LinearSegmentedColormap.from_list("probability", [BLUE, "#f2f2f2", ORANGE])
    for label in (0, 1):  # The floor and the ceiling.
        ax.plot_wireframe(x1, x2, 0 * p + label, rcount=1, ccount=1, color=COLORS[label], lw=0.5)
    ax.plot_surface(x1, x2, p, cmap=colors, vmin=0, vmax=1, alpha=0.4, linewidth=0)
    ax.plot_wireframe(x1, x2, p, rstride=5, cstride=5, color=GREY, linewidth=0.3)
    for line in map(np.asarray, contour_generator(x1, x2, p).lines(0.5)):
        ax.plot(*line.T, 0.5, "k-", linewidth=2, label="where p = 0.5")
        ends = line[[0, 0, -1, -1]]
        ax.plot(*ends.T, [0.5, 0, 0, 0.5], "k:", linewidth=1.2, label="down to the boundary")
    for label, name in enumerate(data.classes):
        spots = np.unique(data.X[data.y == label, 1:3], axis=0)
        style = {"color": COLORS[label], "fillstyle": "none", "markersize": 5}
        ax.plot(*spots.T, label, MARKERS[label], label=f"{name}, at height {label}", **style)
    ax.set(title=title, xlabel=data.names[1], ylabel=data.names[2], zlabel="probability p")
    ax.set(zlim=(0, 1), zticks=[0, 0.5, 1])
    ax.set_box_aspect((4, 4, 2.5), zoom=1.15)
    ax.view_init(17, -52)
    return ax


def plot_payments(data: Dataset, w: Array, costs: Array) -> list[Axes]:
    """A panel for each class. The area of a disc is the cost of one patient on that spot."""
    panels: list[Axes] = new_axes(2)
    for label, ax in enumerate(panels):
        plot_data(data, f"What a {data.classes[label]} patient pays", ax)
        for crowd in list(ax.collections):  # Here size means cost, and not how many there are.
            crowd.remove()
        plot_boundary(ax, w, facecolor="none", linewidth=1)
        spots, first = np.unique(data.X[data.y == label, 1:3], axis=0, return_index=True)
        areas = 130 * costs[data.y == label][first]
        ax.scatter(spots[:, 0], spots[:, 1], areas, color=COLORS[label], alpha=0.35, linewidths=0)
        ax.plot(*spots.T, MARKERS[label], color=COLORS[label], fillstyle="none", ms=3.5, ls="")
    ax.scatter([], [], 130, color=GREY, alpha=0.35, linewidths=0, label="this area is a cost of 1")
    return panels


def plot_likelihood(ax: Axes, scores: Array, labels: Sequence[int], title: str) -> None:
    """Patients A, B, ... on the sigmoid, each with a bar as long as their true label's chance."""
    z, p = np.linspace(-5, 5, 200), sigmoid(scores)
    chances = np.where(labels, p, 1 - p)
    ax.plot(z, sigmoid(z), color=GREY)
    meanings = ["benign: the bar above the curve, 1 − p", "malignant: the bar below it, p"]
    for name, score, height, label in zip("ABCDEFGH", scores, p, labels, strict=False):
        chance, bottom = (height, 0) if label else (1 - height, height)
        ax.bar(score, chance, 0.4, bottom, color=COLORS[label], label=meanings[label])
        middle, side = height + chance * (0.5 - label), 2 * label - 1
        ax.text(score + 1.05 * side, middle, f"{name}\n{chance:.3f}", ha="center", va="center")
    ax.plot(scores, p, "o", color="black", markersize=4, linestyle="")
    product = " × ".join(f"{chance:.3f}" for chance in chances)
    ax.set(title=f"{title}\n{product} = {chances.prod():.3f}", xlabel="score z", ylim=(0, 1))
    ax.set(xlim=(-5.2, 5.5), ylabel="probability p")


def plot_chain(w1: float, z: float, slopes: Sequence[float]) -> Axes:
    """The three links from weight to log loss for a malignant patient, each with its slope."""
    p, along = float(sigmoid(z)), np.linspace(0, 1, 100)
    links: list[Any] = [
        ("weight w1", "score z", w1, z, along, lambda w: z + slopes[0] * (w - w1)),
        ("score z", "probability p", z, p, 8 * along - 3.5, sigmoid),
        ("probability p", "log loss ℓ", p, -np.log(p), 0.05 + 0.95 * along, lambda p: -np.log(p)),
    ]
    panels: list[Axes] = new_axes(3, height=3.5)
    for ax, slope, (cause, effect, here, there, grid, link) in zip(
        panels, slopes, links, strict=True
    ):
        reach = np.ptp(grid) * np.array([-0.15, 0.15])
        ax.plot(grid, link(grid), color=BLUE)
        ax.plot(here + reach, there + slope * reach, "-", color=ORANGE, lw=2.5, label="tangent")
        words = f"{here:.2f} → {there:.2f}".replace("-", "−")
        mark_points(ax, np.array([[here, there]]), [words], (40, -16 if slope > 0 else 6))
        title = f"{cause.split()[-1]} → {effect.split()[-1]}: slope {slope:.3g}"
        ax.set(title=title.replace("-", "−"), xlabel=cause, ylabel=effect)
    product = " × ".join(f"{slope:.3g}" for slope in slopes) + f" = {np.prod(slopes):.3g}"
    ax.figure.suptitle(f"From end to end, the slopes multiply: {product}".replace("-", "−"))
    return ax
