"""The built site in Chromium: python -m benchmarks.browser [start | replay] [ROUNDS]

`start` times a cold page to the first checked exercise, beside bare JupyterLite notebooks.
`replay` times the site's explorers.
Run `python start.py site` first, with the LOGREG_PYODIDE that you use here.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.sliders import STOPWATCH
from tools.lab import CHROMIUM, NOTEBOOK, command
from tools.site import jupyterlite, pyodide, visitor

ROOT = Path(__file__).resolve().parents[1]
SITE = ROOT / "build/site"
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
BARE = """import numpy as np
import matplotlib.pyplot as plt
import ipywidgets
plt.plot(np.arange(10))
plt.show()"""
WARM_UP, PRESSES = 4, 30


def build_bare(output: Path, preloaded: bool) -> None:
    """One notebook, on the same Pyodide. JupyterLite's default is to fetch packages on import."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BARE)])
    notebook.metadata.kernelspec = {"name": "python", "display_name": "Python (Pyodide)"}
    nbformat.write(notebook, source := output.with_name("bare.ipynb"))
    jupyterlite.build_plain([source], output)
    settings = pyodide.add_python(ROOT, output)
    settings["pyodideUrl"] = "./pyodide/pyodide.mjs"
    if not pyodide.bundled():
        del settings["pyodideUrl"]
    kernel = [name for name in pyodide.AT_START if name != "logreg-course"]
    packages = [*kernel, "numpy", "matplotlib", "ipywidgets"]
    settings["loadPyodideOptions"]["packages"] = packages if preloaded else []
    jupyterlite.configure(output, settings, {})


def cold_start(address: str, last_cell: int, outcome: str) -> tuple[float, float]:
    """Seconds and megabytes, in a new browser, until the cells up to this one have run."""
    with sync_playwright() as driver, driver.chromium.launch(executable_path=CHROMIUM) as browser:
        page = (context := browser.new_context()).new_page()
        sizes: dict[str, int] = {}
        context.on(
            "response",
            lambda reply: sizes.update({reply.url: int(reply.headers.get("content-length", 0))}),
        )
        started = time.perf_counter()
        page.goto(address)
        visitor.wait_for_notebook(page)
        page.evaluate(f"{NOTEBOOK}.model.cells.get({last_cell}).clearExecution()")
        visitor.go_to(page, last_cell)
        command(page, "notebook:run-all-above")
        visitor.go_to(page, last_cell)
        command(page, "notebook:run-cell")
        seconds = time.perf_counter() - started
        if outcome not in json.dumps(visitor.cells(page)[last_cell]["outputs"]):
            raise RuntimeError(f"{address} did not give {outcome}.")
    return seconds, sum(sizes.values()) / 1e6


def start(rounds: int) -> None:
    cells = nbformat.read(LESSONS[0], as_version=4).cells
    exercise = next(n for n, cell in enumerate(cells) if 'helpers.check("' in cell.source)
    with tempfile.TemporaryDirectory() as scratch, visitor.serving(SITE) as ours:
        build_bare(Path(scratch, "plain"), preloaded=False)
        build_bare(Path(scratch, "preloaded"), preloaded=True)
        with visitor.serving(Path(scratch, "plain")) as plain:
            bare = "notebooks/index.html?path=bare.ipynb"
            cases = {
                "Lesson 1": (ours + jupyterlite.address_in_lite(LESSONS[0]), exercise, "verdict"),
                "Bare": (plain + bare, 0, "image/png"),
                "Bare, preloaded": (f"{plain}../preloaded/{bare}", 0, "image/png"),
            }
            results: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
            for name in [*cases] * rounds:  # Taking turns, so that a busy spell slows them all.
                results[name].append(cold_start(*cases[name]))
    print("| Cold page | Seconds | Range | Lesson 1 / this | MB |\n|---|--:|--:|--:|--:|")
    lesson = median(seconds for seconds, _ in results["Lesson 1"])
    for name, runs in results.items():
        times, sizes = zip(*runs, strict=True)
        print(
            f"| {name} | {median(times):.1f} | {min(times):.1f}-{max(times):.1f} "
            f"| {lesson / median(times):.2f} | {median(sizes):.1f} |"
        )


def key_presses(page: Page, slider: Locator) -> str:
    """Median milliseconds until the answer is in the page, and until it is on screen."""
    slider.scroll_into_view_if_needed()
    slider.press("ArrowLeft")
    page.wait_for_timeout(500)
    page.evaluate(STOPWATCH, ".frame")
    times = []
    for press in range(WARM_UP + PRESSES):
        page.evaluate("() => { window.time = new Promise(done => { window.finish = done; }); }")
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(page.evaluate("window.time"))
        page.wait_for_timeout(60 + press)
    return " | ".join(f"{median(clock):.1f}" for clock in zip(*times[WARM_UP:], strict=True))


def replay_one(browser: Browser, address: str, number: int) -> None:
    with browser.new_context() as context:
        (page := context.new_page()).goto(address)
        explorer = page.locator(".explorer").nth(number)
        waited = explorer.evaluate("""async box => {
            const started = performance.now();
            box.scrollIntoView({behavior: "instant"});
            while (box.querySelector(":disabled")) await new Promise(done => setTimeout(done, 5));
            return performance.now() - started;
        }""")
        frames = SITE / "pictures" / Path(explorer.get_attribute("data-frames") or "").name
        size = frames.stat().st_size + frames.with_suffix(".png").stat().st_size
        presses = key_presses(page, explorer.locator("input").first)
        print(f"| {frames.stem} | {size / 1000:.0f} | {waited:.0f} | {presses} |", flush=True)


def replay() -> None:
    print("| Explorer | kB | Usable after, ms | Key press: in the page | On screen |")
    print("|---|--:|--:|--:|--:|")
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=CHROMIUM) as browser,
        visitor.serving(SITE) as site,
    ):
        for lesson in LESSONS:
            name = f"notebooks/{lesson.stem}.html"
            for number in range((SITE / name).read_text("utf-8").count("data-frames=")):
                replay_one(browser, site + name, number)


if __name__ == "__main__":
    if sys.argv[1:2] != ["replay"]:
        start(int(sys.argv[2]) if sys.argv[2:] else 5)
    if sys.argv[1:2] != ["start"]:
        replay()
