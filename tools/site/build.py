"""Build the site, slides and handouts into build/site: python -m tools.site.build"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote, unquote, urlsplit

from tools.site.lessons import Edition, fenced, lesson, not_a_list

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
KATEX = HERE / "node_modules/katex"
# Code is matched first, so that what only looks like a link inside it is left alone.
# So is an address in <angle brackets>, which is how a lesson names its saved pictures.
LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)"
    r"""|(?P<lead>\]\(|\b(?:src|href)="|^\[[^]^\n]+\]: )(?P<address>[^\s)"<]+)""",
    re.DOTALL | re.MULTILINE,
)
# A browser would download these rather than show them, so each gets a page.
LANGUAGES = {".py": "python", ".toml": "toml", ".yml": "yaml", ".lua": "lua", "": "default"}


def missing_tool() -> str | None:
    if not shutil.which("quarto"):
        return "Quarto is not on the PATH. docs/site.md says how to install it."
    if not KATEX.is_dir():
        return "KaTeX is missing. Run: npm install --prefix tools/site --no-package-lock"
    return None


class Project:
    """A Quarto project in the folder `stage`, made from the repository at `root`."""

    def __init__(self, root: Path, stage: Path) -> None:
        self.root, self.stage = root.resolve(), stage
        self.lessons = sorted(self.root.glob("notebooks/*.ipynb"))
        self.guides = [*sorted(self.root.glob("docs/*.md")), *self.root.glob("data/README.md")]
        self.pages = {
            path: path.relative_to(self.root).with_name(
                "index.qmd" if path.stem == "README" else f"{path.stem}.qmd"
            )
            for path in [self.root / "README.md", *self.lessons, *self.guides]
        }

    def write(self, page: Path, text: str, **settings: Any) -> None:
        """Save a page. Its first heading becomes its title."""
        heading = re.search(r"^# (.+)", text, re.MULTILINE)
        if not heading:
            raise ValueError(f"{page.with_suffix('')} has no title. Start it with a # heading.")
        front = json.dumps({"title": not_a_list(heading[1]), **settings})
        (self.stage / page).parent.mkdir(parents=True, exist_ok=True)
        body = text.replace(heading[0], "", 1)
        (self.stage / page).write_text(f"---\n{front}\n---\n\n{body}\n", encoding="utf-8")

    def publish(self, target: Path) -> Path:
        """Where a linked file or folder is on the site. It is added if it is not yet there."""
        if known := self.pages.get(target) or self.pages.get(target / "README.md"):
            return known
        name = target.relative_to(self.root)
        # Quarto passes over READMEs, and names that start with a dot or an underscore.
        place = Path("source", *(re.sub(r"^(?=[._]|README)", "x", part) for part in name.parts))
        page = self.pages[target] = place.with_name(f"{place.name}.qmd")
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
        self.write(page, f"# `{name.as_posix()}`\n\n{text}", search=False)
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
            path = Path(os.path.relpath(self.publish(target), page.parent)).as_posix()
            # Jupyter's anchors keep capitals and punctuation; GitHub's and the site's do not.
            anchor = re.sub(r"[^\w-]", "", unquote(address.fragment).lower())
            keep = anchor and target.suffix in (".md", ".ipynb")
            return match["lead"] + quote(path) + (f"#{anchor}" if keep else "")

        return LINK.sub(aim, text)

    def add_lesson(self, notebook: Path) -> None:
        for edition in get_args(Edition):
            page = Path(edition, f"{notebook.stem}.qmd")
            text = lesson(notebook, edition, self.stage / "figures")
            if edition == "notebooks":
                text = (
                    f"[Slides](../slides/{notebook.stem}.html) · "
                    f"[Handout (PDF)](../handouts/{notebook.stem}.pdf)\n\n"
                ) + self.linked(text, notebook, page)
            elif edition == "slides":
                text = self.linked(text, notebook, page)
            self.write(page, text)

    def prepare(self) -> None:
        shutil.copytree(HERE / "quarto", self.stage)
        shutil.copytree(
            KATEX / "dist/fonts",
            self.stage / "katex/fonts",
            ignore=shutil.ignore_patterns("*.ttf", "*.woff"),
        )
        for name in ("dist/katex.min.js", "dist/katex.min.css", "LICENSE"):
            shutil.copy(KATEX / name, self.stage / "katex")
        (self.stage / "figures").mkdir()
        for notebook in self.lessons:
            self.add_lesson(notebook)
        for source in [self.root / "README.md", *self.guides]:
            page = self.pages[source]
            self.write(page, self.linked(source.read_text("utf-8"), source, page))
        contents: list[Any] = [{"text": "Home", "href": "index.qmd"}]
        for name, sources in {"Lessons": self.lessons, "Guides": self.guides}.items():
            pages = [self.pages[source].as_posix() for source in sources]
            contents.append({"section": name, "contents": pages})
        sidebar = {"website": {"sidebar": {"style": "docked", "contents": contents}}}
        (self.stage / "_sidebar.yml").write_text(json.dumps(sidebar), encoding="utf-8")


def build(root: Path, output: Path) -> None:
    """Replace the folder `output`, and only once the new site is complete."""
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch, "project")
        Project(root, stage).prepare()
        subprocess.run([shutil.which("quarto") or "quarto", "render"], cwd=stage, check=True)
        if output.exists():
            shutil.rmtree(output)
        shutil.copytree(stage / "_site", output)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if problem := missing_tool():
        sys.exit(problem)
    try:
        build(ROOT, ROOT / "build/site")
    except (ValueError, subprocess.CalledProcessError) as fault:
        sys.exit(str(fault))
    print("Built. To read it, run: python -m http.server --bind 127.0.0.1 --directory build/site")


if __name__ == "__main__":
    main()
