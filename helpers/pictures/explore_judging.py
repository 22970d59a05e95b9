"""The explorers of lessons 7-9 and 11: how far a trained model can be trusted."""

from functools import cache
from statistics import NormalDist

import numpy as np
from matplotlib.figure import Figure

from helpers.datasets import Dataset
from helpers.features import curved_features
from helpers.fitting.refusals import SeparationError
from helpers.fitting.solver import fit
from helpers.metrics import confusion_matrix, roc_curve
from helpers.model import cost, predict, sigmoid
from helpers.pictures.explorer import (
    Explorer,
    Update,
    choice_slider,
    log_slider,
    moving_line,
    panels,
    slider,
)
from helpers.pictures.plots import BLUE, GREEN, GREY, ORANGE, Region, plot_data
from helpers.validation import Array, checked

TINY_PENALTY = 1e-4


@checked
def explore_threshold(p: Array, y: Array) -> Explorer:
    """Trade false alarms against missed cancers, at a price for each miss."""
    thresholds = np.arange(101) / 100
    matrices = [confusion_matrix(p >= t, y) for t in thresholds]
    tn, fp, fn, tp = np.reshape(matrices, (-1, 4)).T
    roc = roc_curve(p, y)

    def draw(figure: Figure) -> Update:
        left, right = panels(figure)
        left.plot(*roc, color=GREY)
        left.set(title="Your place on the ROC curve", xlabel="false alarm rate", ylabel="recall")
        right.set(title="What the errors add up to", xlabel="threshold", xlim=(-0.03, 1.03))
        right.set_yscale("symlog", linthresh=1, linscale=0.3)
        right.set(ylabel="total price (log scale)", ylim=(0, 1.3 * (fp[0] + 30 * tp[0])))
        right.yaxis.set_major_formatter("{x:g}")
        bill = moving_line(right, color=BLUE, drawstyle="steps-mid")
        place, dot = (
            moving_line(ax, "o", color=ORANGE, label="your threshold") for ax in (left, right)
        )

        def update(threshold: float, price: int) -> str:
            k, totals = round(threshold * 100), fp + price * fn
            bill.set_data(thresholds, totals)
            dot.set_data([thresholds[k]], [totals[k]])
            place.set_data([fp[k] / fp[0]], [tp[k] / tp[0]])
            return (
                f"Missed cancers: {fn[k]} of {tp[0]}. False alarms: {fp[k]} of {fp[0]}. Total "
                f"price: {totals[k]}. The lowest possible is {totals.min()}."
            )

        return update

    controls = [slider("threshold", 0.5, 0, 1, 0.01), slider("price of a miss", 1, 1, 30)]
    return Explorer(draw, controls, "The ROC curve, and the total price of errors by threshold.")


@checked
def explore_prevalence(z: Array, y: Array, trained_at: float) -> Explorer:
    """Reweight rows with scores z as if cancer had another prevalence than `trained_at`."""

    def draw(figure: Figure) -> Update:
        left, right = panels(figure)
        left.set(title="Accuracy alone hides a lot", ylabel="share", ylim=(0, 1.03))
        right.set(
            title="Are its probabilities right?", ylabel="cancers per 100 people", ylim=(0, 55)
        )
        names = ["accuracy\nof the\nmodel", "accuracy\nif all are\ncleared", "precision", "recall"]
        bars = [
            *left.bar(names, 0, color=[BLUE, GREY, GREEN, ORANGE], animated=True),
            *right.bar(["the model expects", "really there"], 0, color=[BLUE, GREY], animated=True),
        ]

        def update(percent: float, intercept: str) -> str:
            prevalence = percent / 100
            shift = np.log(prevalence / (1 - prevalence) * (1 - trained_at) / trained_at)
            scores = z + shift * (intercept == "corrected")
            weights = np.where(y == 1, prevalence / y.sum(), (1 - prevalence) / (1 - y).sum())
            called = scores >= 0
            found, flagged = weights @ (called * y), weights @ called
            precision = found / flagged if flagged else 0
            accuracy, expected = weights @ (called == y), 100 * weights @ sigmoid(scores)
            heights = [accuracy, 1 - prevalence, precision, found / prevalence, expected, percent]
            for bar, height in zip(bars, heights, strict=True):
                bar.set_height(height)
            return (
                f"Accuracy {accuracy:.1%}; calling everyone benign gets {1 - prevalence:.1%}. "
                f"Precision {f'{precision:.0%}' if flagged else 'undefined'}, recall "
                f"{found / prevalence:.0%}. The model expects {expected:.1f} cancers per 100."
            )

        return update

    controls = [
        slider("prevalence (%)", 35, 0.5, 50, 0.5),
        choice_slider("intercept", "as trained", ["as trained", "corrected"]),
    ]
    return Explorer(draw, controls, "Accuracy, precision and recall at a chosen prevalence.")


def _explore_curves(training: Dataset, validation: Dataset, penalties: list[float]) -> Explorer:
    degrees = range(1, 9)
    # Columns come lowest degree first, so every degree is the first few columns of degree 8.
    mapped = [curved_features(part.X, training.X, 8) for part in (training, validation)]
    grid: Array | None = None

    @cache
    def fitted(degree: int, l2: float) -> tuple[Array, list[float], list[int]]:
        """The weights, then the cost and the errors on the training and the validation rows."""
        count = (degree + 1) * (degree + 2) // 2
        w = fit(mapped[0][:, :count], training.y, l2=l2).weights
        parts = [(mapped[0][:, :count], training.y), (mapped[1][:, :count], validation.y)]
        return w, [cost(w, X, y) for X, y in parts], [np.sum(predict(w, X) != y) for X, y in parts]

    every_cost = np.array([[fitted(degree, l2)[1] for degree in degrees] for l2 in penalties])

    def draw(figure: Figure) -> Update:
        nonlocal grid
        plane, chart = panels(figure)
        region = Region(
            plot_data(training, "Training rows and boundary", plane), 120, animated=True
        )
        if grid is None:
            grid = curved_features(region.X, training.X, 8)
        points = grid
        chart.set(title="Cost, without the penalty", xlabel="degree", xticks=degrees, yscale="log")
        chart.set(xlim=(0.7, 8.3), ylim=(every_cost.min() / 2, every_cost.max() * 2))
        chart.set_ylabel("cost (log scale)")
        chart.yaxis.set_major_formatter("{x:g}")
        curves = [
            moving_line(chart, color=GREY, linestyle="--", label="training cost"),
            moving_line(chart, color=GREEN, linestyle="-", label="validation cost"),
        ]
        dots = moving_line(chart, "o", color="black")

        def update(degree: int, l2: float = penalties[0]) -> str:
            l2 = float(f"{l2:.3g}")
            w, costs, errors = fitted(degree, l2)
            # `@` would wake BLAS threads, which then spin and starve the browser of a core.
            region.shade(np.einsum("ij,j->i", points[:, : len(w)], w))
            so_far = degrees[:degree]
            for part, curve in enumerate(curves):
                curve.set_data(so_far, [fitted(each, l2)[1][part] for each in so_far])
            dots.set_data([degree, degree], costs)
            return (
                f"{len(w)} weights, the largest of size {np.abs(w[1:]).max():.1f}. Training: cost "
                f"{costs[0]:.3f}, errors {errors[0]} of {len(training.y)}. Validation: cost "
                f"{costs[1]:.3f}, errors {errors[1]} of {len(validation.y)}."
            )

        return update

    controls = [slider("degree", 1, 1, 8)]
    if len(penalties) > 1:
        controls = [
            slider("degree", 6, 1, 8),
            log_slider("λ", penalties[0], penalties[0], penalties[-1], 2),
        ]
    alt = "A curved boundary on the training rows, beside training and validation cost by degree."
    return Explorer(draw, controls, alt)


def explore_degree(training: Dataset, validation: Dataset) -> Explorer:
    """Polynomial boundaries of rising degree, with a penalty just large enough for a minimum."""
    return _explore_curves(training, validation, [TINY_PENALTY])


def explore_penalty(training: Dataset, validation: Dataset) -> Explorer:
    """The same boundaries, with the strength of the penalty on a slider too."""
    penalties = [float(f"{l2:.3g}") for l2 in np.geomspace(TINY_PENALTY, 100, 13)]
    return _explore_curves(training, validation, penalties)


def explore_sample_size(data: Dataset) -> Explorer:
    """Forty made-up studies, each with an interval for the last weight, whose truth is known."""
    truth, sizes = fit(data.X, data.y).weights, [25, 50, 100, 200, 400, 800, 1600]
    generator, studies = np.random.default_rng(0), np.arange(1, 41)

    def study(size: int) -> tuple[float, float]:
        X = generator.choice(data.X, size)
        try:
            result = fit(X, generator.random(size) < sigmoid(X @ truth))
        except SeparationError:
            return np.nan, np.nan
        return result.weights[-1], np.asarray(result.standard_errors)[-1]

    results = {size: np.array([study(size) for _ in studies]).T for size in sizes}

    def draw(figure: Figure) -> Update:
        (ax,) = panels(figure, 1)
        ax.axhline(truth[-1], color=GREY, linewidth=1, label="true weight")
        ax.set(title="Each study gives its own interval", xlabel="study", xlim=(0, 41))
        ax.set(ylabel=f"weight of {data.names[-1]}", ylim=(truth[-1] - 2.5, truth[-1] + 3))
        hits = moving_line(ax, color=BLUE, linestyle="-", label="covers the truth")
        misses = moving_line(ax, color=ORANGE, linestyle="-", linewidth=3.5, label="misses it")
        dots = moving_line(ax, ".", color="black")
        refused = moving_line(ax, "^", color="black", label="separable: no estimate")

        def update(size: int, level: int) -> str:
            estimates, errors = results[size]
            reach = NormalDist().inv_cdf(0.5 + level / 200) * errors
            covers, separable = np.abs(estimates - truth[-1]) <= reach, np.isnan(estimates)
            strokes = np.column_stack([estimates - reach, estimates + reach, studies * np.nan])
            for line, chosen in ((hits, covers), (misses, ~covers)):
                line.set_data(np.repeat(studies[chosen], 3), strokes[chosen].ravel())
            dots.set_data(studies, estimates)
            refused.set_data(studies[separable], np.full(separable.sum(), truth[-1] + 2.8))
            return (
                f"Of {len(studies)} studies, intervals that cover the truth: {covers.sum()}; that "
                f"miss it: {np.sum(~covers & ~separable)}; separable, with no interval: "
                f"{separable.sum()}. Median width {2 * np.nanmedian(reach):.2f}."
            )

        return update

    controls = [choice_slider("sample size", 100, sizes), slider("confidence (%)", 95, 50, 99)]
    return Explorer(
        draw, controls, "Intervals from forty simulated studies, around the true weight."
    )
