"""Set up the course in .venv if need be, then open it.

python start.py [options for Jupyter]
python start.py progress                 list the exercises that you have passed
python start.py test [options for pytest]
python start.py site [options]           build the site; --help lists the options
python start.py report FOLDER [options]  sum up the notebooks that a class handed in
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

# Keep the syntax of this file old, so that an old Python gets as far as this message.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "The course needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + "."
        "\nInstall a newer one from https://www.python.org/downloads/ and run start.py with it."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
# Holds ROOT, and is empty while pip is at work. A moved or half-filled .venv cannot be trusted.
HOME_MARK = VENV / "course-folder"
PACKAGING = [ROOT / "pyproject.toml", *sorted(ROOT.glob("jupyter/*.json"))]


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def exists() -> bool:
    return os.path.exists(PYTHON) and (VENV / "pyvenv.cfg").exists()


def can_be_reused() -> bool:
    if not exists() or (HOME_MARK.exists() and not holds(HOME_MARK, bytes(ROOT))):
        return False
    pip = subprocess.run([PYTHON, "-c", "import pip"], cwd=ROOT, capture_output=True)
    return pip.returncode == 0


def run_step(command: list[str], advice: str) -> None:
    code = subprocess.call(command, cwd=ROOT)
    if code:
        print(f"\n{advice}", file=sys.stderr)
        sys.exit(code)


def make_environment() -> None:
    print("Making a Python environment in .venv, beside start.py.", flush=True)
    # Without this file, a half-cleared environment is never taken for a whole one.
    (VENV / "pyvenv.cfg").unlink(missing_ok=True)
    outside_any_venv = getattr(sys, "_base_executable", sys.executable)
    run_step(
        [outside_any_venv, "-m", "venv", "--clear", str(VENV)],
        "Could not make .venv; the reason is above. Debian and Ubuntu need python3-venv.",
    )


def link_to_course_in_ascii() -> None:
    """pip's link to this folder is in UTF-8, which Python 3.11 misreads on Windows."""
    for link in VENV.rglob("*logreg_course.pth"):
        if not link.read_bytes().isascii():
            link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")


def set_up(lists: list[str]) -> None:
    """Install these requirements files, unless they are installed just as they now read."""
    stamps = {}
    for name in lists:
        contents = [path.read_bytes() for path in [ROOT / name, *PACKAGING]]
        stamp_file = VENV / f"{name.replace('/', '-')}.stamp"
        stamps[stamp_file] = hashlib.sha256(b"".join([bytes(ROOT), *contents])).digest()
    if exists() and all(holds(path, stamp) for path, stamp in stamps.items()):
        return
    if not can_be_reused():
        make_environment()
    print(f"Installing {' and '.join(lists)}. The first time takes a few minutes.", flush=True)
    HOME_MARK.write_bytes(b"")
    run_step(
        [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
        + [f"--requirement={name}" for name in lists],
        "The install failed; the reason is above. Check your connection, then run start.py again.",
    )
    link_to_course_in_ascii()
    HOME_MARK.write_bytes(bytes(ROOT))
    for path, stamp in stamps.items():
        path.write_bytes(stamp)


def hand_over(arguments: list[str]) -> int:
    """Run the environment's Python as if activated. Ctrl-C and the exit code are now its own."""
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(PYTHON), *os.get_exec_path()])
    if os.name != "nt":
        os.execv(PYTHON, [PYTHON, *arguments])
    # On Windows, exec would give the prompt back at once.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.call([PYTHON, *arguments])


def hand_over_in_place(module: str, arguments: list[str]) -> int:
    """Stay in the user's folder, where their relative paths start."""
    os.environ["PYTHONPATH"] = str(ROOT)
    # Without -P, a student's file there called random.py would be imported, and so run.
    return hand_over(["-P", "-m", module, *arguments])


def main(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    # pip and the rest print this folder's name, which a pipe on Windows may have no letters for.
    os.environ.setdefault("PYTHONIOENCODING", ":backslashreplace")
    try:
        if arguments[:1] == ["test"]:
            set_up(["requirements.txt", "requirements-dev.txt"])
            os.chdir(ROOT)
            return hand_over(["-m", "pytest", *arguments[1:]])
        if arguments[:1] == ["site"]:
            set_up(["requirements.txt", "tools/site/requirements.txt"])
            return hand_over_in_place("tools.site.build", arguments[1:])
        set_up(["requirements.txt"])
        if arguments == ["progress"]:
            arguments = ["progress", str(ROOT / "notebooks")]
        if arguments[:1] in (["report"], ["progress"]):
            return hand_over_in_place("coursekit.command.main", arguments)
        os.chdir(ROOT)
        return hand_over(["-m", "coursekit.command.main", "open", "notebooks", *arguments])
    except KeyboardInterrupt:
        print("\nStopped. Run start.py again to finish setting up.", file=sys.stderr)
        return 130
    except OSError as error:
        print(f"start.py needs the whole course, in a writable folder: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
