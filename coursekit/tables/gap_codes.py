"""Numbers that may stand for a gap, such as a 999 among heights."""

import numpy as np

from helpers.validation import Array

_NINES = [10**digits - 1 for digits in range(2, 10)]
_USUAL = [nines + change for nines in _NINES for change in (0, -1, -2, 0.9, 0.99)]
_USUAL += [*(-code for code in _USUAL), 77, 88, 777, 888, 7777, 8888, -1, -7, -8, -9]
VARIED = 15  # distinct values, from which a column has a shape to depart from


def gap_codes(values: Array) -> list[float]:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    likeliest = [low, high, *(nines for nines in _NINES if low < nines < high)]
    repeats = any(np.count_nonzero(values == value) > 2 for value in likeliest)
    if not (repeats or {low, high} & {0, *_USUAL}):  # most columns need no sorting
        return []
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    is_code = _apart(distinct, counts) | _beyond_a_scale(distinct, counts)
    if len(distinct) > VARIED:
        is_code |= _heaped_nines(distinct, counts)
        is_code |= _lone_zero(distinct, counts * ~is_code)
    return [int(code) if code % 1 == 0 else float(code) for code in distinct[is_code]]


def _apart(distinct: Array, counts: Array) -> Array:
    """A usual code that lies beyond the other values, or any value that recurs very far off."""
    is_usual = np.isin(distinct, _USUAL)
    is_suspect, is_varied = is_usual.copy(), len(distinct) > VARIED
    if is_varied:
        is_suspect[[0, -1]] |= counts[[0, -1]] > 2
    if len(rest := distinct[~is_suspect]) < 2:
        return np.zeros(len(distinct), dtype=bool)
    low, high = rest[0], rest[-1]
    ranges_off = np.maximum(distinct - high, low - distinct) / (high - low)
    is_far = (ranges_off > np.where(is_usual, 1, 3)) & ((distinct < 0) | (distinct > 1.2 * high))
    is_heaped = is_usual & is_varied & (counts >= 5) & (distinct > high) & (ranges_off > 0.1)
    # A -1 can end a short scale, such as -1, 0, 1. In many rows it can be a state, such as "never".
    can_be_real = (distinct == -1) & ((low < 1 and high <= 3) | (counts > counts.sum() / 4))
    cannot_be_negative = low > max(1, high / 10) or (low >= 0) & is_usual & ~can_be_real
    return is_suspect & (is_far | is_heaped | (distinct < 0) & cannot_be_negative)


def _beyond_a_scale(distinct: Array, counts: Array) -> Array:
    """Answers such as 1 to 5, and then a jump to 9, or to 8 and 9."""
    scale = distinct[(distinct >= 0) & (distinct < 8)]
    is_scale = len(scale) > 1 and scale[0] in (0, 1) and (np.diff(scale) == 1).all()
    jumps = is_scale and scale[-1] + 1 not in distinct
    has_nines = counts[distinct == 9].sum() > len(scale) // 3  # a stray 9 can be a count
    is_coded = jumps and has_nines and np.isin(distinct[distinct > 9], _USUAL).all()
    return np.isin(distinct, [8, 9]) & is_coded


def _heaped_nines(distinct: Array, counts: Array) -> Array:
    """A 99 in the midst of the values, but far commoner than any of its neighbours."""
    is_code = np.isin(distinct, _NINES)
    for n in np.flatnonzero(is_code):
        neighbours = np.r_[counts[:n][-10:], counts[n + 1 :][:10]]
        is_code[n] = counts[n] > max(4 * neighbours.max(), counts.sum() / 100)
    return is_code


def _lone_zero(distinct: Array, counts: Array) -> Array:
    """A blood pressure keeps well away from 0, and an income does not."""
    is_zero = distinct == 0
    rest = np.repeat(distinct, counts * ~is_zero) if is_zero.any() else distinct
    is_rare = counts[is_zero].sum() <= counts.sum() / 10
    return is_zero & (is_rare and rest.std() < min(rest.min() / 1.75, rest.mean() / 3.5))
