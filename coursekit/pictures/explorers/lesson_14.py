"""Lesson 14: an effect that reverses when two groups are mixed."""

import numpy as np
from matplotlib.figure import Figure

from coursekit.pictures.explorer import At, Explorer, Update, moving_line, panels
from coursekit.pictures.plots import BLUE, GREY, ORANGE
from coursekit.pictures.sliders import choice_slider, slider

MEN_ADMITTED = np.array([0.7, 0.2])  # By the easy department, and by the hard one.


def explore_reversal(*, at: At = None) -> Explorer:
    """Two made-up departments with one odds ratio, and the crude odds ratio of both together."""

    def draw(figure: Figure) -> Update:
        left, right = panels(figure)
        left.set(title="Each dot is a mix of two departments", xlim=(0, 100), ylim=(0, 100))
        left.set(xlabel="applying to the hard department (%)", ylabel="admitted (%)")
        left.plot([0, 100], 100 * MEN_ADMITTED, color=BLUE, linestyle="--")
        women_line = moving_line(left, color=ORANGE)
        women_dot = moving_line(left, "D", color=ORANGE, markersize=8, label="women")
        men_dot = moving_line(left, "s", color=BLUE, markersize=8, label="men")
        right.set(title="Above 1, women do better", ylabel="odds ratio (log scale)")
        right.set(yscale="log", ylim=(0.2, 7), xlim=(-0.5, 2.5), xlabel="department")
        right.set_xticks(range(3), ["easy", "hard", "both (crude)"])
        right.set_yticks([0.25, 0.5, 1, 2, 4], ["0.25", "0.5", "1", "2", "4"])
        right.minorticks_off()
        right.axhline(1, color=GREY, linestyle=":")
        stems = moving_line(right, color="black")
        tips = moving_line(right, "o", color="black")

        def update(women_in_hard: int, men_in_hard: int, within: float) -> str:
            odds = within * MEN_ADMITTED / (1 - MEN_ADMITTED)
            women_admitted = odds / (1 + odds)
            women = np.interp(women_in_hard, [0, 100], women_admitted)
            men = np.interp(men_in_hard, [0, 100], MEN_ADMITTED)
            crude = women / (1 - women) / (men / (1 - men))
            women_line.set_data([0, 100], 100 * women_admitted)
            women_dot.set_data([women_in_hard], [100 * women])
            men_dot.set_data([men_in_hard], [100 * men])
            ratios = [within, within, crude]
            tips.set_data(range(3), ratios)
            stems.set_data(np.repeat(range(3), 3), np.ravel([[1, top, np.nan] for top in ratios]))
            is_reversed = (within - 1) * (round(crude, 2) - 1) < 0
            remark = " The effect has reversed." if is_reversed else ""
            return (
                f"Overall, {women:.1%} of women and {men:.1%} of men are admitted: a crude odds "
                f"ratio of {crude:.2f}. Within each department it is {within:g}.{remark}"
            )

        return update

    controls = [
        slider("women (% hard)", 35, 20, 80, 5),
        slider("men (% hard)", 30, 20, 80, 5),
        choice_slider("odds ratio within", 1.5, [0.75, 1.0, 1.5, 2.0]),
    ]
    alt = "The shares of women and men admitted, and the odds ratio within and across departments."
    return Explorer(draw, controls, alt, at=at)
