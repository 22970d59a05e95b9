"""A class on classroom/jupyterhub_config.py: each logs in, runs lesson 5 and moves its sliders.

Run it as root on Linux, with the hub's own Python (docs/class-server.md). It makes throw-away
accounts and removes them afterwards. All traffic stays on 127.0.0.1.
"""

import argparse
import contextlib
import json
import os
import pwd
import random
import secrets
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil
import websocket
from requests import RequestException, Session  # type: ignore[import-untyped,unused-ignore]

CONFIG = Path(__file__).resolve().parent.parent / "classroom/jupyterhub_config.py"
LESSON = "lessons/05_gradient_descent.ipynb"
PATIENCE = 300  # seconds, for any one step
MOVES = 20

Message = dict[str, Any]


def expect(holds: object, claim: str) -> None:
    if not holds:
        raise RuntimeError(f"Expected that {claim}.")


def wait_until(ready: Callable[[], bool], claim: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not ready():
        expect(time.monotonic() < deadline, f"{claim} within {PATIENCE} seconds")
        time.sleep(0.5)


class Learner:
    """Sends what a browser would send, and draws nothing."""

    def __init__(self, hub: str, name: str, password: str) -> None:
        self.hub, self.name, self.password = hub, name, password
        self.web = Session()
        self.web.trust_env = False  # No proxy: this stays on loopback.

    def offer(self, password: str, page: str = "") -> int:
        page = page or f"{self.hub}/hub/login"
        self.web.get(page, timeout=PATIENCE)
        xsrf = self.web.cookies.get("_xsrf", path="/hub/")
        form = {"username": self.name, "password": password, "_xsrf": xsrf}
        reply = self.web.post(page, form, allow_redirects=False, timeout=PATIENCE)
        self.sent_to = self.hub + reply.headers.get("Location", "")
        return reply.status_code

    def api(self, method: str, path: str, **options: Any) -> Any:
        headers = {"X-XSRFToken": self.web.cookies.get("_xsrf", path=f"/user/{self.name}/") or ""}
        address = f"{self.hub}/user/{self.name}/api/{path}"
        return self.web.request(method, address, headers=headers, timeout=PATIENCE, **options)

    def log_in(self, page: str = "") -> float:
        started = time.perf_counter()
        expect(self.offer(self.password, page) == 302, f"{self.name} can log in")
        page = self.web.get(self.sent_to, timeout=PATIENCE).url

        def is_in_lesson_1() -> bool:
            landed = self.web.get(page, timeout=PATIENCE)
            return landed.ok and f"/user/{self.name}/lab/tree/lessons/01_" in landed.url

        wait_until(is_in_lesson_1, f"{self.name} lands in lesson 1")
        return time.perf_counter() - started

    def send(self, kind: str, content: Message) -> list[Message]:
        """Send the kernel one message, and collect what it publishes until it is idle again."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.name}
        envelope = {"header": header | {"version": "5.3"}, "parent_header": {}, "metadata": {}}
        self.socket.send(json.dumps(envelope | {"channel": "shell", "content": content}))
        replies: list[Message] = []
        while not replies or replies[-1]["content"].get("execution_state") != "idle":
            reply = json.loads(self.socket.recv())
            if reply["parent_header"].get("msg_id") == header["msg_id"]:
                replies.append(reply)
        return replies

    def execute(self, code: str) -> list[Message]:
        return self.send("execute_request", {"code": code, "silent": False})

    def open_kernel(self) -> None:
        session = {"path": LESSON, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self.api("POST", "sessions", json=session).json()["kernel"]["id"]
        own = f"/user/{self.name}/"
        self.socket = websocket.create_connection(
            f"{self.hub.replace('http', 'ws')}{own}api/kernels/{kernel}/channels",
            cookie="; ".join(f"{c.name}={c.value}" for c in self.web.cookies if c.path in own),
            timeout=PATIENCE,
            http_no_proxy=["127.0.0.1"],
        )

    def run_lesson(self) -> float:
        started = time.perf_counter()
        cells = self.api("GET", f"contents/{LESSON}").json()["content"]["cells"]
        self.open_kernel()
        self.sliders: dict[str, Message] = {}
        for cell in cells:
            states: dict[str, Message] = {}
            for reply in self.execute(cell["source"]) if cell["cell_type"] == "code" else []:
                content = reply["content"]
                expect(reply["msg_type"] != "error", f"the lesson runs: {content.get('evalue')}")
                if reply["msg_type"] in ("comm_open", "comm_msg"):
                    state = states.setdefault(content["comm_id"], {"id": content["comm_id"]})
                    state |= content["data"].get("state", {})
            if "explore_descent" in cell["source"] and not self.sliders:
                self.sliders = {state.get("description", ""): state for state in states.values()}
        return time.perf_counter() - started

    def move_sliders(self, pause: float) -> list[float]:
        """Seconds from each move to its picture. The two sliders take turns."""
        chance, seconds = random.Random(f"{self.name[-2:]} {pause}"), []
        for move in range(MOVES):
            time.sleep(chance.uniform(0, 2 * pause))
            label = "learning rate" if move % 2 else "iterations"
            slider = self.sliders[label]
            values = [float(text.replace(",", "")) for text in slider["_options_labels"]]
            notches = [k for k, value in enumerate(values) if move % 2 or 800 <= value <= 1200]
            slider["index"] = value = chance.choice([k for k in notches if k != slider["index"]])
            change = {"method": "update", "state": {"index": value}, "buffer_paths": []}
            started = time.perf_counter()
            replies = self.send("comm_msg", {"comm_id": slider["id"], "data": change})
            seconds.append(time.perf_counter() - started)
            expect("<svg" in str(replies), f"moving {label} to notch {value} draws a new picture")
        return seconds


def processes_of(name: str) -> list[psutil.Process]:
    everyone = psutil.process_iter(["username", "status"])
    return [p for p in everyone if p.info["username"] == name and p.info["status"] != "zombie"]


def megabytes(processes: list[psutil.Process], kind: str) -> float:
    return sum(getattr(process.memory_full_info(), kind) for process in processes) / 1e6


def remove_account(name: str) -> None:
    left = processes_of(name)
    for process in left:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(left, timeout=10)
    subprocess.run(["userdel", name], check=True)


def add_account(cleanup: contextlib.ExitStack, name: str, homes: Path, groups: str) -> str:
    """Return its password. Its home is open to all: the hub alone must keep the work private."""
    home = homes / name
    subprocess.run(["useradd", "-m", "-l", "-d", home, "-G", groups, name], check=True)
    cleanup.callback(remove_account, name)
    home.chmod(0o755)
    password = secrets.token_urlsafe()
    subprocess.run(["chpasswd"], input=f"{name}:{password}", text=True, check=True)
    return password


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as held:
        taken = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in taken]


@contextlib.contextmanager
def running_hub(folder: Path, group: str, python: str) -> Iterator[tuple[str, psutil.Process]]:
    address, hub_api, proxy_api = (f"http://127.0.0.1:{port}" for port in free_ports(3))
    inherited = {name: value for name, value in os.environ.items() if "LOGREG_HUB" not in name}
    with (folder / "log").open("wb") as log:
        hub = psutil.Popen(
            [
                *(python, "-m", "jupyterhub", f"--config={CONFIG}"),
                f"--PAMAuthenticator.allowed_groups={group}",
                f"--JupyterHub.hub_bind_url={hub_api}",
                f"--ConfigurableHTTPProxy.api_url={proxy_api}",
            ],
            cwd=folder,
            env=inherited | {"LOGREG_HUB_URL": address},
            stdout=log,
            stderr=log,
        )

    def is_up() -> bool:
        expect(hub.poll() is None, "the hub keeps running")
        with contextlib.suppress(RequestException), Session() as web:
            web.trust_env = False
            return bool(web.get(f"{address}/hub/health", timeout=5).ok)
        return False

    try:
        wait_until(is_up, "the hub starts")
        yield address, hub
    except Exception:
        print((folder / "log").read_text(errors="replace")[-4000:], file=sys.stderr)
        raise
    finally:
        family = [hub, *hub.children(recursive=True)] if hub.poll() is None else []
        for process in family[:1]:
            process.terminate()
        for process in psutil.wait_procs(family, timeout=60)[1]:
            process.kill()


@contextlib.contextmanager
def trial_class(count: int, python: str) -> Iterator[tuple[psutil.Process, Learner, list[Learner]]]:
    """A hub, an account outside its group, and learners. All are gone afterwards."""
    group = f"trial{secrets.token_hex(2)}"
    with contextlib.ExitStack() as cleanup:
        homes = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="class-")))
        homes.chmod(0o755)
        (homes / "hub").mkdir(mode=0o700)
        subprocess.run(["groupadd", group], check=True)
        cleanup.callback(subprocess.run, ["groupdel", group], check=True)
        names = [f"{group}-learner{number:02}" for number in range(count + 1)]
        passwords = {name: add_account(cleanup, name, homes, group) for name in names[1:]}
        passwords[names[0]] = add_account(cleanup, names[0], homes, groups="")
        address, hub = cleanup.enter_context(running_hub(homes / "hub", group, python))
        outsider, *learners = (Learner(address, name, passwords[name]) for name in names)
        yield hub, outsider, learners


def check_separation(first: Learner, second: Learner, outsider: Learner) -> None:
    expect(Learner(first.hub, first.name, "").offer("wrong") == 403, "a wrong password is refused")
    expect(outsider.offer(outsider.password) == 403, "an account outside the group is refused")
    asked = first.web.get(f"{first.hub}/user/{second.name}/lab", timeout=PATIENCE)
    expect(asked.status_code == 403, "one learner cannot use another's server")
    theirs = Path(pwd.getpwnam(second.name).pw_dir, LESSON)
    expect(theirs.owner() == second.name, "a learner owns their lessons")
    errors = [reply["content"].get("ename") for reply in first.execute(f"open({str(theirs)!r})")]
    expect("PermissionError" in errors, "one learner cannot read another's lessons")
    sockets = [path for path in theirs.parents[1].glob(".run/kernel-*") if path.is_socket()]
    expect(sockets and not sockets[0].parent.stat().st_mode & 0o077, "kernels use private sockets")
    print("Refused: a wrong password, an outsider, another learner's server and files.")


def show(what: str, values: list[float], unit: str) -> None:
    high = statistics.quantiles(values, n=20, method="inclusive")[-1]
    figures = (f"{value:,.0f} {unit}" for value in (statistics.median(values), high, max(values)))
    print(f"| {what} | {' | '.join(figures)} |", flush=True)


def measure(learners: list[Learner], pool: ThreadPoolExecutor, hub: psutil.Process) -> None:
    def moves(who: list[Learner], pause: float) -> list[float]:
        timings = pool.map(lambda learner: learner.move_sliders(pause), who)
        return [1000 * seconds for each in timings for seconds in each]

    print(f"| {len(learners)} learners | Median | 95th percentile | Worst |\n|---|---|---|---|")
    show("First login to lesson 1, all at once", list(pool.map(Learner.log_in, learners)), "s")
    show("Running all of lesson 5, all at once", list(pool.map(Learner.run_lesson, learners)), "s")
    show("Slider to picture, one dragging without pause", moves(learners[:1], 0), "ms")
    show("Slider to picture, all moving about every 2 s", moves(learners, 2), "ms")
    show("Slider to picture, all dragging without pause", moves(learners, 0), "ms")
    owned = [processes_of(learner.name) for learner in learners]
    for kind, how in [("pss", "shared pages split"), ("rss", "shared pages in full")]:
        sizes = [megabytes(each, kind) for each in owned]
        show(f"Memory per learner, {how} ({kind.upper()})", sizes, "MB")
    central = [hub, *(each for each in hub.children(recursive=True) if each.uids().real == 0)]
    print(f"\nThe hub and its proxy: {megabytes(central, 'rss'):.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30, choices=range(2, 100), metavar="2-99")
    count = parser.parse_args().learners
    if os.geteuid() != 0:
        parser.error("run it as root: it makes and removes Unix accounts")
    if not shutil.which("configurable-http-proxy"):
        parser.error("configurable-http-proxy is not on PATH; see docs/class-server.md")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it cleans up, too.
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the start.\n")
    with trial_class(count, sys.executable) as (hub, outsider, learners):
        pool = ThreadPoolExecutor(count)
        try:
            measure(learners, pool, hub)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        check_separation(learners[0], learners[1], outsider)


if __name__ == "__main__":
    main()
