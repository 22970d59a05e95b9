"""The lessons in real JupyterLab and Notebook 7, in Chromium."""

import io
import re
import shutil

import numpy as np
import pytest
from lessons import LESSONS
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import minimum_filter
from test_explorers import ARGUMENTS, extremes, make, move

from tools.lab import CHROMIUM, NOTEBOOK, command, running_lab

pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="no chromium on PATH, and LOGREG_CHROMIUM does not name one"
)
expect.set_options(timeout=60_000)
DESCENT = LESSONS[4].name
SLIDERS = ".explorer"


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


def press_and_see_a_new_picture(explorer):
    picture, handle = explorer.locator("img"), explorer.locator(".noUi-handle").first
    handle.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("naturalWidth", 1200)
    before, height = picture.screenshot(), explorer.bounding_box()["height"]
    shapes = explorer.locator(".plot").inner_html()
    at_the_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    handle.press("Home" if at_the_end else "ArrowRight")
    expect(explorer.locator(".plot")).not_to_have_js_property("innerHTML", shapes)
    assert picture.screenshot() != before
    assert explorer.bounding_box()["height"] == pytest.approx(height, abs=0.5)
    assert explorer.locator(".plot > svg").bounding_box() == pytest.approx(
        picture.bounding_box(), abs=0.1
    )
    assert picture.get_attribute("alt")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson_opens_runs_renders_and_responds(lab, lesson):
    stored = lesson.read_text(encoding="utf-8")
    with lab.open(lesson.name) as page:
        expect(page.locator(".jp-RenderedImage img")).to_have_count(stored.count('"image/png": "'))
        run_all(page)
        expect(page.locator("mjx-container").first).to_be_attached()
        expect(page.locator("mjx-merror")).to_have_count(0)
        expect(page.locator(".jp-RenderedMarkdown", has_text="$")).to_have_count(0)
        explorers = page.locator(SLIDERS)
        expect(explorers).to_have_count(stored.count('"explorer": true'))
        for explorer in explorers.all():
            if "still has a gap" not in explorer.text_content():
                press_and_see_a_new_picture(explorer)


def test_a_fast_drag_skips_frames_and_ends_on_the_last_position(lab):
    with lab.open(DESCENT) as page:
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


def test_play_runs_to_the_last_step(lab):
    with lab.open(DESCENT) as page:
        run_all(page)
        explorer = page.locator(SLIDERS).first
        explorer.locator(".widget-play button").first.click()
        expect(explorer).to_contain_text(re.compile(r"Step \d\d? at"))
        expect(explorer).to_contain_text("Step 10,000 at")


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
        expect(page.locator(".jp-RenderedImage img")).to_have_count(4)
        expect(page.locator(".check").first).to_contain_text("c is missing")


def test_an_explorer_says_so_when_its_kernel_has_restarted(lab):
    with lab.open(DESCENT) as page:
        run_all(page)
        explorer = page.locator(SLIDERS).first
        expect(explorer.locator(".frame")).to_have_css("opacity", "1")
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        expect(explorer.locator(".frame")).to_have_css("opacity", "0.3")
        assert "Run the cells" in explorer.evaluate("e => getComputedStyle(e, '::after').content")
        run_all(page)
        press_and_see_a_new_picture(explorer)


def test_sliders_work_in_notebook_7(lab):
    with lab.open(DESCENT, app="notebooks") as page:
        run_all(page)
        press_and_see_a_new_picture(page.locator(SLIDERS).first)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_chromium_draws_the_moving_parts_as_matplotlib_does(lab, name):
    explorer = make(name)
    sliders = explorer.controls.values()
    with lab.browser.new_page(viewport={"width": 1200, "height": 540}) as page:
        for values in [], *([extremes(each)[end] for each in sliders] for end in (0, -1)):
            move(explorer, *values)
            picture, frame = (child.value for child in explorer.children[-2:])
            body = '<body class="explorer" style="margin: 0">'
            page.set_content(f'{body}{picture}<div class="frame">{frame}</div>')
            drawn = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), float)
            expected = explorer.pixels()[..., :3].astype(float)
            for one, other in (drawn, expected), (expected, drawn):
                # matplotlib moves marks to whole pixels, so allow a shift, and slivers one wide.
                unmatched_ink = minimum_filter(other, (5, 5, 1)) - one > 20
                assert not minimum_filter(unmatched_ink, (2, 2, 1)).any()
