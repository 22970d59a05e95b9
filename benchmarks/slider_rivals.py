"""Runs inside the kernel: one explorer's picture, by our mechanism and by the usual two.

All three share the explorer's own drawing and computing code, caches included, and make the same
1200 x 540 pixels. Only the way from a slider to the screen differs.
"""

from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
from ipympl.backend_nbagg import Canvas, FigureManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from matplotlib_inline.config import InlineBackend

from coursekit.pictures.explorer import HEIGHT, WIDTH, Explorer
from coursekit.pictures.plots import PIXELS_PER_INCH, add_legend, new_figure


def _draw_in_full(explorer: Explorer, figure: Any) -> Any:
    update = explorer.draw(figure)
    for artist in figure.findobj(lambda artist: artist.get_animated()):
        artist.set_animated(False)
    add_legend(figure, "lower center")

    def to_the_end(*values: Any) -> str:
        words = update(*values)
        return words if isinstance(words, str) else list(words)[-1]

    return to_the_end


def _with_interact(explorer: Explorer, controls: list[Any]) -> None:
    InteractiveShell.instance().enable_matplotlib("inline")  # Importing ipympl switched it.
    inline: Any = InlineBackend.instance()
    inline.print_figure_kwargs = {"bbox_inches": None}  # Or it draws each figure twice.

    def redraw(**values: Any) -> None:
        figure = plt.figure(figsize=(WIDTH, HEIGHT), dpi=PIXELS_PER_INCH)
        words = _draw_in_full(explorer, figure)(*values.values())
        plt.show()
        print(words)

    widgets.interact(redraw, **{f"control{k}": control for k, control in enumerate(controls)})


def _with_ipympl(explorer: Explorer, controls: list[Any]) -> None:
    figure = new_figure(WIDTH, HEIGHT)
    canvas, caption = Canvas(figure), widgets.HTML()
    FigureManager(canvas, 0)
    canvas.toolbar_visible = canvas.header_visible = canvas.footer_visible = False
    update = _draw_in_full(explorer, figure)

    def redraw(change: Any = None) -> None:
        caption.value = update(*(control.value for control in controls))
        canvas.draw_idle()

    for control in controls:
        control.observe(redraw, "value")
    redraw()
    display(widgets.VBox([*controls, canvas, caption]))


def _with_no_picture(explorer: Explorer, controls: list[Any]) -> None:
    echo = widgets.Label()
    echo.add_class("echo")

    def repeat(change: Any) -> None:
        echo.value = str([control.value for control in controls])

    for control in controls:
        control.observe(repeat, "value")
    display(widgets.VBox([*controls, echo]))


def show(way: str, explorer: Explorer, notches: tuple[int, ...]) -> None:
    controls = list(explorer.controls.values())
    for control, notch in zip(controls, notches, strict=True):
        control.value = control.notches[notch]
    explorer.look_ahead = way == "ahead"
    if way in ("ahead", "asked"):
        display(explorer)
        return
    for control in controls:
        control.unobserve(explorer._refresh, "value")
    rivals = {"interact": _with_interact, "ipympl": _with_ipympl, "empty": _with_no_picture}
    rivals[way](explorer, controls)
