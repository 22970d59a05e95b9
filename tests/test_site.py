"""The site, built once from the real lessons, then used as a reader would use it.

LOGREG_SITE names a site that `python start.py site` has just built, to test in place of a new one.
"""

import contextlib
import csv
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

import helpers
from coursekit.record import RECORD_TYPE
from tools.lab import CHROMIUM, NOTEBOOK, command
from tools.site import build, jupyterlite, programs, pyodide, slide_check, visitor

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

ROOT = Path(__file__).resolve().parents[1]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
OFFERED = [path for path in LESSONS if path.stem not in jupyterlite.NEEDS_AN_INSTALL]
DECKS = sorted(ROOT.glob("classroom/slides/[!_]*.qmd"))
RAW = re.compile(r"\\[a-zA-Z]{2,}|\$[^$\n]*[_^][^$\n]*\$|:::|</?details|\*\*\w|\{\{<")
NOISE = re.compile(r"Not attempted yet\.|model not found|\w+Box\(children|Figure: |\ufffd")
PHONE = {"width": 360, "height": 740}
CDN = "https://cdn.jsdelivr.net/pyodide/"


def each(name, paths):
    return pytest.mark.parametrize(name, paths, ids=lambda path: path.stem)


def read(notebook):
    return nbformat.read(notebook, as_version=4).cells


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def pictures(cells):
    found = [
        output["metadata"] for output in outputs(cells) if "image/png" in output.get("data", {})
    ]
    return [marks for marks in found if not marks.get("words_only")]


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def pages_of(site):
    ours = [path.relative_to(site) for path in sorted(site.rglob("*.html"))]
    return [path for path in ours if path.parts[0] not in ("site_libs", "lite")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if programs.missing() or not importlib.util.find_spec("jupyterlite_core"):
        pytest.skip("`python start.py site` has not installed its tools, or Quarto is missing")
    if built := os.environ.get("LOGREG_SITE"):
        return Path(built).resolve()
    folder = tmp_path_factory.mktemp("build")
    build.build(ROOT, folder / "site", folder / "keys")
    return folder / "site"


@pytest.fixture(scope="module")
def url(site):
    with visitor.serving(site) as address:
        yield address


@pytest.fixture(scope="module")
def driver():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright


def launch_options():
    """Only the official Pyodide needs a network."""
    return {"executable_path": CHROMIUM, "args": [visitor.NO_NETWORK] * bool(pyodide.bundled())}


@pytest.fixture(scope="module")
def browser(driver):
    with driver.chromium.launch(**launch_options()) as chromium:
        yield chromium


@contextlib.contextmanager
def watched(context, url):
    """A tab. A request that leaves the site or fails, fails the test."""
    faults = []

    def is_ours(address):
        # Browsers and JupyterLite's service worker ask the server's root for these by themselves.
        return not re.search("^data:|^blob:|/favicon.ico$|/api/service-worker-heartbeat$", address)

    allowed = (url,) if pyodide.bundled() else (url, CDN)
    context.on("request", lambda ask: ask.url.startswith(allowed) or faults.append(ask.url))
    context.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.set_default_timeout(visitor.PATIENCE)
    with context:
        yield context.new_page()
    assert [*filter(is_ours, faults)] == []


@pytest.fixture
def page(browser, url):
    with watched(browser.new_context(viewport={"width": 1280, "height": 720}), url) as tab:
        yield tab


def prose_on(page, selector):
    """The words in these elements, without their code and formulas."""
    return page.locator(selector).evaluate_all("""elements => elements.map(element => {
        const copy = element.cloneNode(true);
        copy.querySelectorAll('code, pre, .katex, style, script').forEach(part => part.remove());
        return copy.textContent;
    }).join('\\n')""")


# The pages


def test_every_link_and_anchor_leads_somewhere_and_no_script_is_from_outside(site):
    pages = {site / name: parse(site / name) for name in pages_of(site)}
    broken = []
    for path, soup in pages.items():
        for tag in soup.select("[href], [src], [data-src]"):
            link = tag.get("href") or tag.get("src") or tag.get("data-src") or ""
            address = urlsplit(link)
            if address.scheme:
                works = tag.name == "a" and address.scheme in ("http", "https", "mailto")
            else:
                target = (path.parent / unquote(address.path)).resolve() if address.path else path
                anchor = unquote(address.fragment).lstrip("/")
                works = target.is_file() and (not anchor or pages[target].find(id=anchor))
            if not works:
                broken.append(f"{path.relative_to(site)}: {link}")
    assert len(pages) > len(LESSONS) + len(DECKS)
    assert broken == []


def test_the_home_page_leads_to_every_lesson_and_guide(site):
    links = {Path(a["href"]) for a in parse(site / "index.html").select("a[href]")}
    sources = [*LESSONS, *ROOT.glob("docs/*.md")]
    expected = {path.relative_to(ROOT).with_suffix(".html") for path in sources}
    assert expected | {Path("data/index.html"), Path("classroom.html")} <= links


def test_the_sheets_are_listed_and_no_answer_is_on_the_site(site):
    keys = sorted((site.parent / "keys").glob("*.pdf"))
    listed = {a["href"].removeprefix("./") for a in parse(site / "classroom.html").select("main a")}
    assert len(keys) > len(LESSONS)
    assert {f"worksheets/{key.name}" for key in keys} <= listed
    sources = [
        *ROOT.glob("classroom/assignments/**/*.*"),
        *ROOT.glob("classroom/worksheets/**/*.*"),
    ]
    secrets = {path.read_bytes() for path in [*keys, *sources]} - {b""}
    files = [path for path in site.rglob("*") if path.is_file()]
    assert [path for path in files if path.read_bytes() in secrets] == []
    assert [*site.glob("source/classroom/[aw]*"), *site.glob("source/tests*")] == []
    (wheel,) = site.glob("lite/python-*/logreg_course-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert [name for name in archive.namelist() if re.search(r"\.ipynb|\.typ$", name)] == []


def test_every_page_reads_well_on_a_phone(site, url, page):
    page.set_viewport_size(PHONE)
    for name in pages_of(site):
        if name.parts[0] == "slides":
            continue
        page.goto(url + name.as_posix())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.evaluate("document.fonts.ready")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
        assert page.locator(".math:not(:has(.katex)), .katex-error").count() == 0, name
        assert RAW.findall(prose_on(page, "main")) == [], name
        assert page.locator("main img:not([alt]), main img[alt='']").count() == 0, name
        cut_with_no_cue = page.evaluate("""async () => {
            for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
            return [...document.querySelectorAll('main *')]
                .filter(box => getComputedStyle(box).overflowX === 'auto')
                .filter(box => box.scrollWidth > box.clientWidth + 2)
                .filter(box => !getComputedStyle(box, '::after').content.includes('Scroll'))
                .map(box => box.textContent);
        }""")
        assert cut_with_no_cue == [], name


@pytest.mark.parametrize(
    ("word", "lesson"), [("ROC", "07"), ("AUC", "07"), ("sigmoid", "02"), ("softmax", "12")]
)
def test_search_puts_the_lesson_first_and_quotes_no_tex(url, page, word, lesson):
    page.goto(url + "docs/site.html")
    page.get_by_role("link", name="Search").first.click()
    page.locator("#search input").fill(word)
    first = page.locator(".pagefind-ui__result").first.locator("a").first
    expect(first).to_have_attribute("href", re.compile(f"/notebooks/{lesson}_"))
    assert RAW.findall(page.locator("#search").inner_text()) == []
    first.click()
    expect(page.locator("main")).to_contain_text(word, ignore_case=True)


@each("notebook", LESSONS)
def test_a_lesson_page_is_complete(site, notebook):
    main, cells = parse(site / f"notebooks/{notebook.stem}.html").main, read(notebook)
    prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    alt_texts = [marks["image/png"]["alt"] for marks in pictures(cells)]
    assert [image.get("alt") for image in main.select("img")] == alt_texts
    assert len(main.select(".math.display")) == prose.count("$$") // 2
    assert len(main.select("details.option")) == prose.count('class="option"')
    assert len(main.find_all("summary", string="Solution")) == len(main.select(".exercise"))
    assert NOISE.findall(main.text) == []
    links = {a.text: (site / "notebooks" / a["href"]).resolve() for a in main.select(".ways a")}
    assert links["Download the notebook"].read_bytes() == notebook.read_bytes()
    assert links["Worksheet (PDF)"].stem == notebook.stem
    assert ("Slides" in links) == any(deck.stem == notebook.stem for deck in DECKS)
    assert ("Run this lesson in your browser" in links) == (notebook in OFFERED)
    assert ("install the course" in links) == (notebook not in OFFERED)


def test_a_lesson_prints_its_code_whole_and_no_answers(url, page, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext, from Poppler, is not on the PATH")
    page.goto(f"{url}notebooks/{LESSONS[4].stem}.html")
    answers = page.locator("details.answer > p").all_text_contents()
    captions = page.locator(".explorer .caption").all_text_contents()
    page.pdf(path=tmp_path / "lesson.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "lesson.pdf", "-"])
    printed = "".join(text.decode().split())
    code = [cell.source for cell in read(LESSONS[4]) if cell.cell_type == "code"]
    for line in [*"\n".join(code).splitlines(), *captions]:
        assert "".join(line.split()) in printed
    assert answers and [words for words in answers if "".join(words.split()) in printed] == []
    assert "Guides" not in printed and "Downloadthenotebook" not in printed


# The explorers


def set_slider(explorer, label, shown):
    slider = explorer.get_by_role("slider", name=label, exact=True)
    slider.fill(str(json.loads(slider.get_attribute("data-notches")).index(shown)))


@each("notebook", LESSONS)
def test_every_slider_moves_its_picture_and_costs_under_a_megabyte(site, url, page, notebook):
    page.goto(f"{url}notebooks/{notebook.stem}.html")
    explorers = page.locator(".explorer").all()
    assert len(explorers) == sum("explorer" in marks for marks in pictures(read(notebook)))
    for explorer in explorers:
        frames = site / "notebooks" / explorer.get_attribute("data-frames")
        assert frames.stat().st_size + frames.with_suffix(".png").stat().st_size <= 1_000_000
        explorer.scroll_into_view_if_needed()
        parts = explorer.locator(".frame, .caption")
        for slider in explorer.get_by_role("slider").all():
            expect(slider).to_be_enabled()
            start, seen = slider.input_value(), []
            for key in ("Home", "End"):
                slider.press(key)
                seen.append(parts.evaluate_all("all => all.map(part => part.innerHTML)"))
            assert seen[0] != seen[1], slider.get_attribute("aria-label")
            slider.fill(start)
        assert explorer.locator(".frame > svg").bounding_box() == pytest.approx(
            explorer.locator("img").bounding_box(), abs=0.5
        )


def test_the_home_page_opens_on_a_descent_that_gives_the_right_numbers(url, page, tumors):
    page.goto(url)
    explorer = page.locator(".explorer")
    expect(explorer.locator(".stage")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Start lesson 1")).to_be_in_viewport()
    set_slider(explorer, "learning rate", "0.1")
    set_slider(explorer, "iterations", "10,000")
    w = np.zeros(3)
    for _ in range(10_000):
        w -= 0.1 * tumors.X.T @ (1 / (1 + np.exp(-tumors.X @ w)) - tumors.y) / len(tumors.y)
    expect(explorer.locator(".caption")).to_contain_text(", ".join(f"{x:.4g}" for x in w))
    expect(explorer.locator("input + *")).to_have_text(["0.1", "10,000"])
    outlines = explorer.locator(".frame path").evaluate_all(
        "all => all.map(e => e.getAttribute('d'))"
    )
    assert outlines == re.findall(
        ' d="(.*?)"', helpers.explore_descent(tumors).frame_at(0.1, 10_000)[0]
    )
    explorer.get_by_role("button", name="Play").click()
    expect(explorer.locator(".caption")).to_contain_text(re.compile(r"Step \d\d? at"))
    expect(explorer.locator(".caption")).to_contain_text("Step 10,000 at")
    expect(explorer.get_by_role("button")).to_have_text("Play")


def test_frames_load_only_when_near_and_a_finger_moves_the_slider(browser, url):
    with watched(browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True), url) as page:
        asked = []
        page.on("request", lambda ask: re.search(r"pictures/.*\.js", ask.url) and asked.append(ask))
        page.goto(f"{url}notebooks/{LESSONS[0].stem}.html", wait_until="networkidle")
        assert asked == []
        explorer = page.locator(".explorer").first
        explorer.scroll_into_view_if_needed()
        before = explorer.locator(".caption").text_content()
        slider = explorer.get_by_role("slider").first
        slider.tap(position={"x": slider.bounding_box()["width"] - 5, "y": 15})
        expect(explorer.locator(".caption")).not_to_have_text(before)
        assert len(asked) == 1


def test_with_no_script_the_picture_remains(browser, url):
    with watched(browser.new_context(java_script_enabled=False), url) as page:
        page.goto(url)
        for part in ("img", ".frame > svg", ".caption"):
            expect(page.locator(f".explorer {part}")).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(0)


# The slides


@each("deck", DECKS)
def test_a_deck_fits_at_both_shapes(url, page, deck):
    assert slide_check.faults(page, f"{url}slides/{deck.stem}.html") == []
    assert RAW.findall(prose_on(page, ".slides")) == []


def test_the_room_sees_a_slider_that_is_moved_in_the_speakers_window(url, page):
    page.goto(f"{url}slides/{LESSONS[2].stem}.html")
    page.wait_for_function("window.Reveal?.isReady()")
    page.evaluate("Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector('.explorer')))")
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    own = speaker.value.frame_locator("#current-slide iframe").locator(".present .explorer")
    before = own.locator(".caption").text_content()
    expect(own.get_by_role("slider")).to_be_enabled()
    own.get_by_role("slider").press("ArrowLeft")
    expect(own.locator(".caption")).not_to_have_text(before)
    expect(page.locator(".caption")).to_have_text(own.locator(".caption").text_content())


def test_one_deck_builds_alone_works_as_a_file_and_has_its_faults_found(site, browser, tmp_path):
    (tmp_path / "classroom/slides").mkdir(parents=True)
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    slides = [
        "## Fine\n\n{{< explorer descent >}}\n\n::: notes\nSay $x^2$.\n:::",
        "## Long\n\n" + "- line\n" * 14,
        "## Wide\n\n$$" + "x + " * 40 + "x$$",
        "## Small\n\n::: {style='font-size: 15px'}\nfine print\n:::",
    ]
    (tmp_path / f"classroom/slides/{LESSONS[4].stem}.qmd").write_text("\n\n".join(slides))
    deck = build.build_deck(tmp_path, "5", tmp_path / "my deck")
    with browser.new_context() as context:
        found = slide_check.faults(page := context.new_page(), deck.as_uri())
        assert {re.sub(r" at \w+|(?<=fit):.*|(?<=small):.*", "", words) for words in found} == {
            "slide 2: does not fit",
            "slide 3: does not fit",
            "slide 4: text is too small",
        }
        page.evaluate("Reveal.slide(0)")
        before = page.locator(".caption").text_content()
        page.get_by_role("slider").first.press("ArrowLeft")
        expect(page.locator(".caption")).not_to_have_text(before)
        with page.expect_popup() as speaker:
            page.keyboard.press("Escape")
            page.keyboard.press("Escape")
            page.keyboard.press("s")
        expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("Say")
        page.get_by_role("slider").first.press("PageDown")
        assert page.evaluate("Reveal.getIndices().h") == 1


# The lessons in the browser


def open_lesson(page, url, notebook):
    page.goto(url + jupyterlite.address_in_lite(notebook))
    visitor.wait_for_notebook(page)


def number_of(page, words):
    cells = visitor.cells(page)
    return next(n for n, c in enumerate(cells) if c["cell_type"] == "code" and words in c["source"])


def what_it_says(cell):
    shown = cell.get("outputs", [])
    data = [output.get("data", {}) for output in shown]
    return {
        "errors": [o for o in shown if o["output_type"] == "error" or o.get("name") == "stderr"],
        "printed": "".join("".join(output.get("text", "")) for output in shown),
        "values": ["".join(each["text/plain"]) for each in data if "text/plain" in each],
        "checks": [each[RECORD_TYPE] for each in data if RECORD_TYPE in each],
    }


class TestInOneKernel:
    """Python takes longer to start than a lesson takes to run, so these share it."""

    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, browser, url):
        with watched(browser.new_context(), url) as tab:
            open_lesson(tab, url, LESSONS[0])
            yield tab

    def run(self, page, cells):
        blank = [{"cell_type": cell.cell_type, "source": cell.source} for cell in cells]
        page.evaluate(
            f"""async cells => {{
                const {{ sessionContext, model: {{ sharedModel }} }} = {NOTEBOOK};
                await sessionContext.session.kernel.requestExecute({{code: '%reset -f'}}).done;
                const old = sharedModel.cells.length;
                sharedModel.insertCells(old, cells);
                sharedModel.deleteCellRange(0, old);
            }}""",
            blank,
        )
        command(page, "notebook:run-all-cells")
        return [what_it_says(cell) for cell in visitor.cells(page)]

    @each("notebook", OFFERED)
    def test_a_lesson_gives_its_stored_results_and_its_sliders_move(self, site, page, notebook):
        cells = read(site / "lite/files" / notebook.name)
        assert cells == read(notebook)
        for number, (stored, said) in enumerate(zip(cells, self.run(page, cells), strict=True)):
            assert said["errors"] == [], stored.source
            if "nbval-ignore-output" not in stored.metadata.get("tags", []):
                assert said == what_it_says(stored), stored.source
            if any("explorer" in marks for marks in pictures([stored])):
                visitor.go_to(page, number)
                move_a_slider(page.locator(".jp-Cell.jp-mod-active .explorer"))

    def test_fit_explains_a_refusal(self, page):
        source = "import helpers\ndata = helpers.two_squares()\nhelpers.fit(data.X, data.y)"
        (error,) = self.run(page, [nbformat.v4.new_code_cell(source)])[0]["errors"]
        assert "SeparationError" in error["ename"]


def move_a_slider(explorer):
    handle, frame = explorer.locator(".noUi-handle").first, explorer.locator(".frame")
    expect(frame.locator("svg").first).to_be_attached()
    before = frame.inner_html()
    at_the_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    handle.press("Home" if at_the_end else "End")
    expect(frame).not_to_have_js_property("innerHTML", before)


GRADIENT = """def gradient(w, X, y):
    return X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y)

helpers.check("gradient", gradient)"""


def test_work_outlasts_the_browser_and_a_new_build_and_can_be_handed_in(site, driver, tmp_path):
    copy, lesson = tmp_path / "server/course", LESSONS[4]
    shutil.copytree(site / "lite", copy / "lite")

    def visit(url):
        profile = driver.chromium.launch_persistent_context(tmp_path / "me", **launch_options())
        return watched(profile, url)

    with visitor.serving(copy) as url:
        with visit(url) as page:
            open_lesson(page, url, lesson)
            expect(page.locator("#course-bar")).to_contain_text(re.compile(r"\d+ of \d+ files"))
            visitor.set_source(page, number_of(page, 'check("gradient"'), GRADIENT)
            own = number_of(page, "gradient=gradient")
            command(page, "notebook:run-all-cells")
            expect(page.locator("#course-bar")).to_contain_text("File > Download")
            visitor.go_to(page, own)
            move_a_slider(page.locator(".jp-Cell.jp-mod-active .explorer"))
            page.wait_for_function(f"!{NOTEBOOK}.model.dirty")  # Nobody asks for this save.

        shutil.rmtree(copy / "lite")
        jupyterlite.build(ROOT, LESSONS, {}, copy / "lite")

        with visit(url) as page:
            open_lesson(page, url, lesson)
            visitor.go_to(page, own)
            expect(page.locator(".jp-Cell.jp-mod-active .jp-RenderedImage img")).to_be_visible()
            assert "widget-view" not in json.dumps(visitor.cells(page))
            visitor.set_source(page, own, "import helpers\nhelpers.progress()")
            command(page, "notebook:run-cell")
            assert "passed: gradient\n" in what_it_says(visitor.cells(page)[own])["printed"]
            page.get_by_role("menuitem", name="File").click()
            with page.expect_download() as download:
                page.get_by_role("menuitem", name="Download", exact=True).click()
            download.value.save_as(tmp_path / "class/ana" / download.value.suggested_filename)

    report = ["-m", "coursekit.command.main", "report", tmp_path / "class", "--csv", "marks.csv"]
    subprocess.run([sys.executable, *report], cwd=tmp_path, check=True)
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["student"], row["gradient"]) == ("ana", "right")


def test_slow_saves_do_not_collide_and_deleting_a_lesson_starts_it_afresh(url, page):
    open_lesson(page, url, LESSONS[0])
    printed = [what_it_says(cell)["printed"] for cell in visitor.cells(page)]
    assert printed == [what_it_says(cell)["printed"] for cell in read(LESSONS[0])]
    visitor.set_source(page, 0, "mine")
    outcome = page.evaluate(f"""async () => {{
        const {{ contents }} = jupyterapp.serviceManager, {{ context }} = {NOTEBOOK};
        const save = contents.save, pause = time => new Promise(done => setTimeout(done, time));
        contents.save = (...details) => save(...details).finally(() => pause(2000));
        await pause(600);
        const saves = Promise.all([context.save(), pause(1000).then(() => context.save())]);
        let isDone = false;
        saves.then(() => isDone = true);
        while (!isDone && !document.querySelector('.jp-Dialog')) await pause(100);
        if (!isDone) return document.querySelector('.jp-Dialog').textContent;
        const first = async () =>
            (await contents.get(context.path, {{content: true}})).content.cells[0];
        const mine = await first();
        await contents.delete(context.path);
        return [mine, await first()].map(cell => [cell.source].flat().join(''));
    }}""")
    assert outcome == ["mine", read(LESSONS[0])[0].source]


def test_links_lead_on_to_lessons_and_to_the_manual(url, page):
    (absent,) = set(LESSONS) - set(OFFERED)
    open_lesson(page, url, LESSONS[LESSONS.index(absent) - 1])
    visitor.go_to(page, len(visitor.cells(page)) - 1)
    with page.context.expect_page() as tab:
        page.locator(f".jp-mod-active a[href$='{absent.name}']").click()
    expect(tab.value.locator(".jp-Notebook")).to_contain_text("not offered in the browser")
    for words, place in [("install the course", "docs/install"), ("read it", "notebooks/13_")]:
        with page.context.expect_page() as manual:
            tab.value.locator("a[href*='/files/']", has_text=words).first.click()
        expect(manual.value).to_have_url(re.compile(f"^{re.escape(url + place)}.*html$"))


def test_by_default_python_comes_from_the_official_address(site, driver, tmp_path, monkeypatch):
    monkeypatch.delenv("LOGREG_PYODIDE", raising=False)
    jupyterlite.build(ROOT, LESSONS[:1], {}, tmp_path / "course/lite")
    (lock,) = tmp_path.glob("course/lite/python-*/pyodide-lock.json")
    packages = json.loads(lock.read_bytes())["packages"]
    official = json.loads((programs.NODE_MODULES / "pyodide/package.json").read_bytes())["version"]
    for name in pyodide.needed(packages, pyodide.AT_START):
        file = packages[name]["file_name"]
        assert file.startswith(f"{CDN}v{official}/") or (lock.parent / file).is_file()
    cut_off = driver.chromium.launch(executable_path=CHROMIUM, args=[visitor.NO_NETWORK])
    with visitor.serving(tmp_path / "course") as url, cut_off:
        open_lesson(page := cut_off.new_page(), url, LESSONS[0])
        expect(page.locator("#course-bar")).to_contain_text("not be loaded from cdn.jsdelivr.net")
