"""A cheap guess at the minimum. `fit` measures a guess before using it, so this can be careless.

It works in single precision and on v = w/2. With t = tanh(vZ), the gradient of the summed cost is
then Z(t + signs), and its Hessian is Z diag(1 - t²) Zᵀ.
"""

import math
from typing import Any

import numpy as np

from coursekit.solver.scaling import in_blocks
from helpers.validation import Array

MOST_STEPS = 20
STALE = 0.1  # A Hessian is used again until the weights have moved this far.
ROUGH = 0.1
PRIOR = 1  # A sample's penalty. It holds back a weight that rests on a few of the sampled rows.
CLOSE = 5e-7  # About as near as single precision gets.


def head_start(Z: Array, signs: Array, penalty: Array, w: Array) -> tuple[Array, int]:
    """From the best `w` that ignores the features, to weights that seldom need another step.

    Also gives the number of steps that used all the rows.
    """
    n, m = Z.shape
    rows_per_rare_row = 1 + math.exp(abs(w[0]))
    sample_size = max(1500, m / 30, 25 * n, 5 * n * rows_per_rare_row)
    stride = int(m / sample_size) | 1  # Odd, in case the classes alternate.
    Z, signs = Z.astype(np.float32), signs.astype(np.float32)
    v, penalty, inverse = w / 2, 4 * penalty, None
    try:
        if stride > 1:
            sample = Z[:, ::stride].copy(), signs[::stride]
            v, inverse, _ = _newton(*sample, penalty / stride + PRIOR, v, None, ROUGH)
            inverse = inverse / stride
        v, _, steps = _newton(Z, signs, penalty, v, inverse, CLOSE)
    except np.linalg.LinAlgError:
        return w, 0
    return 2 * v, steps


def _newton(
    Z: Array, signs: Array, penalty: Array, v: Array, inverse: Any, close: float
) -> tuple[Array, Array, int]:
    """Newton's steps. It measures no cost, and takes a rise in the promised gain for overshoot."""
    blocks, ridge = in_blocks(Z, signs), np.diag(penalty)
    last_gain, last_step, steps = math.inf, v, 0
    moved = math.inf if inverse is None else STALE  # Since the Hessian was made.
    while steps < MOST_STEPS:
        single, steps = v.astype(np.float32), steps + 1
        gradient, hessian = penalty * v, ridge
        for block, its_signs in blocks:
            t = np.tanh(single @ block)
            gradient += block @ (t + its_signs)
            if moved > STALE:
                weighted = block * np.sqrt(1 - t * t)
                hessian = hessian + weighted.dot(weighted.T)
        if moved > STALE:
            inverse, moved = np.linalg.inv(hessian), 0
        step = inverse.dot(gradient)
        gain = step.dot(gradient)
        if 0 < gain < last_gain:
            length = math.sqrt(min(step.dot(step), gain))  # In spreads, or in standard errors.
            v, last_gain, last_step, moved = v - step, gain, step, moved + length
            if moved * length < close:  # About what is left to go.
                break
        elif gain > last_gain > 0.1:
            last_step = last_step / 2
            v, last_gain, moved = v + last_step, 2 * last_gain, math.inf
        else:  # Rounding has taken over.
            break
    return v, inverse, steps
