"""Key press to new picture, in JupyterLab and Chromium: python -m benchmarks.sliders [WORD]

Needs benchmarks/requirements.txt. With a WORD, only the cases whose names hold it are run.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from playwright.sync_api import Page

from tools.lab import NOTEBOOK, command, running_lab

WAYS = ["ours", "interact", "ipympl", "empty"]
ROUNDS, WARM_UP, PRESSES = 3, 4, 14
SETUP = """
import helpers
from benchmarks.slider_rivals import show
data = helpers.load_tumors()
w = helpers.fit(data.X, data.y).weights
held = helpers.split(data)[1]
thyroid = helpers.split(helpers.load_thyroid())[:2]
"""
RATE = "learning rate"
# The call, its settings (the slowest that it has, unless named otherwise), the slider to press.
CASES: dict[str, tuple[str, dict[str, Any], str]] = {
    "descent, rate at 1,000 steps": ("descent(data)", {}, RATE),
    "descent, rate at 10,000 steps": ("descent(data)", {"iterations": 10_000}, RATE),
    "descent, rate 8 at 10,000 steps": ("descent(data)", {"iterations": 10_000, RATE: 7.9}, RATE),
    "descent, iterations": ("descent(data)", {"iterations": 9000, RATE: 7.9}, "iterations"),
    "line": ("line(data)", {"b": 1}, "a"),
    "probability": ("probability(data, data.take([4, 12, 23]))", {}, "w0 (intercept)"),
    "costs": ("costs(data, w)", {}, "w2 (size)"),
    "slope": ("slope(data)", {}, "w0 (intercept)"),
    "scaling": ("scaling(helpers.load_tumors('thickness'))", {"iterations": 200, RATE: 31}, RATE),
    "threshold": ("threshold(helpers.sigmoid(held.X @ w), held.y)", {}, "price of a miss"),
    "prevalence": ("prevalence(held.X @ w, held.y, 0.34)", {}, "prevalence (%)"),
    "degree": ("degree(*thyroid)", {"degree": 7}, "degree"),
    "penalty": ("penalty(*thyroid)", {"degree": 8}, "λ"),
    "race": ("race(data)", {"batch size": 8}, RATE),
    "sample size": ("sample_size(data)", {"sample size": 25}, "sample size"),
    "softmax": ("softmax(helpers.load_iris())", {"iterations": 20}, "iterations"),
}
# Two clocks start at the key event. The first stops when the answer is in the page: an element
# has changed (ours, empty), an image has loaded (interact) or a canvas is painted (ipympl). That
# moment also adds a dot to the page, and the second stops when Chromium presents the dot's frame.
STOPWATCH = """() => {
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
        if (changes.some(change => change.target.closest?.(".echo, .frame"))) arrived();
    }).observe(document.body, {childList: true, subtree: true});
}"""


def milliseconds(page: Page, way: str, case: str) -> list[list[float]]:
    call, settings, pressed = CASES[case]
    source = f"{SETUP}show({way!r}, helpers.explore_{call}, {settings!r})"
    page.evaluate(f"text => {NOTEBOOK}.model.cells.get(0).sharedModel.setSource(text)", source)
    command(page, "notebook:run-all-cells")
    slider = page.locator(".widget-slider", has=page.get_by_text(pressed, exact=True))
    slider.locator(".noUi-handle").wait_for()
    page.wait_for_timeout(1000)
    slider.locator(".noUi-handle").focus()
    times = []
    for press in range(WARM_UP + PRESSES):
        page.evaluate("() => { window.time = new Promise(done => { window.finish = done; }); }")
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        give_up = "new Promise((_, fail) => setTimeout(fail, 10000, 'no new picture came'))"
        times.append(page.evaluate(f"Promise.race([window.time, {give_up}])"))
        # Let the kernel go idle, and let presses fall all through the screen's cycle of 1/60 s.
        page.wait_for_timeout(60 + press)
    return times[WARM_UP:]


def main() -> None:
    columns = ["Ours", "`interact`", "ipympl", "Empty"]
    print(f"| Explorer | On screen: {' | '.join(columns)} | In the page: {' | '.join(columns)} |")
    print("|---|" + "--:|" * 8)
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(folder, "race.ipynb"))
        for case in (name for name in CASES if "".join(sys.argv[1:]) in name):
            with lab.open("race.ipynb", viewport={"width": 1700, "height": 1200}) as page:
                page.evaluate(STOPWATCH)
                times: dict[str, list[list[float]]] = {way: [] for way in WAYS}
                for way in WAYS * ROUNDS:  # Taking turns, so that a busy spell slows them all.
                    times[way] += milliseconds(page, way, case)
            cells = [case]
            for ours, *rivals, empty in np.median(list(times.values()), axis=1).T[::-1]:
                ratios = [f"{time:.0f} ({time / ours:.1f}x)" for time in rivals]
                cells += [f"{ours:.1f}", *ratios, f"{empty:.1f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
