"""Judging predictions (lessons 7 and 13). They come first here; in scikit-learn, the labels do."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.validation import Array, as_count, as_labels, as_scores_and_labels, require


def confusion_matrix(predicted: ArrayLike, y: ArrayLike) -> Array:
    """[[TN, FP], [FN, TP]]: a row for each true class, a column for each predicted class."""
    predicted = as_labels("predicted", predicted)
    y = as_labels("y", y, predicted=predicted)
    return np.bincount((2 * y + predicted).astype(int), minlength=4).reshape(2, 2)


def roc_curve(p: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """The false alarm rate and the recall, as the threshold falls past each distinct p."""
    p, y = as_scores_and_labels(p, y)
    require(0 < y.sum() < len(y), "y holds only one class. A ROC curve needs rows of both.")
    _, rank = np.unique(-p, return_inverse=True)
    fp, tp = (np.append(0, np.bincount(rank, weights=rows).cumsum()) for rows in (1 - y, y))
    return fp / fp[-1], tp / tp[-1]


def auc(p: ArrayLike, y: ArrayLike) -> float:
    """The area under the ROC curve: how often class 1 outranks class 0, a tie counting half."""
    false_alarm_rate, recall = roc_curve(p, y)
    return float(np.trapezoid(recall, false_alarm_rate))


def calibration(
    p: ArrayLike, y: ArrayLike, bins: int = 5, equal_counts: bool = False
) -> tuple[Array, Array, Array]:
    """Each bin's mean p, share of class 1 and count. Bins have equal widths, or equal counts."""
    p, y = as_scores_and_labels(p, y)
    require(((p >= 0) & (p <= 1)).all(), "p must hold probabilities. Pass scores through sigmoid.")
    edges = np.linspace(0, 1, as_count("bins", bins, 1) + 1)[1:-1]
    which = np.searchsorted(np.quantile(p, edges) if equal_counts else edges, p)
    counts = np.bincount(which)
    used = counts > 0
    mean_p, share = (np.bincount(which, weights=values)[used] / counts[used] for values in (p, y))
    return mean_p, share, counts[used]
