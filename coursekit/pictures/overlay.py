"""Artists as a few lines of SVG, which a browser shows with no picture to load or decode.

matplotlib's own SVG renderer writes a whole document: its style sheet would restyle the lesson
on every frame, and it makes an element for each marker.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.path import Path

# Each takes one point. "%.0s" drops a coordinate that SVG has no use for.
COMMANDS = {Path.MOVETO: "M%.1f %.1f", Path.LINETO: "L%.1f %.1f", Path.CLOSEPOLY: "Z%.0s%.0s"}
DOT = Path(np.zeros((2, 2)))  # With round ends, a line of no length is the cheapest disc to draw.


class _Renderer(RendererBase):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.page, self.scale = figure.bbox, figure.dpi / 72
        self.svg = ""

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.scale

    def flipy(self) -> bool:
        return False  # Text then arrives as paths, the right way up.

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        edges: Any = self.page.extents if rgbFace is None else None  # A cut fill would open.
        shape = path.cleaned(transform, remove_nans=True, clip=edges, simplify=len(path) > 50)
        self.add(gc, shape, [(0, 0)], rgbFace)

    def draw_markers(  # type: ignore[override]
        self, gc: Any, marker: Path, size: Any, path: Path, transform: Any, fill: Any = None
    ) -> None:
        # matplotlib also sends a lone filled shape here, as one large marker at the corner.
        shape, places = marker.cleaned(size), transform.transform(path.vertices).round(1)
        reach = np.abs(shape.vertices).max()
        if marker is Path.unit_circle() and fill == gc.get_rgb():
            gc.set_linewidth(gc.get_linewidth() + 2 * reach / self.scale)
            gc.set_capstyle("round")
            shape, fill = DOT.cleaned(), None
        visible = ((-reach < places) & (places < self.page.size + reach)).all(axis=1)
        self.add(gc, shape, sorted(set(map(tuple, places[visible].tolist()))), fill)

    def add(self, gc: Any, shape: Any, places: Any, fill: Any) -> None:
        """One SVG path, with a copy of the shape at each place. A cleaned shape ends in STOP."""
        commands = "".join(COMMANDS[code] for code in shape.codes[:-1].tolist())
        points = shape.vertices[:-1] + np.reshape(places, (-1, 1, 2))
        outline = commands * len(points) % tuple(points.ravel().tolist())
        dashes = " ".join(f"{dash * self.scale:.1f}" for dash in gc.get_dashes()[1] or ())
        paint = "none" if fill is None else to_hex(fill, True)
        x, y, width, height = np.round((gc.get_clip_rectangle() or self.page).bounds, 1)
        self.svg += (  # An inner <svg> clips what it holds.
            f'<svg x="{x}" y="{y}" width="{width}" height="{height}" '
            f'viewBox="{x} {y} {width} {height}"><path d="{outline}" '
            f'fill="{paint}" stroke="{to_hex(gc.get_rgb(), True)}" '
            f'stroke-width="{gc.get_linewidth() * self.scale:.2f}" stroke-dasharray="{dashes}" '
            f'stroke-linejoin="{gc.get_joinstyle()}" '
            f'stroke-linecap="{gc.get_capstyle().replace("projecting", "square")}"/></svg>'
        )


def overlay(figure: Figure, artists: Iterable[Artist]) -> str:
    """An SVG element in the shape of the figure, with only these artists in it."""
    renderer = _Renderer(figure)
    for artist in artists:
        artist.draw(renderer)
    width, height = figure.bbox.size
    upright = f'<g transform="matrix(1 0 0 -1 0 {height})">{renderer.svg}</g>'
    return f'<svg viewBox="0 0 {width} {height}" aria-hidden="true">{upright}</svg>'
