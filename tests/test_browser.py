"""The lessons in real JupyterLab and Notebook 7, in Chromium."""

import io
import re
import shutil

import nbformat
import numpy as np
import pytest
from lessons import LESSONS
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import minimum_filter
from test_explorers import CELLS, extremes, make, move

import helpers
from coursekit.pictures.explorer import Explorer, panels
from coursekit.pictures.page import REVIVE
from coursekit.pictures.plots import pixels_of
from coursekit.pictures.sliders import slider
from tools.lab import CHROMIUM, NOTEBOOK, command, running_lab

pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="no chromium on PATH, and LOGREG_CHROMIUM does not name one"
)
expect.set_options(timeout=60_000)
DESCENT = LESSONS[4].name
SLIDERS = ".explorer"
USUAL = "contentVisibility"  # How Jupyter treats off-screen cells, unless tools/lab.py steps in.
LOOPED_GRADIENT = """
def gradient(w, X, y):
    return sum((1 / (1 + np.exp(-row @ w)) - label) * row for row, label in zip(X, y)) / len(y)
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my lessons")
    for lesson in LESSONS:
        shutil.copy(lesson, folder)
    with running_lab(folder) as running:
        yield running


def run_all(page):
    command(page, "notebook:run-all-cells")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def open_with(lab, source, **options):
    """A notebook of one cell, which has lesson 5's data to hand."""
    setup = "import numpy as np, helpers\ndata = helpers.load_tumors()\n"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(setup + source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.folder / "scratch.ipynb")
    return lab.open("scratch.ipynb", **options)


def select(page, label):
    page.evaluate(
        f"""async label => {{
            const notebook = {NOTEBOOK}.content;
            const place = notebook.widgets.findIndex(cell => cell.model.metadata.label === label);
            notebook.activeCellIndex = place;
            await notebook.scrollToItem(place, "center");
            notebook.activate();
        }}""",
        label,
    )


def press_and_see_a_new_picture(explorer):
    picture, handle = explorer.locator("img"), explorer.locator(".noUi-handle").first
    handle.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("naturalWidth", 1200)
    before, height = picture.screenshot(), explorer.bounding_box()["height"]
    shapes = explorer.locator(".plot").inner_html()
    at_the_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    handle.press("Home" if at_the_end else "End")  # The next notch would not need the kernel.
    expect(explorer.locator(".plot")).not_to_have_js_property("innerHTML", shapes)
    assert picture.screenshot() != before
    assert explorer.bounding_box()["height"] == pytest.approx(height, abs=0.5)
    assert explorer.locator(".plot > svg").bounding_box() == pytest.approx(
        picture.bounding_box(), abs=0.1
    )
    assert picture.get_attribute("alt")


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson_opens_runs_renders_and_responds(lab, lesson):
    stored = lesson.read_text(encoding="utf-8")
    with lab.open(lesson.name) as page:
        expect(page.locator(".jp-RenderedImage img")).to_have_count(stored.count('"image/png": "'))
        run_all(page)
        expect(page.locator("mjx-container").first).to_be_attached()
        expect(page.locator("mjx-merror")).to_have_count(0)
        # A dollar is an undrawn formula, except in R's code, where each one must survive.
        prose = page.locator(".jp-RenderedMarkdown > :not(pre)", has_text="$")
        expect(prose).to_have_count(0)
        code = "".join(page.locator(".jp-RenderedMarkdown > pre").all_text_contents())
        assert code.count("$") == "".join(re.findall("```r.*?```", stored, re.S)).count("$")
        explorers = page.locator(SLIDERS)
        expect(explorers).to_have_count(stored.count('"explorer": true'))
        for explorer in explorers.all():
            if "still has a gap" not in explorer.text_content():
                press_and_see_a_new_picture(explorer)


@pytest.mark.slow
def test_a_fast_drag_skips_frames_and_ends_on_the_last_position(lab):
    with open_with(lab, "helpers.explore_descent(data)") as page:
        run_all(page)
        explorer = page.locator(SLIDERS).first
        explorer.locator(".noUi-handle").last.press("End")
        expect(explorer).to_contain_text("Step 10,000")
        # Sixty moves in one go: faster than any kernel can draw them.
        explorer.evaluate("""box => {
            window.frames_shown = 0;
            new MutationObserver(changes => { window.frames_shown += changes.length; })
                .observe(box.querySelector(".frame"), {childList: true, subtree: true});
            const handle = box.querySelector(".noUi-handle");
            for (const key of [...Array(20).fill("ArrowLeft"), ...Array(40).fill("ArrowRight")])
                handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        }""")
        expect(explorer).to_contain_text("Step 10,000 at rate 1: settled")
        assert 1 <= page.evaluate("frames_shown") <= 5


@pytest.mark.slow
def test_the_next_notch_needs_no_kernel_and_a_late_answer_does_not_undo_it(lab):
    with open_with(lab, "helpers.explore_line(data, at={'a': 0, 'b': 1, 'c': -4})") as page:
        run_all(page)
        expect(page.locator(".explorer template")).to_have_count(7)
        page.wait_for_timeout(300)  # The page's script starts after the picture has loaded.
        # Nothing from the kernel can arrive within one task of the page.
        seen = page.locator(SLIDERS).evaluate("""async box => {
            const handle = [...box.querySelectorAll(".noUi-handle")].at(-1), seen = [];
            const errors = () => parseInt(box.querySelector(".words").textContent);
            for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight"]) {
                handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
                await null;
                seen.push(errors());
            }
            window.later = [];
            const note = () => later.push(errors());
            new MutationObserver(note).observe(box, {childList: true, subtree: true});
            return seen;
        }""")
        tumors = helpers.load_tumors()
        errors = [np.sum((tumors.X[:, 2] + c >= 0) != tumors.y) for c in (-4.5, -4, -3.5)]
        assert seen == errors and errors[0] != errors[2]
        page.wait_for_function("later.length > 1")
        assert set(page.evaluate("later")) == {errors[2]}
        page.locator(".noUi-handle").last.press("End")  # Only the kernel can answer a jump.
        expect(page.locator(".explorer .words")).to_contain_text("458 errors")


@pytest.mark.slow
def test_play_runs_to_the_last_step(lab):
    with open_with(lab, "helpers.explore_descent(data)") as page:
        run_all(page)
        explorer = page.locator(SLIDERS).first
        explorer.locator(".widget-play button").first.click()
        expect(explorer).to_contain_text(re.compile(r"Step \d\d? at"))
        expect(explorer).to_contain_text("Step 10,000 at")


@pytest.mark.slow
def test_a_saved_lesson_reopens_with_its_work_and_its_pictures(lab):
    shutil.copy(LESSONS[0], lab.folder / "mine.ipynb")
    with lab.open("mine.ipynb") as page:
        page.evaluate(f"""() => {{
            const cell = [...{NOTEBOOK}.model.cells].map(cell => cell.sharedModel)
                .find(cell => cell.getSource().startsWith("def score"));
            cell.setSource(cell.getSource().replace("...", "a * x1 + b * x2"));
        }}""")
        run_all(page)
        expect(page.locator(SLIDERS)).to_have_count(1)
        command(page, "docmanager:save")
    saved = (lab.folder / "mine.ipynb").read_text(encoding="utf-8")
    assert "left out the intercept" in saved and "widget-view" not in saved
    with lab.open("mine.ipynb") as page:
        pictures = LESSONS[0].read_text(encoding="utf-8").count('"image/png": "')
        expect(page.locator(".jp-RenderedImage img")).to_have_count(pictures)
        expect(page.locator(".check").first).to_contain_text("c is missing")


@pytest.mark.slow
def test_an_explorer_says_so_when_its_kernel_has_restarted(lab):
    with open_with(lab, "helpers.explore_descent(data)") as page:
        run_all(page)
        explorer = page.locator(SLIDERS).first
        expect(explorer.locator(".frame")).to_have_css("opacity", "1")
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        expect(explorer.locator(".frame")).to_have_css("opacity", "0.3")
        assert "Run All Above" in explorer.evaluate("e => getComputedStyle(e, '::after').content")
        run_all(page)
        press_and_see_a_new_picture(explorer)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lesson", "label", "height"), [(2, "explore-probability", 650), (5, "descent", 768)]
)
def test_obeying_a_still_picture_brings_its_sliders_into_view(lab, lesson, label, height):
    """650 is about what a browser's own bars leave of a screen 768 high."""
    with lab.open(LESSONS[lesson - 1].name, viewport={"width": 1366, "height": height}) as page:
        page.evaluate(f"""() => {{
            const notebook = {NOTEBOOK}.content;
            notebook.notebookConfig = {{...notebook.notebookConfig, windowingMode: "{USUAL}"}};
        }}""")
        select(page, label)
        menu, item = re.search("choose (.*) > (.*),", REVIVE).groups()
        page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()
        expect(page.locator(".jp-InputPrompt", has_text="[1]")).to_have_count(1)
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        select(page, label)
        explorer = page.locator(".jp-Cell:has(+ .jp-mod-active) .explorer")
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        expect(explorer).to_be_attached()
        page.wait_for_timeout(1500)  # Until Jupyter has finished its own scrolling.
        expect(explorer).to_be_in_viewport(ratio=0.99, timeout=1000)


@pytest.mark.slow
def test_sliders_work_in_notebook_7(lab):
    with lab.open(DESCENT, app="notebooks") as page:
        run_all(page)
        press_and_see_a_new_picture(page.locator(SLIDERS).first)


@pytest.mark.slow
def test_a_looped_gradient_draws_as_it_goes_and_a_newer_move_ends_it(lab):
    call = "helpers.explore_descent(data, gradient, at={'iterations': 5})"
    with open_with(lab, LOOPED_GRADIENT + call) as page:
        run_all(page)
        words, steps = page.locator(".explorer .words"), page.locator(".noUi-handle").last
        steps.press("End")
        expect(words).to_contain_text(re.compile(r"Working: step \d{1,2} of 10,000"))
        early = page.locator(".plot").inner_html()
        expect(words).to_contain_text(re.compile(r"Working: step \d{3} of 10,000"))
        assert page.locator(".plot").inner_html() != early
        steps.press("Home")
        expect(words).to_contain_text("Step 0 at rate 0.1: not started")
        page.wait_for_timeout(500)
        assert "not started" in words.text_content()


@pytest.mark.slow
def test_in_a_narrow_window_the_tracks_are_usable_and_no_number_invites_typing(lab):
    size = {"width": 800, "height": 768}
    with open_with(lab, "helpers.explore_descent(data)", viewport=size) as page:
        run_all(page)
        tracks = page.locator(".explorer .noUi-base")
        expect(tracks).to_have_count(2)
        assert all(track.bounding_box()["width"] > 100 for track in tracks.all())
        readouts = page.locator(".explorer .widget-readout")
        expect(readouts).to_have_text(["0.1", "1,000"])
        page.locator(".explorer .widget-play button").first.click()  # Each frame unlocks them anew.
        expect(readouts.last).to_have_text(re.compile(r"^\d\d$"))
        for text in readouts.all():
            expect(text).to_have_js_property("isContentEditable", False, timeout=1000)


@pytest.mark.parametrize("name", CELLS)
@pytest.mark.slow
def test_chromium_draws_the_moving_parts_as_matplotlib_does(lab, name):
    explorer = make(name)
    sliders = explorer.controls.values()
    for values in [], *([extremes(each)[end] for each in sliders] for end in (0, -1)):
        move(explorer, *values)
        assert_chromium_agrees(lab, explorer)


def test_the_overlay_draws_a_scatter_a_fill_and_a_text_as_matplotlib_does(lab):
    def draw(figure):
        (ax,) = panels(figure, 1)
        x = np.linspace(0, 6, 30)
        ax.fill_between(x, np.sin(x), 2, color="green", alpha=0.4, animated=True)
        ax.scatter(x, np.cos(x), s=20 + 40 * x, c=x, animated=True)
        ax.scatter(x, -x / 6, color="black", marker="x", animated=True)
        ax.text(1, -0.8, "12", fontsize=20, animated=True)
        return lambda _: ""

    explorer = Explorer(draw, [slider("unused", 0, 0, 1)], "Three kinds of artist.")
    assert (explorer.pixels() != pixels_of(explorer.figure)).mean() > 0.1
    assert_chromium_agrees(lab, explorer)


def assert_chromium_agrees(lab, explorer):
    picture, frame = (child.value for child in explorer.children[-2:])
    with lab.browser.new_page(viewport={"width": 1200, "height": 540}) as page:
        body = '<body class="explorer" style="margin: 0; max-width: none">'
        page.set_content(f'{body}{picture}<div class="frame">{frame}</div>')
        drawn = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), float)
    expected = explorer.pixels()[..., :3].astype(float)
    for one, other in (drawn, expected), (expected, drawn):
        # matplotlib moves marks to whole pixels, so allow a shift, and slivers one wide.
        unmatched_ink = minimum_filter(other, (5, 5, 1)) - one > 20
        assert not minimum_filter(unmatched_ink, (2, 2, 1)).any()


def test_a_figure_s_words_stay_hidden_in_an_exported_page(lab):
    exported, _ = HTMLExporter().from_filename(str(LESSONS[0]))
    with lab.browser.new_page() as page:
        page.route("**/*", lambda request: request.abort())  # The page asks for MathJax.
        page.set_content(exported)
        words = page.locator(".figure-words").all()
        assert len(words) == page.locator(".jp-RenderedImage img").count() > 0
        for each in words:
            box = each.bounding_box()
            assert box["width"] * box["height"] <= 1
            expect(each).to_have_css("overflow", "hidden")
        assert "Benign circles crowd" in page.locator("body").aria_snapshot()
