"""Why a cost without a penalty can have no single minimum, and which columns are the cause.

Z has a line for each column of X, centred and scaled, so one tolerance suits them all.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from coursekit.solver.qr import triangle
from coursekit.solver.scaling import Blocks
from helpers.validation import Array, require

TIE = 1e-12  # A row this near a boundary, relative to its length, is on it.
COLLINEAR = 1e-7  # A column that others reproduce to this precision adds nothing.
NAMES_SHOWN = 8
UNSURE = "Cannot tell whether the classes are separated: {} Add a penalty such as l2=1."

Names = Sequence[str] | None


class SeparationError(ValueError):
    """A boundary leaves no sample on the wrong side, so the weights would grow for ever."""


def require_independent_columns(
    blocks: Blocks, names: Names, remedy: str = "or add a penalty such as l2=1."
) -> None:
    count = len(blocks[0][0])
    # Rows of one length, or one huge row would make all columns look alike.
    R = triangle(((Z / _lengths(Z)).T for Z, _ in blocks), np.empty((0, count)))
    require(
        len(R) == count,
        f"X has {count} columns but only {len(R)} rows. Use fewer columns, {remedy}",
    )
    sizes = _lengths(R)
    for j in range(count):
        name = _listed([j], names)
        require(sizes[j], f"{name} is constant, like the intercept. Leave it out, {remedy}")
        if abs(R[j, j]) < COLLINEAR * sizes[j]:  # R[j, j]: the part that earlier columns miss
            shares = np.abs(np.linalg.solve(R[:j, :j], R[:j, j])) * sizes[:j] / sizes[j]
            others = [k for k in range(1, j) if shares[k] > 100 * COLLINEAR]
            raise ValueError(
                f"The columns are collinear: {name} can be computed from {_listed(others, names)}, "
                f"so their weights cannot be told apart. Leave out {name}, {remedy}"
            )


def separates(blocks: Blocks, direction: Array) -> bool:
    """Does moving the weights this way help some row and harm none?"""
    tie, helps = TIE * np.linalg.norm(direction), False
    for Z, signs in blocks:
        harms = signs * (direction @ Z) / _lengths(Z)
        if harms.max() > tie:
            return False
        helps = helps or harms.min() < -tie
    return bool(helps)


def search_for_separation(Z: Array, signs: Array) -> Array | None:
    """A separating direction, if a linear programme finds one: most gain, with no row harmed."""
    try:
        from scipy.optimize import linprog
    except ImportError:
        reason = "this case needs SciPy, which is not installed here."
        raise ValueError(UNSURE.format(reason)) from None

    rows = (Z * (signs / _lengths(Z))).T
    total = rows.sum(axis=0)
    guarded = np.zeros(len(rows), dtype=bool)
    while True:  # Few rows matter, so guard only those that an earlier answer harmed most.
        answer = linprog(total, rows[guarded], np.zeros(guarded.sum()), bounds=(-1, 1))
        # Zero is allowed and the bounds are finite, so there is always an answer to find.
        require(answer.status == 0, UNSURE.format(f'the search failed with "{answer.message}".'))
        harms = np.where(guarded, 0, rows @ answer.x)
        if harms.max() <= TIE:
            return answer.x if separates([(Z, signs)], answer.x) else None
        guarded[np.argsort(-harms)[: 10 * len(total)]] = True


def separation_error(
    Z: Array,
    signs: Array,
    names: Names,
    direction: Array,
    separable: Callable[[Array, Array], bool],
) -> SeparationError:
    """Blame the first column that is enough, or else as few of the most influential as will do."""
    one, other = Z[:, signs < 0], Z[:, signs > 0]
    enough_alone = (one.max(axis=1) <= other.min(axis=1)) | (other.max(axis=1) <= one.min(axis=1))
    blamed = 1 + np.flatnonzero(enough_alone[1:])[:1]
    if not blamed.size:
        ranked = 1 + np.argsort(-np.abs(direction[1:]) * np.ptp(Z[1:], axis=1))
        count = bisect_left(
            range(len(ranked)), True, lo=2, key=lambda k: separable(Z[[0, *ranked[:k]]], signs)
        )
        blamed = ranked[:count]
    return SeparationError(
        f"The classes are separated by {_listed(blamed.tolist(), names)}: a boundary leaves "
        "no sample on the wrong side, so the cost has no minimum and the weights would grow for "
        "ever. Add a penalty such as l2=1, or leave out any column that gives the label away."
    )


def _lengths(columns: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))


def _listed(columns: list[int], names: Names) -> str:
    quoted = [repr(f"column {j}" if names is None else str(list(names)[j])) for j in columns]
    shown = ", ".join(quoted[:NAMES_SHOWN]) or "the intercept"
    return f"{shown} and {len(quoted) - NAMES_SHOWN} more" if quoted[NAMES_SHOWN:] else shown
