"""The repository as a Quarto project: which files become pages, and where their links lead."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from tools.site.jupyterlite import address_in_lite
from tools.site.lessons import lesson, opening
from tools.site.markdown import fenced, not_a_list
from tools.site.pictures import Pictures
from tools.site.programs import NODE_MODULES

HERE = Path(__file__).resolve().parent
KATEX = NODE_MODULES / "katex"
# Code is matched first, so that what only looks like a link inside it is left alone.
# So is an address in <angle brackets>, which is how a page names its saved pictures.
LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)"
    r"""|(?P<lead>\]\(|\b(?:src|href)="|^\[[^]^\n]+\]: )(?P<address>[^\s)"<]+)""",
    re.DOTALL | re.MULTILINE,
)
# A browser would download these rather than show them, so each gets a page.
LANGUAGES = {
    **{".py": "python", ".pyi": "python", ".toml": "toml", ".yml": "yaml", ".lua": "lua"},
    **{".qmd": "default", "": "default"},
}
# A link publishes a file only from these folders, or from the top of the repository or of
# classroom/. Worksheets, assignments and their tests hold answers.
PUBLIC = "helpers coursekit data docs benchmarks tools jupyter .github .ci classroom/slides".split()  # noqa: SIM905


class Project:
    """A Quarto project in the folder `stage`, made from the repository at `root`."""

    def __init__(self, root: Path, stage: Path) -> None:
        self.root, self.stage = root.resolve(), stage
        self.lessons = sorted(self.root.glob("notebooks/*.ipynb"))
        self.guides = [*sorted(self.root.glob("docs/*.md")), *self.root.glob("data/README.md")]
        self.decks = sorted(self.root.glob("classroom/slides/[!_]*.qmd"))
        # Where each file of the repository is on the site.
        self.pages = {
            path: path.relative_to(self.root).with_name(
                "index.html" if path.stem == "README" else f"{path.stem}.html"
            )
            for path in [self.root / "README.md", *self.lessons, *self.guides]
        } | {deck: Path("slides", f"{deck.stem}.html") for deck in self.decks}
        shutil.copytree(HERE / "quarto", stage)
        self.pictures = Pictures(self.lessons, stage)

    def _save(self, page: Path, text: str) -> None:
        (self.stage / page).parent.mkdir(parents=True, exist_ok=True)
        (self.stage / page).with_suffix(".qmd").write_text(text, encoding="utf-8")

    def write(self, page: Path, text: str, **settings: Any) -> None:
        """Save a page. Its first heading becomes its title."""
        heading = re.search(r"^# (.+)", text, re.MULTILINE)
        if not heading:
            raise ValueError(f"{page.with_suffix('')} has no title. Start it with a # heading.")
        front = json.dumps({"title": not_a_list(heading[1]), **settings})
        # Three braces are how Quarto is told to show a shortcode rather than obey it.
        body = re.sub(r"\{\{<.*?>\}\}", r"{\g<0>}", text.replace(heading[0], "", 1))
        self._save(page, f"---\n{front}\n---\n\n{body}\n")

    def is_public(self, target: Path) -> bool:
        at_the_top = target.parent in (self.root, self.root / "classroom") and target.is_file()
        inside = any(target.is_relative_to(self.root / folder) for folder in PUBLIC)
        return at_the_top or inside or target == self.root / "notebooks"

    def publish(self, target: Path) -> Path | None:
        """Where a linked file or folder is on the site. It is added if it is not yet there."""
        if known := self.pages.get(target) or self.pages.get(target / "README.md"):
            return known
        if not self.is_public(target):
            return None
        name = target.relative_to(self.root)
        # Quarto passes over READMEs, and names that start with a dot or an underscore.
        place = Path("source", *(re.sub(r"^(?=[._]|README)", "x", part) for part in name.parts))
        page = self.pages[target] = place.with_name(f"{place.name}.html")
        if target.is_dir():
            text = "\n".join(
                f"- [`{path.name}`](/{self.pages[path].as_posix()})"
                if path in self.pages
                else f"- `{path.name}`"
                for path in sorted(target.glob("[!._]*"))
            )
        elif target.suffix == ".md":
            self.write(page, self.linked(target.read_text("utf-8"), target, page))
            return page
        elif target.suffix in LANGUAGES:
            text = fenced(target.read_text("utf-8"), LANGUAGES[target.suffix])
        else:
            (self.stage / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(target, self.stage / place)
            self.pages[target] = place
            return place
        self.write(page, f"# `{name.as_posix()}`\n\n{text}")
        return page

    def linked(self, text: str, source: Path, page: Path) -> str:
        """`text` with its links, which were written for the repository, aimed at the site."""

        def aim(match: re.Match[str]) -> str:
            address = urlsplit(match["address"] or "")
            if address.scheme or address.netloc or not address.path:
                return match[0]
            target = (source.parent / unquote(address.path)).resolve()
            if not (target.exists() and target.is_relative_to(self.root)):
                print(f"{source.name}: broken link to {address.path}", file=sys.stderr)
                return match[0]
            if not (place := self.publish(target)):
                return match["lead"] + "#unpublished"
            path = Path(os.path.relpath(place, page.parent)).as_posix()
            # Jupyter's anchors keep capitals and punctuation; GitHub's and the site's do not.
            anchor = re.sub(r"[^\w-]", "", unquote(address.fragment).lower())
            keep = anchor and target.suffix in (".md", ".ipynb")
            return match["lead"] + quote(path) + (f"#{anchor}" if keep else "")

        return LINK.sub(aim, text)

    def add_lesson(self, notebook: Path, extras: dict[str, str]) -> None:
        page = self.pages[notebook]
        text = self.linked(lesson(notebook, self.pictures, page), notebook, page)
        self.write(page, f"{opening(notebook, extras)}\n\n{text}")

    def add_deck(self, deck: Path) -> None:
        page = self.pages[deck]
        own = next((notebook for notebook in self.lessons if notebook.stem == deck.stem), None)
        text = self.linked(deck.read_text("utf-8"), deck, page)
        self._save(page, self.pictures.placed(text, page, own))

    def add_guide(self, source: Path) -> None:
        page = self.pages[source]
        self.write(page, self.linked(source.read_text("utf-8"), source, page))

    def add_home(self) -> None:
        """home.md, then the README without its title and its still picture."""
        readme, first = self.root / "README.md", self.lessons[0]
        page = self.pages[readme]
        rest = re.sub(r"\A# .*|^!\[.*", "", readme.read_text("utf-8"), flags=re.MULTILINE)
        top = (HERE / "home.md").read_text("utf-8")
        top = top.replace("RUN_LESSON_1", address_in_lite(first))
        text = self.pictures.placed(top, page) + self.linked(rest, readme, page)
        self.write(page, text, toc=False)

    def add_classroom(self, sheets: list[Path]) -> None:
        """A page that lists every deck and worksheet, and the practice exams."""
        unlisted = {sheet.stem for sheet in sheets}
        rows = ["| Lesson | Slides | Worksheet |", "|---|---|---|"]
        for notebook in self.lessons:
            name = notebook.stem
            title = self.pictures.cells[notebook][0].source.splitlines()[0].lstrip("# ")
            has_deck = any(deck.stem == name for deck in self.decks)
            slides = f"[Slides](slides/{name}.html)" * has_deck
            sheet = f"[PDF](worksheets/{name}.pdf)" * (name in unlisted)
            rows.append(f"| [{title}](notebooks/{name}.html) | {slides} | {sheet} |")
            unlisted.discard(name)
        exams = [
            f"- [{name.replace('_', ' ').capitalize()}](worksheets/{name}.pdf) (PDF)"
            for name in sorted(unlisted)
        ]
        keys = "The keys are not on this site. Whoever [builds it](docs/site.html) gets them too."
        hint = "In a deck, press S for the speaker notes, F for the full screen, Tab for a slider."
        parts = ["# Slides and worksheets", hint, "\n".join(rows), "\n".join(exams), keys]
        self.write(Path("classroom.html"), "\n\n".join(parts), toc=False)

    def places(self) -> dict[str, str]:
        """The address on the site of each published file, by its path in the repository."""
        return {
            source.relative_to(self.root).as_posix(): page.as_posix()
            for source, page in self.pages.items()
        }

    def add_frame(self) -> None:
        """What every page needs: the sidebar, and KaTeX for the formulas."""
        older_fonts = shutil.ignore_patterns("*.ttf", "*.woff")
        shutil.copytree(KATEX / "dist/fonts", self.stage / "katex/fonts", ignore=older_fonts)
        for name in ("dist/katex.min.js", "dist/katex.min.css", "LICENSE"):
            shutil.copy(KATEX / name, self.stage / "katex")

        def staged(sources: list[Path]) -> list[str]:
            names = [self.pages[source].with_suffix(".qmd") for source in sources]
            return [name.as_posix() for name in names if (self.stage / name).exists()]

        contents: list[Any] = [{"text": "Home", "href": "index.qmd"}]
        contents += ["classroom.qmd"] * (self.stage / "classroom.qmd").exists()
        for name, sources in {"Lessons": self.lessons, "Guides": self.guides}.items():
            contents += [{"section": name, "contents": staged(sources)}] * bool(staged(sources))
        sidebar = {"website": {"sidebar": {"style": "docked", "contents": contents}}}
        (self.stage / "_sidebar.yml").write_text(json.dumps(sidebar), encoding="utf-8")
