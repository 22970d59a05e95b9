"""Lesson 7: thresholds and prevalence."""

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.plots import BLUE, GREEN, GREY, ORANGE
from coursekit.pictures.sliders import choice_slider, slider
from helpers.metrics import confusion_matrix, roc_curve
from helpers.model import sigmoid
from helpers.validation import Array, as_probability, as_scores_and_labels, require


def explore_threshold(p: Array, y: Array, *, at: At = None) -> Explorer:
    """Trade false alarms against missed cancers, at a price for each miss."""
    p, y = as_scores_and_labels(p, y)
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
    alt = "The ROC curve, and the total price of errors by threshold."
    prices = [1, 2, 3, 5, 10, 15, 20, 30]
    return Explorer(draw, controls, alt, recorded={"price of a miss": prices}, at=at)


def explore_prevalence(z: Array, y: Array, trained_at: float, *, at: At = None) -> Explorer:
    """Reweight rows with scores z as if cancer had another prevalence than `trained_at`."""
    z, y = as_scores_and_labels(z, y, "z")
    trained_at = as_probability("trained_at", trained_at)
    require(0 < trained_at < 1, "trained_at is the share of class 1, so it cannot be 0 or 1.")

    def draw(figure: Figure) -> Update:
        left, right = panels(figure)
        left.set(title="Accuracy alone hides a lot", ylabel="share", ylim=(0, 1.03))
        right.set(
            title="Are its probabilities right?", ylabel="cancers per 100 people", ylim=(0, 55)
        )
        names = ["accuracy\nof the\nmodel", 'accuracy\nof "all\nbenign"', "precision", "recall"]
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
    return Explorer(draw, controls, "Accuracy, precision and recall at a chosen prevalence.", at=at)
