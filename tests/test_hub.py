"""A real hub on loopback, with two throw-away learners. docs/class-server.md says how to run it."""

import os
import subprocess

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trial():
    if os.name == "nt" or os.geteuid() != 0 or not os.environ.get("LOGREG_HUB_PYTHON"):
        pytest.skip("needs root on Linux, and LOGREG_HUB_PYTHON")
    from benchmarks import class_server

    return class_server


@pytest.fixture(scope="module")
def accounts(trial):
    with trial.trial_class(2, os.environ["LOGREG_HUB_PYTHON"]) as (_, outsider, learners):
        yield *learners, outsider
    left = subprocess.check_output(["getent", "passwd"]) + subprocess.check_output(
        ["getent", "group"]
    )
    assert outsider.name.split("-")[0].encode() not in left


@pytest.fixture
def browser(trial):
    """A new browser for this learner, logged in, or else with a copy of another's cookies."""

    def browser(learner, copy=False):
        new = trial.Learner(learner.hub, learner.name, learner.password)
        if copy:
            new.web.cookies = learner.web.cookies.copy()
        else:
            new.log_in()
        return new

    return browser


def visit(learner, path):
    return learner.web.get(learner.hub + path, timeout=60)


def is_let_in(learner):
    """By their server or by the hub. The login page, to which others are sent, is a 200 too."""
    replies = [learner.api("GET", "contents"), visit(learner, "/hub/home")]
    return any(reply.ok and "/hub/login" not in reply.url for reply in replies)


def new_token(learner):
    visit(learner, "/hub/home")
    xsrf = {"X-XSRFToken": learner.web.cookies.get("_xsrf", path="/hub/")}
    address = f"{learner.hub}/hub/api/users/{learner.name}/tokens"
    return learner.web.post(address, json={}, headers=xsrf, timeout=60).json()["token"]


def token_works(trial, learner, token):
    web = trial.Learner(learner.hub, learner.name, "").web
    header = {"Authorization": f"token {token}"}
    return web.get(f"{learner.hub}/hub/api/user", headers=header, timeout=60).ok


def test_learners_are_kept_apart(trial, accounts, browser):
    first, second = map(browser, accounts[:2])
    first.open_kernel()
    second.open_kernel()
    assert first.name in str(first.execute("import getpass; print(getpass.getuser())"))
    second.execute("pass")
    trial.check_separation(first, second, accounts[2])


def test_a_learner_runs_lesson_5_and_moves_its_sliders(accounts, browser):
    learner = browser(accounts[0])
    learner.run_lesson()
    assert len(learner.move_sliders(pause=0)) == 20  # It raises unless each move draws a picture.


def test_log_out_ends_copied_cookies_and_keeps_the_work(trial, accounts, browser):
    learner, neighbour = map(browser, accounts[:2])
    work = {"type": "file", "format": "text", "content": "my work"}
    assert learner.api("PUT", "contents/notes.txt", json=work).ok
    token = new_token(learner)
    copy, later_copy = browser(learner, copy=True), browser(learner, copy=True)
    assert is_let_in(copy) and token_works(trial, learner, token)
    visit(learner, "/hub/logout")
    assert not is_let_in(copy) and not token_works(trial, learner, token)
    assert "lessons" in neighbour.api("GET", "contents").json()["content"][0]["name"]
    assert browser(learner).api("GET", "contents/notes.txt").json()["content"] == "my work"
    assert not is_let_in(later_copy)


@pytest.mark.parametrize("logs_out", [True, False], ids=["logged out", "cookies cleared"])
def test_the_next_learner_at_a_computer_gets_their_own_server(trial, accounts, browser, logs_out):
    last = browser(accounts[0])
    following = trial.Learner(last.hub, accounts[1].name, accounts[1].password)
    if logs_out:
        visit(last, "/hub/logout")
        following.web = last.web
    login_page = visit(following, f"/user/{last.name}/lab").url
    assert "/hub/login" in login_page and last.name in login_page
    assert following.offer(following.password, login_page) == 302
    assert visit(following, following.sent_to.removeprefix(last.hub)).status_code == 200
    assert last.name not in following.sent_to


def test_a_new_password_ends_the_old_sessions_even_after_a_quick_login(accounts, browser):
    learner = accounts[0]
    old = browser(learner)
    learner.password += "2"
    subprocess.run(["chpasswd"], input=f"{learner.name}:{learner.password}", text=True, check=True)
    assert is_let_in(browser(learner))
    assert not is_let_in(old)


@pytest.mark.parametrize("who, change", [(0, ["--lock"]), (1, ["--groups", ""])])
def test_a_locked_or_removed_learner_loses_an_open_session(trial, accounts, browser, who, change):
    learner = browser(accounts[who])
    learner.open_kernel()
    assert "42" in str(learner.execute("print(6 * 7)"))
    subprocess.run(["usermod", *change, learner.name], check=True)
    trial.wait_until(lambda: not trial.processes_of(learner.name), "their server and kernel stop")
    assert not is_let_in(learner)
    assert learner.offer(learner.password) == 403
