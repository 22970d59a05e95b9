"""Lesson 5: the learning rate and the number of steps."""

from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np
from matplotlib.figure import Figure

from coursekit.checker.learner_code import Endless, explain, is_unfilled, time_limit
from coursekit.pictures.bowl import plot_contours
from coursekit.pictures.explorer import (
    At,
    CannotDraw,
    Explorer,
    Update,
    moving_line,
    panels,
    step_axis,
)
from coursekit.pictures.explorers.runs import Gradient, report, steps_to_draw
from coursekit.pictures.plots import BLUE, GREY, Region, plot_data
from coursekit.pictures.sliders import Slider, log_slider, shown, slider, step_counts
from coursekit.solver.newton import fit
from coursekit.solver.refusals import SeparationError
from helpers.datasets import Dataset
from helpers.descent import descend
from helpers.model import sigmoid
from helpers.surface import CostSurface
from helpers.validation import Array, require

MOST_STEPS = 10_000
STAGE = 0.04  # Seconds of work between two pictures of a slow run.


def explore_path(data: Dataset, start: Array, *, at: At = None) -> Explorer:
    """Descent with one feature: the path on the cost's contours, and the curve that it fits."""
    surface, start = CostSurface(data.X, data.y), np.array(start, dtype=float)

    def draw(figure: Figure) -> Update:
        plane, chart = panels(figure)
        plot_contours(data, "Each point is a pair of weights", plane)
        feature = data.X[:, 1]
        values, grid = np.unique(feature), np.linspace(feature.min(), feature.max(), 60)
        shares = [data.y[feature == value].mean() for value in values]
        chart.plot(values, shares, "s", color=GREY, ms=5, linestyle="", label="malignant share")
        chart.set(title="Each pair of weights is a curve", xlabel=data.names[1])
        chart.set(ylabel="probability p", ylim=(-0.05, 1.05))
        trail = moving_line(plane, ".", color="black", linestyle="-", lw=1, ms=5, label="path")
        here = moving_line(plane, "o", color=BLUE, markersize=7, markeredgecolor="white")
        before = moving_line(chart, color=BLUE, linestyle=":", label="one step before")
        curve = moving_line(chart, color=BLUE, linewidth=2.5, label="now")

        def update(rate: float, iterations: int) -> str:
            path = descend(surface.gradient, start, rate, iterations)
            trail.set_data(*path.T)
            here.set_data(*path[-1:].T)
            for line, (w0, w1) in ((before, path[-2:][0]), (curve, path[-1])):
                line.set_data(grid, sigmoid(w0 + w1 * grid))
            return report(rate, path, surface, surface.gradient)

        return update

    rates = [0.1, 0.2, 0.3, 0.5, 1, 1.5, 2, 3, 4, 5, 7, 10, 12, 15, 20, 25, 30]
    controls = [Slider("learning rate", 3, rates), slider("iterations", 10, 0, 100)]
    recorded = {"iterations": [*range(21), *range(25, 101, 5)]}
    alt = "A path of descent on the cost's contours, beside the S-curve that its end stands for."
    return Explorer(draw, controls, alt, play=True, recorded=recorded, at=at)


def _learners_gradient(function: Callable[..., Array], data: Dataset) -> Gradient:
    @np.errstate(all="ignore")  # A buggy run overflows a textbook sigmoid, harmlessly.
    def gradient(w: Array) -> Array:
        try:
            with time_limit():
                answer = function(w.copy(), data.X.copy(), data.y.copy())
            slopes = np.asarray(answer, dtype=float)
        except (Exception, Endless) as error:
            unfinished = "Your gradient still has a gap. Fill it in, then run this cell again."
            raise CannotDraw(
                unfinished if is_unfilled(error) else explain(error, function)[1]
            ) from None
        if slopes.shape != w.shape or not np.isfinite(slopes).all():
            raise CannotDraw(f"Your gradient must return {len(w)} finite numbers in a flat array.")
        return slopes

    return gradient


class _Runs:
    """The path from zero at each rate, as far as anyone has asked for it."""

    def __init__(self, gradient: Gradient) -> None:
        self.gradient, self.seconds_a_step = gradient, STAGE
        self.paths: dict[float, Array] = {}

    def prepare(self, rates: list[float], steps: int) -> None:
        """Descending at every rate at once costs little more than at ten."""
        paths = descend(self.gradient, np.zeros((len(rates), 3)), np.vstack(rates), steps)
        self.paths = {rate: paths[:, k] for k, rate in enumerate(rates)}

    def growing(self, rate: float, iterations: int) -> Iterator[Array]:
        """The path so far, whenever there is a wait ahead, and at last the whole of it."""
        path = self.paths.get(rate, np.zeros((1, 3)))
        while (missing := iterations + 1 - len(path)) > 0:
            if missing * self.seconds_a_step > STAGE:
                yield path
            count, began = min(missing, int(STAGE / self.seconds_a_step) + 1), perf_counter()
            try:
                more = descend(self.gradient, path[-1], rate, count)
            except ValueError as overflow:
                raise CannotDraw(f"{overflow} If it is small, check the gradient.") from None
            # A browser's clock is coarse, and can report that no time has passed.
            self.seconds_a_step = max(perf_counter() - began, 1e-3) / count
            path = self.paths[rate] = np.vstack([path[:-1], more])
        yield path[: iterations + 1]


def explore_descent(
    data: Dataset, gradient: Callable[..., Array] | None = None, *, at: At = None
) -> Explorer:
    """Gradient descent from zero. A `gradient(w, X, y)` of your own can take the place of ours."""
    try:
        lowest = fit(data.X, data.y, names=data.names).cost
    except SeparationError:
        lowest = 0.0  # Approached, though never reached.
    require(data.X.shape[1] == 3, "This picture needs data with exactly two features.")
    surface, rates = CostSurface(data.X, data.y), log_slider("learning rate", 0.1, 0.001, 10, 20)
    runs = _Runs(surface.gradient if gradient is None else _learners_gradient(gradient, data))
    if gradient is None:  # Large data must not hold up the cell.
        runs.prepare(rates.notches, min(MOST_STEPS, 1_500_000 // len(surface.rows)))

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

        def update(rate: float, iterations: int) -> Iterator[str]:
            for path in runs.growing(rate, iterations):
                steps = steps_to_draw(path)
                costs = surface.costs(path[steps])
                # What is too high runs along the top.
                curves[0].set_data(steps, np.minimum(costs, 1.5))
                curves[1].set_data(steps, np.clip(costs - lowest, 1e-10, 100))
                region.shade(region.X @ path[-1])
                if steps[-1] < iterations:
                    yield f"Working: step {steps[-1]:,} of {iterations:,} at rate {shown(rate)}…"
                else:
                    yield report(rate, path, surface, runs.gradient)

        return update

    controls = [rates, Slider("iterations", 1000, step_counts(MOST_STEPS))]
    recorded = {
        "learning rate": [*rates.notches[:60:5], *rates.notches[58:67], *rates.notches[70::5]],
        "iterations": [0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700]
        + [1000, 1400, 2000, 2300, 3000, 5000, 7000, 10_000],
    }
    alt = "The cost at each step of gradient descent, beside the boundary that it has reached."
    ours = gradient is None  # A learner's code may print, or never end.
    return Explorer(draw, controls, alt, play=True, recorded=recorded, at=at, look_ahead=ours)
