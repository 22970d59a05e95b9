"""The one mechanism behind every explorer.

The fixed parts of a figure go to the browser once, as a picture. A slider move sends only the
artists made with `animated=True`, as SVG that lies on top of it. No answer from the kernel can
catch the screen's next frame, so while the sliders rest, the frames one notch away are sent ahead.
"""

import asyncio
import html
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, cast

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from coursekit.pictures.overlay import overlay
from coursekit.pictures.page import ON_LOAD, REVIVE, STYLE
from coursekit.pictures.plots import (
    add_axes,
    add_legend,
    as_png,
    display_picture,
    new_figure,
    pixels_of,
)
from coursekit.pictures.sliders import Slider, play_button, shown
from helpers.validation import Array, require

WIDTH, HEIGHT = 8, 3.6  # inches
PAUSE = 0.002  # Seconds between two pieces of work, in which the kernel can hear of a newer move.
REST = 0.08  # Seconds that the sliders must rest. The moves of a drag, or of Play, come sooner.
LONG_REST = 0.6  # After a jump. On a busy server, a drag arrives as jumps that are far apart.

# Takes the controls' values in order, moves the artists, and returns the words to show. A slow one
# is a generator, which yields words each time that it has more to show.
Update = Callable[..., str | Iterator[str]]
# Where the sliders start, by label. None leaves them where the explorer puts them.
At = Mapping[str, Any] | None
Frame = tuple[str, str]  # The SVG, which is empty if there is nothing to draw, and the words.


class CannotDraw(Exception):
    """Raised by an update that has words to show in place of its picture."""


def panels(figure: Figure, count: int = 2) -> list[Axes]:
    figure.subplots_adjust(left=0.095, right=0.97, bottom=0.24, top=0.91, wspace=0.14 * count)
    return add_axes(figure, count)


def step_axis(ax: Axes, last: int) -> None:
    """A log axis for the steps of a descent, with room for step 0."""
    ax.set_xscale("symlog", linthresh=1, linscale=0.4)
    ax.set(xlim=(-0.2, last * 1.3), xlabel="step (log scale)")
    ax.set_xticks([0, 10, 100, 1000, 10_000][: len(str(last))])
    ax.tick_params("x", which="minor", bottom=False)
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))


def moving_line(ax: Axes, marker: str = "", **options: Any) -> Line2D:
    options.setdefault("linestyle", "" if marker else "-")  # Or it would be the cycle's next.
    return ax.plot([], [], marker=marker, animated=True, **options)[0]


def _text_pixels(text: str) -> Array:
    lines = "\n".join(textwrap.fill(line, 118) for line in text.splitlines())
    figure = new_figure(WIDTH, 0.1 + 0.18 * len(lines.splitlines()))
    figure.text(0.03, 0.95, lines, va="top", fontsize=8.5, linespacing=1.4, parse_math=False)
    return pixels_of(figure)


def _as_html(frame: Frame, notches: Iterable[int]) -> str:
    svg, words = frame[0], html.escape(frame[1])
    plot, words = (svg, words) if svg else (f"<p>{words}</p>", "")
    at = ",".join(map(str, notches))
    return f'<div class="plot" data-at="{at}">{plot}</div><div class="words">{words}</div>'


def _in_event_loop() -> bool:
    try:
        return asyncio.get_running_loop() is not None
    except RuntimeError:
        return False


class Explorer(widgets.VBox):
    """Controls, a picture and a line of words.

    `draw` fills an empty figure and returns its Update. With `play`, the last control gets a
    play button. `recorded` names the values that a page with no kernel can replay; a control that
    it leaves out is recorded at every notch. Without `look_ahead`, no update runs unasked.
    """

    def __init__(
        self,
        draw: Callable[[Figure], Update],
        controls: list[Slider],
        alt: str,
        play: bool = False,
        *,
        recorded: Mapping[str, Iterable[Any]] | None = None,
        at: At = None,
        look_ahead: bool = True,
    ) -> None:
        self.draw, self.alt, self.play, self.look_ahead = draw, alt, play, look_ahead
        self.controls = {control.description: control for control in controls}
        at, recorded = at or {}, recorded or {}
        for label in (*at, *recorded):
            known = f"The sliders are {list(self.controls)}."
            require(label in self.controls, f"There is no slider called {label!r}. {known}")
        self.recorded = {}
        for label, control in self.controls.items():
            control.value = at.get(label, control.value)
            values = {control.value, *map(control.accepted, recorded.get(label, control.notches))}
            self.recorded[label] = sorted(values, key=lambda each: (control.nearest(each), each))
        self.figure = new_figure(WIDTH, HEIGHT)
        self._update = draw(self.figure)
        moving = self.figure.findobj(lambda artist: artist.get_animated())
        self._moving = sorted(moving, key=lambda artist: artist.get_zorder())
        self._drawing = threading.Lock()  # JupyterLab runs cells in one thread, sliders in another.
        add_legend(self.figure, "lower center")
        self._background = pixels_of(self.figure)
        self.background = as_png(self._background)
        source = f"data:image/png;base64,{self.background}"
        image = f'<img src="{source}" alt="{html.escape(alt)}" onload="{html.escape(ON_LOAD)}">'
        picture = widgets.HTML(STYLE + image)
        self.frame = widgets.HTML().add_class("frame")
        self.ahead = widgets.HTML(layout={"display": "none"})
        for control in controls:
            # No queue is needed: the browser holds a control's changes until this one is drawn,
            # and then sends only the newest.
            control.observe(self._refresh, "value")
        rows: list[Any] = list(controls)
        if play:
            rows[-1] = widgets.HBox([controls[-1], play_button(controls[-1])])
        super().__init__([*rows, self.ahead, picture, self.frame], layout={"overflow": "hidden"})
        self.add_class("explorer")
        self._refresh()

    def shown(self, label: str, value: Any) -> str:
        """The text beside a slider that stands at this value."""
        return shown(self.controls[label].accepted(value))

    def frame_at(self, *values: Any) -> Frame:
        """The SVG that lies on the background, and the caption. The sliders stay where they are.

        Where there is nothing to draw, the SVG is empty and the caption says why.
        """
        with self._drawing:
            *_, frame = self._stages(values)
        return frame

    def _stages(self, values: Iterable[Any]) -> Iterator[Frame]:
        try:
            result = self._update(*values)
            for words in [result] if isinstance(result, str) else result:
                yield overlay(self.figure, self._moving), words
        except CannotDraw as reason:
            yield "", str(reason)

    def _values(self) -> list[Any]:
        return [control.value for control in self.controls.values()]

    def _refresh(self, change: Any = None) -> None:
        values, live = self._values(), _in_event_loop()
        staged = live and change and change.owner.moving_by_hand
        stages = self._current = self._stages(values) if staged else iter([self.frame_at(*values)])
        self._show_next(stages)
        if live:  # An event loop holds its tasks only weakly.
            jumped = staged and abs(change.owner.index - change.owner.nearest(change.old)) > 1
            self._task = asyncio.create_task(self._carry_on(stages, LONG_REST if jumped else REST))

    def _notches(self) -> list[int]:
        return [control.index for control in self.controls.values()]

    def _show_next(self, stages: Iterator[Frame]) -> bool:
        with self._drawing:
            if frame := next(stages, None):
                self._svg, self.words = frame
                self.frame.value = _as_html(frame, self._notches())
        return frame is not None

    async def _carry_on(self, stages: Iterator[Frame], rest: float) -> None:
        """Show the later stages, and then send the nearby frames. A newer move ends both."""

        async def undisturbed(seconds: float) -> bool:
            await asyncio.sleep(seconds)
            return self._current is stages

        while await undisturbed(PAUSE) and self._show_next(stages):
            pass
        if self.look_ahead and await undisturbed(rest):
            frames = [self.frame.value]
            for frame in self._nearby_frames():
                if not await undisturbed(PAUSE):
                    return
                frames.append(frame)
            self.ahead.value = "".join(f"<template>{frame}</template>" for frame in frames)

    def _nearby_frames(self) -> Iterator[str]:
        """The first stage of each move by one notch."""
        for k, control in enumerate(self.controls.values()):
            for notch in (control.index + 1, control.index - 1):
                if 0 <= notch < len(control.notches):
                    values, notches = self._values(), self._notches()
                    values[k], notches[k] = control.notches[notch], notch
                    with self._drawing:
                        frame = next(self._stages(values))
                    yield _as_html(frame, notches)

    def pixels(self) -> Array:
        """The picture as matplotlib itself draws it."""
        with self._drawing:
            list(self._stages(self._values()))
            canvas = np.asarray(cast(FigureCanvasAgg, self.figure.canvas).buffer_rgba())
            canvas[:] = self._background
            for artist in self._moving:
                self.figure.draw_artist(artist)
            return canvas.copy()

    def _ipython_display_(self) -> None:
        """The live widget, and a still picture for wherever no kernel is running."""
        settings = ", ".join(
            f"{name} = {shown(each.value)}" for name, each in self.controls.items()
        )
        words = _text_pixels(f"{self.words}\nA still picture, at {settings}.\n{REVIVE}")
        still = np.vstack([self.pixels(), words]) if self._svg else words
        alt, live = self.alt if self._svg else self.words, self._repr_mimebundle_()
        display_picture(still, alt, live, explorer=True, words_only=not self._svg)
