"""The explorers of lessons 5, 6, 10 and 12: how a run of training goes."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.datasets import Dataset
from helpers.descent import descend, is_flat
from helpers.features import standardize
from helpers.fitting.refusals import SeparationError
from helpers.fitting.solver import fit
from helpers.learner_code import explain, is_gap
from helpers.model import hessian, sigmoid
from helpers.multiclass import softmax, softmax_gradient
from helpers.pictures.explorer import (
    CannotDraw,
    Explorer,
    Update,
    choice_slider,
    log_slider,
    moving_line,
    panels,
    slider,
    step_axis,
)
from helpers.pictures.plots import BLUE, COLORS, GREEN, GREY, ORANGE, Region, plot_data
from helpers.surface import CostSurface
from helpers.validation import Array, require

Gradient = Callable[[Array], Array]
MOST_STEPS = 10_000
STRETCHES = np.unique(np.geomspace(0.9, MOST_STEPS, 90).astype(int))


def verdict(path: Array, surface: CostSurface, gradient: Gradient) -> str:
    """How the run ends. What it did earlier does not count: a run can bounce and then settle."""
    if len(path) == 1:
        return "not started"
    if is_flat(gradient(path[-1])):
        at_bottom = is_flat(surface.gradient(path[-1]), 1e-3)
        return "settled" if at_bottom else "stuck away from the minimum"
    # Bounces can come in bursts with calm between them, so look at the whole last third.
    ending = path[(len(path) - 2) * 2 // 3 :]
    moves = np.diff(ending, axis=0)
    if np.any(np.einsum("ij,ij->i", moves[1:], moves[:-1]) < 0):
        return "bouncing"
    earlier, before, last = surface.costs(ending[[0, -2, -1]])
    return "climbing" if last > min(earlier, before) + 1e-13 else "still falling"


def steps_to_draw(path: Array) -> Array:
    """A few steps from each stretch of a log axis, its longest among them: no bounce is hidden."""
    last, moves = len(path) - 1, np.diff(path, axis=0)
    lengths = np.einsum("ij,ij->i", moves, moves)
    edges = np.append(STRETCHES[last > STRETCHES], last)
    longest = np.array([a + lengths[a:b].argmax() for a, b in pairwise(edges.tolist())], dtype=int)
    return np.unique(np.concatenate([edges, longest, longest + 1]))


def _learners_gradient(function: Callable[..., Array], data: Dataset) -> Gradient:
    @np.errstate(all="ignore")  # A buggy run overflows a textbook sigmoid, harmlessly.
    def gradient(w: Array) -> Array:
        try:
            slopes = np.asarray(function(w.copy(), data.X.copy(), data.y.copy()), dtype=float)
        except Exception as error:
            unfinished = "Your gradient still has a gap. Fill it in, then run this cell again."
            raise CannotDraw(unfinished if is_gap(error) else explain(error, function)[1]) from None
        if slopes.shape != w.shape or not np.isfinite(slopes).all():
            raise CannotDraw(f"Your gradient must return {len(w)} finite numbers in a flat array.")
        return slopes

    return gradient


def _rounded(rate: float) -> float:
    """The browser and numpy can disagree on a notch's last digits."""
    return float(f"{rate:.9g}")


def _notches(rate: Any) -> tuple[float, ...]:
    """Every rate on a slider. Descending at all of them at once costs little more than at ten."""
    return tuple(map(_rounded, 10 ** np.arange(rate.min, rate.max + rate.step / 2, rate.step)))


def _paths_in_advance(surface: CostSurface, rates: tuple[float, ...]) -> dict[float, Array]:
    steps = min(MOST_STEPS, 1_500_000 // len(surface.rows))  # Large data must not hold up the cell.
    paths = descend(surface.gradient, np.zeros((len(rates), 3)), np.vstack(rates), steps)
    return {rate: paths[:, k] for k, rate in enumerate(rates)}


def explore_descent(data: Dataset, gradient: Callable[..., Array] | None = None) -> Explorer:
    """Gradient descent from zero. A `gradient(w, X, y)` of your own can take the place of ours."""
    try:
        lowest = fit(data.X, data.y, names=data.names).cost
    except SeparationError:
        lowest = 0.0  # Approached, though never reached.
    require(data.X.shape[1] == 3, "This picture needs data with exactly two features.")
    surface = CostSurface(data.X, data.y)
    slopes = surface.gradient if gradient is None else _learners_gradient(gradient, data)

    rate_slider = log_slider("learning rate", 0.1, 0.001, 10, 20)
    paths = _paths_in_advance(surface, _notches(rate_slider)) if gradient is None else {}

    def path_to(rate: float, iterations: int) -> Array:
        path = paths.get(key := _rounded(rate), np.zeros((1, 3)))
        if (missing := iterations + 1 - len(path)) > 0:
            try:
                path = paths[key] = np.vstack([path[:-1], descend(slopes, path[-1], rate, missing)])
            except ValueError as overflow:
                raise CannotDraw(f"{overflow} If it is small, check the gradient.") from None
        return path[: iterations + 1]

    def draw(figure: Figure) -> Update:
        chart, close_up, plane = panels(figure, 3)
        chart.set(title="The cost", ylabel="cost", ylim=(0, 1.55))
        chart.set_yticks([0, 0.5, 1, 1.5], ["0", "0.5", "1", "≥ 1.5"])
        chart.axhline(lowest, color=GREY, linestyle=":", label="lowest possible cost")
        close_up.set(title="The cost, magnified", ylabel="cost above the lowest", yscale="log")
        close_up.set(ylim=(3e-11, 250), yticks=[1e-9, 1e-6, 1e-3, 1])
        curves = []
        for ax in (chart, close_up):
            step_axis(ax, MOST_STEPS)
            curves.append(moving_line(ax, "o", color=BLUE, linestyle="-", ms=4, markevery=[-1]))
        region = Region(plot_data(data, "The boundary", plane), animated=True)

        def update(rate: float, iterations: int) -> str:
            path = path_to(rate, iterations)
            steps, w = steps_to_draw(path), path[-1]
            costs = surface.costs(path[steps])
            # What is too high runs along the top.
            curves[0].set_data(steps, np.minimum(costs, 1.5))
            curves[1].set_data(steps, np.clip(costs - lowest, 1e-10, 100))
            region.shade(region.X @ w)
            return (
                f"Step {iterations:,} at rate {rate:.3g}: {verdict(path, surface, slopes)}. "
                f"Cost {costs[-1]:.6g}, weights ({', '.join(f'{weight:.4g}' for weight in w)})."
            )

        return update

    controls = [rate_slider, slider("iterations", 1000, 0, MOST_STEPS)]
    alt = "The cost at each step of gradient descent, beside the boundary that it has reached."
    return Explorer(draw, controls, alt, play=True)


def explore_scaling(data: Dataset) -> Explorer:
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
            trails.append(
                moving_line(ax, ".", color=BLUE, linestyle="-", lw=0.8, ms=3, label="path")
            )

        def update(rate: float, iterations: int) -> str:
            words = []
            for name, surface, best, trail in zip(versions, surfaces, bests, trails, strict=True):
                path = descend(surface.gradient, np.zeros(2), rate, iterations)
                trail.set_data(*path.T)
                excess = abs(surface.costs(path[-1:])[0] - best.cost)
                ending = verdict(path, surface, surface.gradient)
                words.append(f"{name}: {ending}, {excess:.4f} above the lowest cost.")
            return " ".join(words)

        return update

    controls = [log_slider("learning rate", 0.5, 0.01, 100, 10), slider("iterations", 50, 0, 200)]
    alt = "Descent on the cost's contours: a narrow valley when raw, a bowl when standardized."
    return Explorer(draw, controls, alt, play=True)


def explore_race(data: Dataset) -> Explorer:
    """Full-batch descent, mini-batches and Newton's method, pass for pass through the data."""
    X, y, passes = standardize(data.X), data.y, 15
    surface, best, zero = CostSurface(X, y), fit(X, y), np.zeros(X.shape[1])
    newton = descend(lambda w: np.linalg.solve(hessian(w, X), surface.gradient(w)), zero, 1, passes)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(len(y)), (passes, 1)), axis=1)
    shuffles = [(X[order], y[order]) for order in orders]
    rate_slider = log_slider("learning rate", 1, 0.01, 10, 10)
    notches = _notches(rate_slider)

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
            rate, words = _rounded(rate), []
            mini = mini_batches(size, notches if rate in notches else (rate,))[rate]
            runs = zip(styles, (full, mini, newton), lines, strict=True)
            for name, path, (curve, trail) in runs:
                excess = np.maximum(surface.costs(path[: done + 1]) - best.cost, 1e-8)
                curve.set_data(range(done + 1), excess)
                trail.set_data(*path[: done + 1, 1:3].T)
                words.append(f"{name} {'under ' * bool(excess[-1] == 1e-8)}{excess[-1]:.1e}")
            return f"Cost above the lowest after pass {done}: {', '.join(words)}."

        return update

    controls = [choice_slider("batch size", 32, sizes), rate_slider, slider("passes", 1, 0, passes)]
    return Explorer(draw, controls, "Three ways to train, racing to the minimum.", play=True)


def explore_softmax(data: Dataset, l2: float = 1.0) -> Explorer:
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
            return (
                f"Step {step:,}: {'settled' if settled else 'still falling'}. Cost "
                f"{costs[step]:.4f}, with {np.sum(np.argmax(X @ W, axis=1) != data.y)} errors."
            )

        return update

    alt = "The falling cost of a softmax model, beside the region that it gives to each class."
    return Explorer(draw, [slider("iterations", last, 0, last)], alt, play=True)
