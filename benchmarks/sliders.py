"""Key press to new picture, in JupyterLab and Chromium. Needs benchmarks/requirements.txt."""

import argparse
import itertools
import tempfile
import time
import timeit
from functools import cache, partial
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from playwright.sync_api import Page

from tools.cells import explorer_cells, make_explorer
from tools.lab import NOTEBOOK, command, running_lab

# Milliseconds from an answer to the next press. Only the first way does any work meanwhile.
# "asked" is ours with no frame sent ahead, as in a drag or a jump.
PAUSES = {"ahead": 250, "asked": 60, "interact": 60, "ipympl": 60, "empty": 60}
PRESSES = 8  # The first is not counted.
CELLS = explorer_cells()
Notches = tuple[int, ...]  # Where each handle stands.
# Two clocks start at the key event. The first stops when the answer is in the page: the new
# setting's frame or label is in place, an image has loaded (interact) or a canvas is painted
# (ipympl). That moment also adds a dot to the page, and the second stops when Chromium presents
# the dot's frame. Any change inside an element that `echo` selects is an answer.
STOPWATCH = """echo => {
    let started, inPage, dot;
    addEventListener("keydown", event => { [started, inPage] = [event.timeStamp, null]; }, true);
    const arrived = () => {
        if (inPage !== null) return;
        inPage = performance.now() - started;
        dot = document.body.appendChild(document.createElement("div"));
        dot.style = "position: fixed; top: 0; z-index: 9999";
        dot.setAttribute("elementtiming", "dot");
        dot.textContent = ".";
    };
    new PerformanceObserver(list => {
        dot.remove();
        window.finish([inPage, list.getEntries()[0].renderTime - started]);
    }).observe({type: "element"});
    document.addEventListener("load", arrived, true);
    const drawImage = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...values) {
        drawImage.apply(this, values);
        arrived();
    };
    new MutationObserver(changes => {
        const echoed = changes.some(change => change.target.closest?.(echo));
        if (echoed || document.querySelector(`.plot[data-at="${window.wanted}"]`)) arrived();
    }).observe(document.body, {childList: true, subtree: true});
}"""
KERNEL_WATCH = """() => {
    let heard, busy;
    jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect((_, {msg}) => {
        heard = performance.now();
        if (msg.header.msg_type === "status") busy = msg.content.execution_state === "busy";
    });
    window.kernelHasRested = () => !busy && performance.now() - heard > 250;
}"""
NEXT_ANSWER = """notches => {
    window.wanted = notches;
    window.answer = new Promise((finish, fail) => {
        window.finish = finish;
        setTimeout(fail, 10000, "no new picture came");
    });
}"""


def slowest_walk(explorer: Any) -> list[Notches]:
    """From the slowest corner or the start, always on to the slowest neighbour not yet visited."""
    controls = list(explorer.controls.values())

    @cache
    def seconds(notches: Notches) -> float:
        values = [control.notches[k] for control, k in zip(controls, notches, strict=True)]
        frame = partial(explorer.frame_at, *values)
        return min(timeit.repeat(frame, timer=time.process_time, repeat=3, number=1))

    ends = [len(control.notches) - 1 for control in controls]
    choices = [tuple(each.index for each in controls), *itertools.product(*((0, n) for n in ends))]
    moves = np.vstack([sign * np.eye(len(controls), dtype=int) for sign in (1, -1)])
    walk: list[Notches] = []
    while choices and len(walk) <= PRESSES:
        walk.append(max(choices, key=seconds))
        near = {tuple(each) for each in np.clip(walk[-1] + moves, 0, ends).tolist()}
        choices = sorted(near - set(walk))
    return walk


def milliseconds(page: Page, way: str, name: str, walk: list[Notches]) -> list[list[float]]:
    """The explorer is made anew, so that each press goes to a setting that it has not shown."""
    before, call = CELLS[name]
    rivals = "import helpers, benchmarks.slider_rivals as rivals"
    source = f"{rivals}\n{before}\nrivals.show({way!r}, {call}, {walk[0]!r})"
    page.evaluate(f"text => {NOTEBOOK}.model.cells.get(0).sharedModel.setSource(text)", source)
    command(page, "notebook:run-all-cells")
    handles = page.locator(".noUi-handle")
    handles.last.wait_for()
    page.wait_for_function("kernelHasRested()", polling=50)
    times = []
    for press, (here, there) in enumerate(itertools.pairwise(walk)):
        move = np.subtract(there, here)
        handles.nth(int(np.abs(move).argmax())).focus()
        # Presses fall all through the screen's cycle of 1/60 s.
        page.wait_for_timeout(PAUSES[way] + 2 * press)
        page.evaluate(NEXT_ANSWER, list(there))
        page.keyboard.press("ArrowRight" if move.sum() > 0 else "ArrowLeft")
        times.append(page.evaluate("window.answer"))
    return times[1:]


def row(name: str, times: dict[str, list[list[float]]]) -> str:
    cells = [name.removeprefix("explore_").replace("_", " ")]
    for ahead, asked, *rivals, empty in np.median(list(times.values()), axis=1).T:
        ratios = [f"{rival:.0f} ({rival / ahead:.1f}x, {rival / asked:.1f}x)" for rival in rivals]
        cells += [f"{ahead:.1f}", f"{asked:.1f}", *ratios, f"{empty:.1f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="parts of the explorers' names")
    parser.add_argument("--rounds", type=int, default=2, help="turns for each way (default: 2)")
    options = parser.parse_args()
    names = [name for name in CELLS if any(word in name for word in options.words)]
    if not names or options.rounds < 1:
        parser.error(f"Give at least one round, and parts of these names: {', '.join(CELLS)}.")
    columns = "Ahead | Asked | `interact` | ipympl | Empty"
    print(f"| Explorer | In the page: {columns} | On screen: {columns} |\n|---|{'--:|' * 10}")
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(folder, "race.ipynb"))
        with lab.open("race.ipynb", viewport={"width": 1700, "height": 1200}) as page:
            page.evaluate(STOPWATCH, ".echo")
            page.evaluate(KERNEL_WATCH)
            for name in names:
                walk = slowest_walk(make_explorer(*CELLS[name]))
                times: dict[str, list[list[float]]] = {way: [] for way in PAUSES}
                for way in [*PAUSES] * options.rounds:  # In turns: a busy spell slows them all.
                    times[way] += milliseconds(page, way, name, walk)
                print(row(name, times), flush=True)


if __name__ == "__main__":
    main()
