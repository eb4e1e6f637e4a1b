"""Combo boxes by ref: in the background where the toolkit can, else with the pointer."""

from tests.jobs.app import App
from tests.support.waiting import wait_until

# Shows ten of its rows at a time, and prints each choice into the file that it is given.
LONG_LIST = """
import sys
from PyQt5.QtWidgets import QApplication, QComboBox, QFormLayout, QWidget
app, window, log = QApplication([]), QWidget(windowTitle="Long list"), open(sys.argv[1], "w")
combo = QComboBox(editable=True)
combo.addItems([f"Floor {number}" for number in range(24)])
combo.setCurrentIndex(12)
combo.currentTextChanged.connect(lambda text: print(text, file=log, flush=True))
QFormLayout(window).addRow("Level", combo)
window.show()
app.exec()
"""


def test_gtk_takes_an_option_in_the_background(daemon, app):
    colour = daemon.ref("Colour")
    assert daemon.act("select", ref=colour, option="Blue", verify=False)["via"] == "accessibility"
    app.wait_for("selected", value="Blue")
    daemon.act("set_value", ref=colour, value="green", verify=False)
    app.wait_for("selected", value="Green")
    assert daemon.refusal("select", ref=colour, option="Mauve")["code"] == "element_not_found"


def test_qt_takes_an_option_only_in_the_foreground(daemon, open_probe):
    app = open_probe("qt")
    colour = daemon.ref("Colour")
    assert daemon.refusal("select", ref=colour, option="Blue")["code"] == "foreground_required"
    receipt = daemon.act("select", ref=colour, option="Blue", allow_foreground=True, verify=False)
    assert (receipt["via"], receipt["window"]["title"]) == ("input", app.title)
    assert [event["value"] for event in app.wait_for("selected")] == ["Blue"]


def test_an_open_list_never_gets_the_click_meant_for_what_lies_under_it(daemon, open_probe):
    app = open_probe("qt")
    colour = daemon.ref("Colour")
    daemon.act("click", ref=colour, verify=False)
    wait_until(lambda: "Green" in daemon.ok("/snapshot", format="text")["text"], 60)
    app.sync()
    assert daemon.refusal("double_click", ref=colour, allow_foreground=True)["code"] == "covered"
    app.reset()


def test_a_long_list_is_scrolled_either_way_and_chooses_nothing_on_the_way(daemon, tmp_path):
    log = tmp_path / "log"
    with App(daemon, tmp_path, "/usr/bin/python3", "-B", "-c", LONG_LIST, log) as app:
        window = app.window("Long list")
        for option in ("Floor 23", "Floor 0"):
            fields = {"option": option, "allow_foreground": True, "verify": False}
            window.act("select", "combobox", "Level", **fields)
            wait_until(lambda option=option: option in log.read_text(), 60)
    assert log.read_text().splitlines() == ["Floor 23", "Floor 0"]
