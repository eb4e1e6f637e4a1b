"""Names and places in a real browser. Each page tells by its title what it received."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.jobs.app import App
from tests.support.chromium import chromium_command
from tests.support.waiting import wait_until

pytestmark = pytest.mark.heavy

PAGES = Path(__file__).with_name("pages")
MAXIMISED = "--start-maximized"
BACKENDS = pytest.mark.parametrize("backend", ["auto", "ocr"])


class Browser:
    def __init__(self, daemon, window):
        self.daemon, self.window = daemon, window

    def visit(self, page, shows):
        self.daemon.act("click", target="address bar", verify=False)
        self.daemon.act("hotkey", keys=["ctrl", "a"], verify=False)
        self.daemon.act("type", text=(PAGES / page).as_uri(), verify=False)
        self.daemon.act("press", keys=["enter"], confirm=True, verify=False)
        self.wait_for(shows)
        self.daemon.ok("/wait", screen="still", timeout_ms=60_000)

    def wait_for(self, target):
        self.daemon.ok("/wait", target=target, timeout_ms=60_000)

    def click(self, target, **fields):
        self.daemon.act("click", target=target, verify=False, **fields)

    def has_title(self, title):
        def titles():
            return [window["title"] for window in self.daemon.get("/windows").json()["windows"]]

        return wait_until(lambda: f"{title} - Chromium" in titles(), 60, titles)

    def refuses(self, target, **fields):
        return self.daemon.refusal("click", target=target, **fields)["code"] == "target_not_found"


@contextmanager
def browsing(daemon, home, add=(), drop=(), tree=True):
    command = chromium_command((PAGES / "previous.html").as_uri(), tree)
    with App(daemon, home, *(word for word in command if word not in drop), *add) as chromium:
        browser = Browser(daemon, chromium.window("Pager"))
        browser.wait_for("address bar")
        yield browser
    browser.window.wait_until_closed()


class TestNames:
    @pytest.fixture(scope="class", params=["tree", "no tree"])
    @staticmethod
    def browser(request, daemon, tmp_path_factory):
        tree = request.param == "tree"
        with browsing(daemon, tmp_path_factory.mktemp("browser"), tree=tree) as running:
            yield running

    @BACKENDS
    def test_an_exact_label_beats_a_synonym(self, browser, backend):
        browser.visit("previous.html", "Page 2 of 5")
        browser.click("previous button", backend=backend)
        assert browser.has_title("HIT previous")

    @BACKENDS
    def test_a_page_s_control_beats_the_browser_s(self, browser, backend):
        browser.visit("chrome-clash.html", "Step 2")
        for name in ("Back", "Reload", "Close", "Refresh"):
            browser.click(f"{name} button", backend=backend)
            assert browser.has_title(f"HIT {name}")

    def test_the_browser_s_own_can_be_asked_for(self, browser):
        browser.visit("chrome-clash.html", "Step 2")
        bar = browser.daemon.locate("address bar")["box"]
        found = browser.daemon.locate("the browser's Back button")
        assert found["center"]["y"] < bar["y2"]

    @BACKENDS
    def test_history_is_not_the_previous_page(self, browser, backend):
        browser.visit("no-previous.html", "Continue button")
        for description in ("Previous button", "Next", "Previous page", "Add button"):
            assert browser.refuses(description, backend=backend)
        assert browser.daemon.locate("Back button", backend=backend)["status"] == "found"

    @BACKENDS
    def test_a_value_is_not_a_name(self, browser, backend):
        browser.visit("value-as-name.html", "Subject field")
        assert browser.daemon.locate("Phone field", backend=backend)["status"] == "not_found"
        assert browser.daemon.locate("Phones field", backend=backend)["status"] == "not_found"
        found = browser.daemon.locate("the field containing Phones", backend=backend)
        assert found["label"] == "Subject"


class TestPlaces:
    @pytest.fixture(scope="class", params=["plain", "1.5 in a window", "192 dpi"])
    @staticmethod
    def browser(request, daemon, desktop, tmp_path_factory):
        def xrdb(*words, text=""):
            subprocess.run(["xrdb", "-nocpp", *words], input=text, text=True, env=desktop.env)

        flags = {}
        if request.param == "192 dpi":
            xrdb("-merge", text="Xft.dpi: 192\n")
            request.addfinalizer(lambda: xrdb("-remove"))
        elif request.param != "plain":
            placed = ["--window-position=133,27", "--window-size=900,620"]
            flags = {"add": ["--force-device-scale-factor=1.5", *placed], "drop": [MAXIMISED]}
        with browsing(daemon, tmp_path_factory.mktemp("browser"), **flags) as running:
            yield running

    def test_the_point_is_right_at_any_zoom(self, browser):
        browser.visit("previous.html", "next button")
        for name, keys in (("next", ["ctrl", "+"]), ("previous", ["ctrl", "0"])):
            found = browser.daemon.locate(f"{name} button")
            judged = browser.daemon.act("click", **found["center"], verify=False)["policy"]
            assert (found["source"], judged["checked"]) == ("accessibility", "accessibility")
            assert judged["role"] == "button"
            assert browser.has_title(f"HIT {name}")
            browser.daemon.act("hotkey", keys=keys)
            browser.daemon.ok("/wait", screen="still", timeout_ms=60_000)
        browser.click("Reload in the toolbar", backend="accessibility")
        assert browser.has_title("Pager")

    def test_an_option_below_its_list_is_refused(self, browser):
        browser.visit("select.html", "Country dropdown")
        browser.click("Country dropdown")
        browser.wait_for("Belgium option")
        assert browser.refuses("Zambia option")
        options = [e for e in browser.window.elements() if e["role"] == "menuitem"]
        assert 5 < len(options) <= 20
        browser.click(f"{options[-1]['name']} option", backend="accessibility")
        assert browser.has_title(f"value={options[-1]['name']}")

    def test_only_what_an_overflow_shows_is_clicked(self, browser):
        browser.visit("overflow.html", "Framed 1 button")
        for kind in ("Scrolled", "Hidden", "Framed"):
            whole, part = (browser.daemon.locate(f"{kind} {n} button")["box"] for n in (1, 2))
            assert part["y2"] - part["y1"] < (whole["y2"] - whole["y1"]) / 2
            browser.click(f"{kind} 2 button")
            assert browser.has_title(f"HIT {kind} 2")
            beyond = browser.daemon.locate(f"{kind} 3 button", backend="accessibility")
            assert beyond["status"] == "not_found"
            browser.click(f"{kind} 3 button")
            assert browser.has_title(f"HIT {kind} 3")
        browser.click("Spilled button", backend="accessibility")
        assert browser.has_title("HIT Spilled")

    def test_a_page_s_menu_and_mirrored_form(self, browser):
        browser.visit("menu.html", "Actions button")
        assert browser.refuses("Fax field")
        assert browser.daemon.locate("address bar")["label"] == "Address and search bar"
        browser.click("Actions button")
        browser.window.find("menuitem", "Rename")
        browser.click("Rename")
        assert browser.has_title("HIT item")
        for caption, title in (("שם", "name"), ("עיר", "city")):
            browser.daemon.act("type", target=f"{caption} field", text="x", verify=False)
            assert browser.has_title(title)
