"""A slider with a finite list of notches, so that the value shown is the value that runs."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets
from ipywidgets.widgets.widget_description import DescriptionWidget

from helpers.validation import require

PLAY_FRAMES = 100


def shown(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:,.10g}"


class Slider(DescriptionWidget, widgets.ValueWidget, widgets.CoreWidget):
    """In the browser, a SelectionSlider. From Python, `value` also takes numbers between notches.

    ipywidgets' numeric sliders read a typed "10,000" as 10, and show 1.995 as 2.
    """

    _model_name = traitlets.Unicode("SelectionSliderModel").tag(sync=True)
    _view_name = traitlets.Unicode("SelectionSliderView").tag(sync=True)
    _options_labels = traitlets.Tuple().tag(sync=True)
    value: Any = traitlets.TraitType(np.nan)  # ValueWidget's own would let None through unchecked.
    index = traitlets.Int().tag(sync=True)
    behavior = traitlets.Unicode("drag-tap").tag(sync=True)
    moving_by_hand = False  # True while observers hear of a move that Python is not waiting for.

    def __init__(self, name: str, value: Any, notches: Iterable[Any], between: bool = True) -> None:
        self.notches, self._between = np.array(list(notches)).tolist(), between
        self.min, self.max = self.notches[0], self.notches[-1]
        self._plain_labels = [shown(notch) for notch in self.notches]
        super().__init__(description=name, style={"description_width": "9.5em"})
        self.value = value

    def nearest(self, value: Any) -> int:
        """The position of the notch that is closest to a value."""
        if not self._between:
            require(value in self.notches, f"{self.description} must be one of {self.notches}.")
            return self.notches.index(value)
        is_number = isinstance(value, int | float | np.number) and not np.isnan(value)
        require(is_number, f"{self.description} must be a number, not {value!r}.")
        within = np.clip(value, self.min, self.max)
        return int(np.abs(np.subtract(self.notches, within)).argmin())

    def accepted(self, value: Any) -> Any:
        """The value as this slider holds it: within its ends, and whole if its notches are."""
        notch = self.notches[self.nearest(value)]
        if not self._between or not self.min < value < self.max:
            return notch
        return notch if abs(value - notch) < 1e-9 * (1 + abs(notch)) else type(notch)(value)

    @traitlets.validate("value")
    def _accept(self, proposal: Any) -> Any:
        return self.accepted(proposal.value)

    @traitlets.observe("value")
    def _move_handle(self, change: Any) -> None:
        """Between notches, the handle goes to the nearest, which shows the true value."""
        place = self.nearest(self.value)
        labels = list(self._plain_labels)
        labels[place] = shown(self.value)
        self._options_labels, self.index = tuple(labels), place

    @traitlets.observe("index")
    def _follow_handle(self, change: Any) -> None:
        if self.index != self.nearest(self.value):
            self.moving_by_hand = True
            try:
                self.value = self.notches[self.index]
            finally:
                self.moving_by_hand = False


def slider(name: str, value: float, low: float, high: float, step: float = 1) -> Slider:
    """Evenly spaced notches, which are whole numbers if `low` and `step` are."""
    notches = low + step * np.arange(round((high - low) / step) + 1)
    return Slider(name, value, notches.round(10) + 0)  # Adding 0 turns -0.0 into 0.0.


def log_slider(name: str, value: float, low: float, high: float, steps_per_decade: int) -> Slider:
    """Notches at equal ratios, rounded to three digits."""
    notches = np.geomspace(low, high, round(np.log10(high / low) * steps_per_decade) + 1)
    return Slider(name, value, [float(f"{notch:.3g}") for notch in notches])


def choice_slider(name: str, value: Any, options: Iterable[Any]) -> Slider:
    """Words or numbers, and nothing between them."""
    return Slider(name, value, options, between=False)


def step_counts(last: int) -> list[int]:
    """Every count up to 100, and then those of two digits: 110, 120, ... 1,000, 1,100, ..."""
    return [count for count in range(last + 1) if not str(count)[2:].strip("0")]


def play_button(steps: Slider) -> Any:
    """Sweep a slider by equal ratios: in training, the early steps are the eventful ones."""

    def advance(change: Any) -> None:
        steps.index = steps.nearest(steps.max ** (change.new / PLAY_FRAMES))

    play = widgets.Play(max=PLAY_FRAMES, interval=70, show_repeat=False, layout={"flex": "none"})
    play.observe(advance, "value")
    return play
