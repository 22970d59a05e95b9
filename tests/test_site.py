"""The site, slides and handouts: built once from the real lessons, then read as a reader would."""

import functools
import html
import http.server
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat import v4
from playwright.sync_api import expect, sync_playwright

from tools.site import build
from tools.site.lessons import lesson

ROOT = Path(__file__).resolve().parents[1]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
each_lesson = pytest.mark.parametrize("notebook", LESSONS, ids=lambda path: path.stem)
RAW = re.compile(r"\\[a-zA-Z]{2,}|\$[^$\n]*[_^][^$\n]*\$|:::|</?details|\*\*\w")
NOISE = re.compile(
    r"Not attempted yet|still has a gap|model not found|\w+Box\(children|Figure: |\ufffd"
)
SMALLEST_TEXT = 20  # pixels, on a slide of 1280 by 720


def read(notebook):
    return nbformat.read(notebook, as_version=4).cells


def markdown(notebook):
    return "\n\n".join(cell.source for cell in read(notebook) if cell.cell_type == "markdown")


def alt_texts(notebook):
    outputs = [output for cell in read(notebook) for output in cell.get("outputs", [])]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    return [p.metadata["image/png"]["alt"] for p in pictures if not p.metadata.get("words_only")]


def letters(text):
    return re.sub("[^a-z0-9]", "", text.lower())


def phrase(text):
    """The longest stretch of a text that no formula or link interrupts."""
    return max(map(letters, re.split(r"\$+[^$]*\$+|\]\(.*?\)|\n", html.unescape(text))), key=len)


def folds(notebook, kind):
    """What each fold of this kind shows, and what it hides."""
    pattern = f'<details class="{kind}"><summary>(.*?)</summary>(.*?)</details>'
    return re.findall(pattern, markdown(notebook), re.DOTALL)


def secrets(notebook):
    """A phrase from each answer, unless the lesson also says it in the open."""
    public = letters(re.sub("</summary>.*?</details>", "", markdown(notebook), flags=re.DOTALL))
    hidden = [phrase(body) for kind in ("answer", "option") for _, body in folds(notebook, kind)]
    return [words for words in hidden if len(words) > 15 and words not in public]


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if problem := build.missing_tool():
        pytest.skip(problem)
    # In a subfolder, as on GitHub Pages, where a link to the server's root would break.
    output = tmp_path_factory.mktemp("server") / "course"
    build.build(ROOT, output)
    return output


@pytest.fixture(scope="module")
def url(site):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("LOGREG_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as b:
        yield b


@pytest.fixture
def page(browser, url):
    """A tab with no network. A request that leaves the site or fails, fails the test."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.route(lambda address: not address.startswith(url), refuse)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        yield tab
    assert faults == []


def prose_on(page, selector):
    """The words in these elements, without their code and formulas."""
    return page.locator(selector).evaluate_all("""elements => elements.map(element => {
        const copy = element.cloneNode(true);
        copy.querySelectorAll('code, pre, .katex, style').forEach(part => part.remove());
        return copy.textContent;
    }).join('\\n')""")


def test_every_link_and_anchor_leads_somewhere(site):
    pages = {path: parse(path) for path in site.rglob("*.html") if "site_libs" not in path.parts}
    broken = []
    for path, soup in pages.items():
        for tag in soup.select("[href], [src], [data-src]"):
            link = tag.get("href") or tag.get("src") or tag.get("data-src") or ""
            address = urlsplit(link)
            if address.scheme:
                continue
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            anchor = unquote(address.fragment)
            if not target.is_file() or (anchor and not pages[target].find(id=anchor)):
                broken.append(f"{path.relative_to(site)}: {link}")
    assert len(pages) > 2 * len(LESSONS)
    assert broken == []


def test_the_home_page_leads_to_every_lesson_and_guide(site):
    links = {os.path.normpath(a["href"]) for a in parse(site / "index.html").select("a[href]")}
    sources = [*LESSONS, *ROOT.glob("docs/*.md")]
    expected = {str(path.relative_to(ROOT).with_suffix(".html")) for path in sources}
    assert expected | {"data/index.html"} <= links


def test_every_page_reads_well_on_a_phone(site, url, page):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in sorted(site.rglob("*.html")):
        name = path.relative_to(site)
        if name.parts[0] in ("slides", "site_libs"):
            continue
        page.goto(url + name.as_posix())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.evaluate("document.fonts.ready")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert page.locator(".math:not(:has(.katex)), .katex-error").count() == 0, name
        assert RAW.findall(prose_on(page, "main")) == [], name
        assert page.locator("main img:not([alt]), main img[alt='']").count() == 0, name
        clipped = page.locator("main :is(.katex-display, pre, table)").evaluate_all("""boxes =>
            boxes.filter(box => box.scrollWidth > box.clientWidth + 1 || box.offsetWidth > 360)
                .filter(box => ![box, box.parentNode].some(
                    frame => getComputedStyle(frame).overflowX === 'auto'))
                .map(box => box.textContent)""")
        assert clipped == [], name


def test_search_finds_a_lesson_and_not_its_slides(url, page):
    page.goto(url + "docs/site.html")
    page.locator("#quarto-search button").click()
    page.locator(".aa-Input").fill("sigmoid")
    found = page.locator(".aa-Item a[href*='notebooks/']")
    expect(found.first).to_be_visible(timeout=30_000)
    assert page.locator(".aa-Item a[href*='slides/']").count() == 0
    found.first.click()
    page.wait_for_url("**/notebooks/**")
    expect(page.locator("main")).to_contain_text("sigmoid", ignore_case=True)


@each_lesson
def test_a_lesson_page_is_complete(site, notebook):
    main = parse(site / f"notebooks/{notebook.stem}.html").main
    assert [image.get("alt") for image in main.select("img")] == alt_texts(notebook)
    assert len(main.select(".math.display")) == markdown(notebook).count("$$") // 2
    assert len(main.select("details.option")) == len(folds(notebook, "option"))
    solutions = main.find_all("summary", string="Solution")
    assert len(solutions) == len(main.select(".exercise"))
    assert NOISE.findall(main.text) == []
    links = {a["href"] for a in main.select("a[href]")}
    assert {f"../slides/{notebook.stem}.html", f"../handouts/{notebook.stem}.pdf"} <= links


MEASURE_SLIDE = """async number => {
    Reveal.slide(number);
    const slide = Reveal.getCurrentSlide();
    await Promise.all([...slide.querySelectorAll('img')].map(image => image.decode()));
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    const frame = Reveal.getSlidesElement().getBoundingClientRect();
    const parts = [...slide.querySelectorAll('h1, h2, p, li, td, th, img, code, .katex-html > *')]
        .filter(part => !part.closest('.notes'));
    const texts = parts.filter(part => part.matches('p, li, td, pre code, .katex-html > *'));
    return {
        isBare: number > 0 && !slide.querySelector('.slide-body > *'),
        smallest: Math.min(99, ...texts.map(text => parseFloat(getComputedStyle(text).fontSize))),
        outside: parts.filter(part => {
            const range = document.createRange();
            range.selectNode(part);
            const box = (part.matches('code') ? range : part).getBoundingClientRect();
            return box.left < frame.left - 2 || box.right > frame.right + 2
                || box.top < frame.top - 2 || box.bottom > frame.bottom + 2
                || part.matches('pre code') && part.scrollWidth > part.parentNode.clientWidth;
        }).map(part => part.textContent),
    };
}"""


@each_lesson
def test_slides_fit_and_keep_the_answers_in_the_notes(url, page, notebook):
    page.goto(f"{url}slides/{notebook.stem}.html")
    page.wait_for_function("window.Reveal?.isReady()")
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        slide, where = page.evaluate(MEASURE_SLIDE, number), f"slide {number + 1}"
        assert slide["outside"] == [], where
        assert slide["smallest"] >= SMALLEST_TEXT, where
        assert not slide["isBare"], where

    images = page.locator(".slide-body img").evaluate_all("all => all.map(image => image.alt)")
    assert images == alt_texts(notebook)
    assert page.locator(".slides .katex-display").count() == markdown(notebook).count("$$") // 2
    assert page.locator(".math:not(:has(.katex)), .katex-error").count() == 0
    assert RAW.findall(prose_on(page, ".slides")) == []
    shown, notes, titles = (
        " ".join(page.locator(selector).all_text_contents())
        for selector in (".slide-body", ".notes", ".slides h2")
    )
    assert NOISE.findall(shown) == []
    for heading in re.findall("^##+ (.*)", markdown(notebook), re.MULTILINE):
        assert phrase(heading) in letters(titles)
    for option, _ in folds(notebook, "option"):
        assert phrase(option) in letters(shown)
    for secret in secrets(notebook):
        assert secret not in letters(shown)
        assert secret in letters(notes)


def test_the_speaker_sees_the_notes_with_each_formula_once(url, page):
    page.goto(f"{url}slides/{LESSONS[0].stem}.html")
    page.wait_for_function("window.Reveal?.isReady()")
    page.evaluate("""() => Reveal.slide(
        Reveal.getSlides().findIndex(slide => slide.querySelector('.notes .math')))""")
    with page.expect_popup() as window:
        page.keyboard.press("s")
    notes = window.value.locator(".speaker-controls-notes")
    expect(notes.locator("math").first).to_be_visible(timeout=30_000)
    expect(notes.locator(".katex-html").first).to_be_hidden()


@each_lesson
def test_slides_lose_no_prose(site, notebook):
    slides = parse(site / f"slides/{notebook.stem}.html")
    kept = letters(slides.select_one("#title-slide")["data-notes"] + slides.text)
    main = parse(site / f"notebooks/{notebook.stem}.html").main
    paragraphs = main.select("section > p")
    assert paragraphs
    assert [p.text for p in paragraphs if letters(p.text) not in kept] == []


@each_lesson
def test_a_handout_has_the_questions_and_no_answers(site, notebook):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext, from Poppler, is not on the PATH")
    pdf = site / f"handouts/{notebook.stem}.pdf"

    def poppler(*command):
        return subprocess.check_output(command, encoding="utf-8")

    text = poppler("pdftotext", "-layout", pdf, "-")
    assert NOISE.findall(text) == []
    assert re.findall(r"\\[a-zA-Z]{4,}[{_ ]|\$\$|:::|</?details|^\s*Solution$", text, re.M) == []
    printed = letters(text)
    assert [secret for secret in secrets(notebook) if secret in printed] == []
    for option, _ in folds(notebook, "option"):
        assert phrase(option) in letters(text[text.index("(a)") :])
    public = re.sub("</summary>.*?</details>", "", markdown(notebook), flags=re.DOTALL)
    assert set(re.findall("[σλ−²±₀-₉]", public)) <= set(text)
    images = poppler("pdfimages", "-list", pdf).splitlines()[2:]
    assert len(images) == len(alt_texts(notebook))

    # A line of code that was wrapped or clipped would not be found whole.
    rows = {"".join(row.split()) for row in text.splitlines()}
    for cell in read(notebook):
        for line in cell.source.splitlines() if cell.cell_type == "code" else []:
            assert line.startswith("helpers.check(") or "".join(line.split()) in rows
    boxes = poppler("pdftotext", "-bbox", pdf, "-")
    a4_width, margin = 595, 45
    assert min(map(float, re.findall('xMin="(.*?)"', boxes))) > margin
    assert max(map(float, re.findall('xMax="(.*?)"', boxes))) < a4_width - margin


def test_links_are_aimed_at_the_site_and_source_files_get_pages(tmp_path, capsys):
    root, stage = tmp_path / "repository", tmp_path / "stage"
    for name in ("README.md", "docs/a.md", "notebooks/01_a.ipynb", "code/__init__.py", "t.csv"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("# A")
    (tmp_path / "private.csv").touch()
    project = build.Project(root, stage)
    links = {
        "[a](../README.md)": "[a](../index.qmd)",
        "[a](../notebooks/01_a.ipynb#Why-not?)": "[a](../notebooks/01_a.qmd#why-not)",
        "[`a`](../code/__init__.py#L1)": "[`a`](../source/code/x__init__.py.qmd)",
        "[a](../code/)": "[a](../source/code.qmd)",
        "[a]: ../t.csv": "[a]: ../source/t.csv",
        "`f[0](x)`": "`f[0](x)`",
        "[a](../../private.csv)": "[a](../../private.csv)",
    }
    for link, aimed in links.items():
        assert project.linked(link, root / "docs/a.md", Path("docs/a.qmd")) == aimed
    published = {path.name for path in stage.rglob("*.*")}
    assert published == {"x__init__.py.qmd", "code.qmd", "t.csv"}
    assert capsys.readouterr().err == "a.md: broken link to ../../private.csv\n"


@pytest.mark.parametrize(
    ("output", "words"),
    [
        (v4.new_output("display_data", {"image/png": ""}), "no alt text"),
        (v4.new_output("error", ename="NameError", evalue="", traceback=[]), "NameError"),
    ],
)
def test_a_faulty_output_is_refused_with_its_place(tmp_path, output, words):
    notebook = tmp_path / "01_a.ipynb"
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell("f()", outputs=[output])]), notebook)
    with pytest.raises(ValueError, match=f"01_a.ipynb, cell 1: .*{words}"):
        lesson(notebook, "notebooks", tmp_path)


def test_a_missing_glyph_stops_the_build_and_keeps_the_last_site(tmp_path, capfd):
    if problem := build.missing_tool():
        pytest.skip(problem)
    for name in ("README.md", "site/index.html", "notebooks/01_a.ipynb"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("# Old")
    cell = v4.new_markdown_cell("# 1. A\n\n## B\n\nNo font has \U000d0000.")
    nbformat.write(v4.new_notebook(cells=[cell]), tmp_path / "notebooks/01_a.ipynb")
    with pytest.raises(subprocess.CalledProcessError):
        build.build(tmp_path, tmp_path / "site")
    assert "could not be displayed" in capfd.readouterr().err
    assert (tmp_path / "site/index.html").read_text() == "# Old"
