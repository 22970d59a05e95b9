"""start.py with real environments. A stand-in for pip keeps it quick and off the network."""

import ast
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

START = Path(__file__).parent.parent / "start.py"
# `python -m` looks in the working folder first, so these stand in for the real modules.
PIP = """
import os, pathlib, sys, sysconfig, time
if "--version" in sys.argv:
    print("pip from", __file__)
if "install" in sys.argv:
    link = pathlib.Path(sysconfig.get_path("purelib"), "_logreg_course.pth")
    link.write_text(os.getcwd(), encoding="utf-8")
    print("installing", *sys.argv[3:], flush=True)
    if os.environ.get("PRETEND") == "slow":
        time.sleep(60)
    sys.exit(3 if os.environ.get("PRETEND") == "offline" else 0)
"""
PROGRAM = """
import json, os, sys
print(json.dumps({"module": __spec__.name, "words": sys.argv[1:], "prefix": sys.prefix,
                  "cwd": os.getcwd(), "path": os.get_exec_path()[0]}))
sys.exit(int(os.environ.get("EXIT", 0)))
"""
VENV = """
import os, runpy, sys
if os.environ.get("PRETEND") == "no venv":
    sys.exit(4)
sys.path.pop(0)
sys.argv.append("--without-pip")
runpy.run_module("venv", run_name="__main__")
"""


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "my course é 课程"
    files = {
        "pip.py": PIP,
        "venv.py": VENV,
        "pytest.py": PROGRAM,
        "coursekit/command/main.py": PROGRAM,
        "tools/site/build.py": PROGRAM,
        "tools/__init__.py": "",
        "tools/site/requirements.txt": "",
    }
    empty = "requirements.txt requirements-dev.txt pyproject.toml jupyter/a.json"
    for name, text in (
        files | dict.fromkeys([*empty.split(), "coursekit/__init__.py"], "")
    ).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copy(START, folder)
    return folder


def launch(course, *words, **variables):
    return subprocess.Popen(
        [sys.executable, course / "start.py", *words],
        cwd=course.parent,
        env=os.environ | variables | {"PYTHONIOENCODING": "cp1252"},  # A pipe, on Windows.
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252",
        start_new_session=True,
    )


def start(course, *words, code=0, **variables):
    process = launch(course, *words, **variables)
    said = process.communicate(timeout=120)[0]
    assert process.returncode == code, said
    assert "Traceback" not in said
    return said


def test_first_start_installs_then_opens_in_its_own_environment(course):
    said = start(course, "--port", "9999")
    assert "installing --requirement=requirements.txt\n" in said
    ran = json.loads(said.splitlines()[-1])
    assert ran["module"] == "coursekit.command.main"
    assert ran["words"] == ["open", "notebooks", "--port", "9999"]
    assert Path(ran["cwd"]).samefile(course)
    assert Path(ran["prefix"]).samefile(course / ".venv")
    assert Path(ran["path"]).parent.samefile(course / ".venv")
    assert "installing" not in start(course)


def test_a_lesson_finds_the_course_whatever_the_systems_encoding(course):
    start(course)
    python = course / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    # In this locale, Python 3.11 reads the link as ASCII. On Windows it uses the code page.
    variables = os.environ | {"LC_ALL": "C", "PYTHONPATH": ""}
    command = [python, "-c", "import coursekit"]
    subprocess.run(command, cwd=course.parent, env=variables, check=True)


def test_only_test_installs_the_developers_tools_and_only_once(course):
    assert "requirements-dev" not in start(course)
    said = start(course, "test", "-k", "a b", code=5, EXIT="5")
    assert "--requirement=requirements-dev.txt" in said
    ran = json.loads(said.splitlines()[-1])
    assert (ran["module"], ran["words"]) == ("pytest", ["-k", "a b"])
    assert "installing" not in start(course) + start(course, "test")


def test_only_site_installs_the_sites_tools_and_only_once(course):
    assert "tools/site" not in start(course) + start(course, "report", "hand-ins")
    assert "--requirement=tools/site/requirements.txt" in start(course, "site")
    assert "installing" not in start(course, "site") + start(course)


@pytest.mark.parametrize(
    ("typed", "module", "words"),
    [
        ("report in --csv out.csv", "coursekit.command.main", "report in --csv out.csv"),
        ("site --deck 5 out", "tools.site.build", "--deck 5 out"),
    ],
)
def test_paths_start_in_the_users_folder_and_no_file_there_is_run(course, typed, module, words):
    (course.parent / "json.py").write_text("raise SystemExit('A student wrote this.')")
    ran = json.loads(start(course, *typed.split()).splitlines()[-1])
    assert (ran["module"], ran["words"]) == (module, words.split())
    assert Path(ran["cwd"]).samefile(course.parent)


def test_progress_reads_the_courses_own_lessons(course):
    command, folder = json.loads(start(course, "progress").splitlines()[-1])["words"]
    assert (command, Path(folder)) == ("progress", course.resolve() / "notebooks")


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml", "jupyter/a.json"])
def test_a_changed_list_is_installed_into_the_same_environment(course, name):
    start(course)
    (course / name).write_text("# changed")
    said = start(course)
    assert "installing" in said and "Making" not in said


def test_a_moved_folder_gets_a_new_environment(course):
    start(course)
    said = start(course.rename(course.with_name("elsewhere")))
    assert "Making" in said and "installing" in said


def test_an_environment_of_your_own_is_kept(course):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", course / ".venv"], check=True)
    (course / ".venv/mine").touch()
    assert "installing" in start(course)
    assert (course / ".venv/mine").exists()


@pytest.mark.parametrize("lost", ["pyvenv.cfg", "Scripts" if os.name == "nt" else "bin"])
def test_a_half_made_environment_is_made_again(course, lost):
    start(course)
    (course / ".venv" / lost).rename(course / "lost")
    said = start(course)
    assert "Making" in said and "installing" in said


@pytest.mark.parametrize(
    ("trouble", "code", "advice"), [("offline", 3, "connection"), ("no venv", 4, "python3-venv")]
)
def test_a_failed_step_gives_advice_and_is_tried_again(course, trouble, code, advice):
    assert advice in start(course, code=code, PRETEND=trouble)
    assert "installing" in start(course)


def test_a_failed_test_install_leaves_the_course_usable_offline(course):
    start(course)
    start(course, "test", code=3, PRETEND="offline")
    assert "coursekit.command.main" in start(course, PRETEND="offline")


if os.name != "nt":  # Windows has no way to send Ctrl-C to one process group.

    @pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
    def test_nothing_is_kept_from_an_interrupted_install(course, how, code):
        # A shell makes its background jobs deaf to Ctrl-C, and their children inherit that.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        process = launch(course, PRETEND="slow")
        signal.signal(signal.SIGINT, before)
        next(line for line in process.stdout if line.startswith("installing"))
        (course / ".venv/half a package").touch()
        os.killpg(process.pid, how)
        said = process.communicate(timeout=60)[0]
        assert process.returncode == code
        assert ("Run start.py again" in said) == (how == signal.SIGINT)
        assert "installing" in start(course)
        assert not (course / ".venv/half a package").exists()


def test_a_missing_file_is_named(course):
    (course / "requirements.txt").unlink()
    assert "requirements.txt" in start(course, code=1)


def test_an_old_python_is_told_so(course):
    source = START.read_text(encoding="utf-8")
    ast.parse(source, feature_version=(3, 6))
    pretend = "import runpy, sys; sys.version_info = (3, 10); runpy.run_path('start.py')"
    done = subprocess.run([sys.executable, "-c", pretend], cwd=course, capture_output=True)
    assert done.returncode == 1
    assert b"needs Python 3.11 or newer" in done.stderr
