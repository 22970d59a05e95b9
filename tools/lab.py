"""Real Jupyter on loopback, driven by Chromium: for the browser tests and the benchmark."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = os.environ.get("LOGREG_CHROMIUM") or shutil.which("chromium")
NOTEBOOK = "jupyterapp.shell.currentWidget"
SETTINGS = {
    # Off-screen cells must be in the page, where a test can find them.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
}


@dataclass
class Lab:
    browser: Browser
    folder: Path
    url: str
    token: str

    @contextlib.contextmanager
    def open(self, name: str, app: str = "lab/tree", **options: Any) -> Iterator[Page]:
        """A page with the notebook open and its kernel ready. "notebooks" opens Notebook 7."""
        options.setdefault("viewport", {"width": 1366, "height": 900})
        with self.browser.new_context(**options) as context:
            page = context.new_page()
            page.set_default_timeout(120_000)
            page.goto(f"{self.url}{app}/{name}?reset&token={self.token}")
            kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
            page.wait_for_function(f"{kernel}?.status === 'idle'")
            yield page
            page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")


def command(page: Page, name: str) -> None:
    """Run one of Jupyter's own commands, and wait for it to finish."""
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def wait_for_server(server: subprocess.Popen[bytes], runtime: Path, log: Path) -> dict[str, Any]:
    """What Jupyter says about itself, once it listens. It writes that down a little earlier."""
    deadline = time.monotonic() + 180
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(StopIteration, json.JSONDecodeError, ConnectionRefusedError):
            info: dict[str, Any] = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
            socket.create_connection((info["hostname"], info["port"])).close()
            return info
        time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start:\n{log.read_text()}")


@contextlib.contextmanager
def running_lab(folder: Path) -> Iterator[Lab]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        home = Path(scratch)
        for name, values in SETTINGS.items():
            path = home / f"settings/@jupyterlab/{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values), encoding="utf-8")
        places = {
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        server = subprocess.Popen(
            [
                *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
                *("--ip=127.0.0.1", "--port=0"),
                "--LabApp.expose_app_in_browser=True",
                "--JupyterNotebookApp.expose_app_in_browser=True",
                "--LabApp.extension_manager=readonly",
            ],
            cwd=folder,
            env=os.environ | places,
            stderr=(log := (home / "log").open("wb")),
        )
        try:
            info = wait_for_server(server, home / "runtime", home / "log")
            with playwright.chromium.launch(executable_path=CHROMIUM) as browser:
                yield Lab(browser, folder, info["url"], info["token"])
        finally:
            server.terminate()
            server.wait()
            log.close()
