"""What the explorers of gradient descent share."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from coursekit.pictures.sliders import shown
from helpers.descent import is_flat
from helpers.surface import CostSurface
from helpers.validation import Array

Gradient = Callable[[Array], Array]
STRETCHES = np.unique(np.geomspace(0.9, 10_000, 80).astype(int))


def steps_to_draw(path: Array) -> Array:
    """A few steps from each stretch of a log axis, its longest among them: no bounce is hidden."""
    last, moves = len(path) - 1, np.diff(path, axis=0)
    lengths = np.einsum("ij,ij->i", moves, moves)
    edges = np.append(STRETCHES[last > STRETCHES], last)
    longest = np.array([a + lengths[a:b].argmax() for a, b in pairwise(edges.tolist())], dtype=int)
    return np.unique(np.concatenate([edges, longest, longest + 1, longest + 2]).clip(max=last))


def verdict(path: Array, surface: CostSurface, gradient: Gradient) -> str:
    """How the run ends. What it did earlier does not count: a run can bounce and then settle."""
    if len(path) == 1:
        return "not started"
    if is_flat(gradient(path[-1])):
        at_bottom = is_flat(surface.gradient(path[-1]), 1e-3)
        return "settled" if at_bottom else "stuck away from the minimum"
    # Bounces can come in bursts with calm between them, so look at the whole last third. Judge by
    # the steps that are drawn, so that the word agrees with the curve.
    first, steps = (len(path) - 2) * 2 // 3, steps_to_draw(path)
    changes = np.diff(surface.costs(path[steps[steps >= first]]))
    if not np.any(changes > 1e-13):
        return "still falling"
    return "bouncing" if np.any(changes < -1e-13) else "climbing"


def report(rate: float, path: Array, surface: CostSurface, gradient: Gradient) -> str:
    """The caption of a run. Two right programs that bounce can soon agree on no digit."""
    ending = verdict(path, surface, gradient)
    weights = ", ".join(f"{weight:.4g}" for weight in path[-1])
    numbers = f"Cost {surface.costs(path[-1:])[0]:.6g}, weights ({weights})."
    chance = "No digits are given, because bounces can magnify differences in rounding."
    details = chance if ending == "bouncing" else numbers
    return f"Step {len(path) - 1:,} at rate {shown(rate)}: {ending}. {details}"
