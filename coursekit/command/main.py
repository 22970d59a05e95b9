"""The `logreg-course` command."""

import argparse
import io
import os
import shutil
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from coursekit.command import report
from coursekit.command.progress import progress, where_stopped
from coursekit.command.spreadsheet import printable

# A wheel carries notebooks/ inside the package; a checkout keeps it next door.
_PACKAGE = Path(__file__).parents[1]
_HOME = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
LESSONS = sorted(_HOME.glob("notebooks/[0-9][0-9]_*.ipynb"))
DEFAULT_FOLDER = "logreg-lessons"


def copy_lessons(folder: Path) -> None:
    """Add the lessons that the folder lacks."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    missing = [lesson for lesson in LESSONS if not os.path.lexists(folder / lesson.name)]
    for lesson in missing:
        # A lesson gets its name only once it is whole.
        with tempfile.TemporaryDirectory(prefix=".copying-", dir=folder) as scratch:
            shutil.copyfile(lesson, Path(scratch, lesson.name)).rename(folder / lesson.name)
    print(f"Your lessons are in {folder.resolve()} ({len(missing)} added).", flush=True)


def split_off_folder(words: list[str]) -> tuple[Path, list[str]]:
    """Tell the folder from Jupyter's options and their values, in any order."""
    from jupyterlab.labapp import LabApp

    switches = {*LabApp.flags, "help-all"}
    folders: list[str] = []
    options: list[str] = []
    value_is_due = False
    for word in words:
        is_option = word.startswith("-")
        (options if is_option or value_is_due else folders).append(word)
        value_is_due = is_option and "=" not in word and word.lstrip("-") not in switches
    if len(folders) > 1:
        raise ValueError(f"Name one folder, not {folders}. Put quotes around a name with spaces.")
    return Path(folders[0] if folders else DEFAULT_FOLDER).expanduser(), options


def open_lessons(words: list[str]) -> None:
    # Otherwise a "python3" kernel that the learner once registered could stand in for ours.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    from jupyterlab.labapp import LabApp
    from tornado.web import RedirectHandler

    folder, options = split_off_folder(words)
    copy_lessons(folder)
    place = f"--ServerApp.root_dir={folder.resolve()}"
    server = LabApp.initialize_server(["--allow-root", place, "--LabApp.default_url=/go", *options])
    # By way of a redirect, since Jupyter would print its token after the cell's "#", unread.
    lesson = where_stopped([folder / each.name for each in LESSONS])
    target = {"url": f"{server.base_url}lab/tree/{lesson}", "permanent": False}
    server.web_app.add_handlers(".*", [(f"{server.base_url}go", RedirectHandler, target)])
    server.start()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("logreg-course", description="Learn logistic regression.")
    parser.add_argument("--version", action="version", version=version("logreg-course"))
    commands = parser.add_subparsers(dest="command", required=True)
    copying = f"copy the missing lessons into FOLDER (default: {DEFAULT_FOLDER})"
    opening = f"{copying} and open JupyterLab where you stopped"
    usage = "%(prog)s [FOLDER] [options for Jupyter, such as --port 9999]"
    commands.add_parser("open", help=opening, description=opening, usage=usage, allow_abbrev=False)
    copy = commands.add_parser("copy", help=copying, description=copying)
    copy.add_argument("folder", metavar="FOLDER", type=Path, nargs="?", default=DEFAULT_FOLDER)
    listing = f"list the exercises passed in FOLDER (default: {DEFAULT_FOLDER}, or else this one)"
    passed = commands.add_parser("progress", help=listing, description=listing)
    usual = DEFAULT_FOLDER if os.path.isdir(DEFAULT_FOLDER) else "."
    passed.add_argument("folder", metavar="FOLDER", type=Path, nargs="?", default=usual)
    summing = "sum up the check results saved in the notebooks that a class handed in"
    summary = commands.add_parser("report", help=summing, description=summing)
    summary.add_argument("folder", metavar="FOLDER", type=Path, help="a folder or a zip")
    summary.add_argument("--csv", metavar="FILE", type=Path, help="also write a row per student")
    twice = "count these names as one student, under the first; may be repeated"
    summary.add_argument("--same", nargs="+", action="append", metavar="NAME", help=twice)
    who = summary.add_mutually_exclusive_group()
    who.add_argument("--roster", metavar="FILE", type=Path, help="a class list, a student a line")
    ways = "what one student is: a path less the lesson's name, a folder, a file, or a Canvas id"
    who.add_argument("--by", choices=["name", "folder", "file", "canvas"], help=ways)
    return parser


def main(words: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every console can show every name.
    parser = _parser()
    given, rest = parser.parse_known_args(words)
    if rest and given.command != "open":
        parser.error(f"unrecognized arguments: {printable(' '.join(rest))}")
    try:
        if given.command == "open":
            open_lessons(rest)
        elif given.command == "copy":
            copy_lessons(given.folder.expanduser())
        elif given.command == "progress":
            progress(given.folder)
        else:
            report.run(given, LESSONS)
    except (OSError, ValueError) as error:
        print(f"logreg-course: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
