"""The course installed from a wheel and from a git URL, each into an empty environment.

These need a package index.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
import venv
import zipfile
from pathlib import Path

import pytest

from tools.lab import wait_for_server

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parent.parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
JUNK = [
    "notebooks/.ipynb_checkpoints/01_tumor_example-checkpoint.ipynb",
    "notebooks/predictions.csv",
    "helpers/__pycache__/model.cpython-311.pyc",
]
RUN_LESSON = """
import sys, nbclient, nbformat
lesson = nbformat.read(sys.argv[1], as_version=4)
lesson.cells.append(nbformat.v4.new_code_cell("print(helpers.__file__)"))
nbclient.execute(lesson, timeout=300)
print(lesson.cells[-1].outputs[0].text)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The course as it now stands, with the leftovers of a learner's session."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("helpers", "coursekit", "data", "notebooks", "jupyter"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "requirements.txt", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for path in ROOT.glob("LICEN[CS]E*"):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
    for name in JUNK:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not on PATH")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in ("init", "add .", "commit --no-gpg-sign --message=course"):
        run(*git, *step.split(), cwd=source)
    return f"git+{source.as_uri()}"


def test_the_wheel_holds_the_course_and_nothing_else(wheel):
    def found(pattern):
        return {path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern)}

    assert len(found("coursekit/checker/exercises/*.toml")) >= 12
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    code = found("helpers/**/*.*") | found("coursekit/**/*.*")
    data = found("data/*.csv") | {"data/README.md", "data/build.py"}
    shared = wheel.name.replace("-py3-none-any.whl", ".data/data")
    assert held == {
        *(name for name in code if "__pycache__" not in name),
        *(f"helpers/{name}" for name in data),
        *(f"coursekit/{name}" for name in found("notebooks/[0-9][0-9]_*.ipynb")),
        f"{shared}/etc/jupyter/jupyter_server_config.d/logreg-course.json",
        f"{shared}/share/jupyter/lab/settings/overrides.d/logreg-course.json",
    }


@contextlib.contextmanager
def opened(program, folder, variables):
    """Yield what the server says about itself."""
    runtime, log = Path(variables["JUPYTER_RUNTIME_DIR"]), folder.with_name("log")
    command = [program, "open", "--port", "0", "--no-browser", folder]
    with log.open("wb") as file:
        server = subprocess.Popen(command, cwd=folder.parent, env=variables, stderr=file)
    try:
        info = wait_for_server(server, runtime, log)
        yield info
        ask(info, "api/shutdown", b"")
        assert server.wait(60) == 0
        assert (
            "coursekit.command.jupyter_extension | extension was successfully loaded"
            in log.read_text()
        )
    finally:
        server.kill()
        server.wait()


def ask(info, path, data=None):
    headers = {"Authorization": f"token {info['token']}"}
    request = urllib.request.Request(info["url"] + path, data, headers)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=60) as answer:
        return answer.url, answer.read()


@pytest.mark.parametrize(("route", "lesson"), [("wheel", "13_*"), ("git_url", "05_*")])
def test_install_open_and_run_a_lesson(request, tmp_path, route, lesson):
    home, folder = tmp_path / "env", tmp_path / "my lessons"
    venv.create(home, symlinks=os.name != "nt")
    python = home / SCRIPTS / ("python.exe" if os.name == "nt" else "python")
    program = python.with_stem("logreg-course")
    target = request.getfixturevalue(route)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", target)

    # The environment is not activated, and the learner once registered another "python3".
    other = tmp_path / "data/kernels/python3/kernel.json"
    other.parent.mkdir(parents=True)
    other.write_text(json.dumps({"argv": ["other"], "display_name": "", "language": "python"}))
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "JUPYTER"))}
    for kind in ("DATA", "CONFIG", "RUNTIME"):
        variables[f"JUPYTER_{kind}_DIR"] = str(tmp_path / kind.lower())
    with opened(program, folder, variables) as info:
        assert info["hostname"] in ("localhost", "127.0.0.1")
        assert "/lab/tree/01_tumor_example.ipynb" in ask(info, "")[0]
        assert len(json.loads(ask(info, "api/contents")[1])["content"]) >= 13
        kernel = json.loads(ask(info, "api/kernelspecs")[1])["kernelspecs"]["python3"]
        assert "ipykernel_launcher" in kernel["spec"]["argv"]
        with pytest.raises(urllib.error.HTTPError, match="403"):
            ask(info | {"token": "wrong"}, "api/contents")

    other.unlink()
    used = run(python, "-c", RUN_LESSON, next(folder.glob(lesson)), cwd=folder, env=variables)
    assert Path(used.strip()).resolve().is_relative_to(home.resolve())
    shutil.rmtree(home, ignore_errors=True)  # Some 500 MB, which pytest would keep.
