"""The console's access, and the page in real Chromium."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.answers import at, problem
from tests.support.waiting import wait_until

HOSTILE_TITLE = "<img src=x onerror=\"document.title='run'\">"


def console_link(daemon):
    command = [sys.executable, "-m", "theia_daemon", "console", "--print"]
    return subprocess.run(
        command, env=daemon.env, capture_output=True, text=True, check=True
    ).stdout.strip()


def test_a_code_works_once_and_its_token_cannot_act(daemon):
    url, _, code = console_link(daemon).partition("#")
    assert code not in (daemon.home / "tokens.json").read_text()
    with daemon.client(None) as stranger:
        assert "default-src 'none'" in stranger.get(url).headers["Content-Security-Policy"]
    problem(daemon.post("/console/code"), 403, "wrong_token")
    with daemon.client(code) as page:
        token = page.post("/console/session").json()["token"]
        problem(page.post("/console/session"), 401, "unauthorized")
    with daemon.client(token) as page:
        assert page.get("/approvals").is_success
        for path in ("/act", "/console/code", "/tokens/rotate"):
            problem(page.post(path), 403, "wrong_token")


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opened = browser.new_page(viewport={"width": 1280, "height": 720})
        opened.set_default_timeout(90_000)
        yield opened
        browser.close()


@pytest.mark.heavy
def test_the_person_watches_finds_approves_and_stops(start_daemon, open_probe, page):
    daemon, app = start_daemon(require_approval=True), open_probe("gtk", title=HOSTILE_TITLE)
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(console_link(daemon))
    page.locator("#engines", has_text="ocr").wait_for()
    wait_until(lambda: page.locator("#screen").evaluate("image => image.naturalWidth"), 60)

    page.get_by_label("Description").fill("the Apply button")
    page.get_by_role("button", name="Find").click()
    page.locator("#found", has_text="Found the button “Apply”").wait_for()
    screen, mark = (page.locator(name).bounding_box() for name in ("#screen", "#marks div"))
    assert (mark["x"] - screen["x"]) * 1920 / screen["width"] == pytest.approx(
        app.box("Apply").x, abs=4
    )

    with ThreadPoolExecutor(1) as background:
        click = background.submit(daemon.act, "click", **at(app.center("Delete")), verify=False)
        page.get_by_role("button", name="Approve").click()
        click.result()
    assert app.clicked() == ["Delete"]
    page.locator("#history li", has_text=HOSTILE_TITLE).locator(".delivered").wait_for()

    page.get_by_role("button", name="Stop").click()
    page.locator("#state.stopped").wait_for()
    assert daemon.refusal("click", x=1, y=1)["code"] == "stopped"
    page.get_by_role("button", name="Resume").click()
    wait_until(lambda: not daemon.get("/status").json()["stopped"])

    assert (page.title(), page.url, errors) == ("Theia console", f"{daemon.url}/console", [])
    assert page.locator("img").count() == 1
    assert all(url.removeprefix("blob:").startswith(daemon.url) for url in requested)
