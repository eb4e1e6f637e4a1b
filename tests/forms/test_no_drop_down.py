"""A button that `select` takes for a drop-down is pressed once, and the answer says so."""

from tests.forms.forms import APPS
from tests.receipts.conftest import run_app  # noqa: F401


def test_a_press_is_neither_repeated_nor_called_refused(daemon, run_app):  # noqa: F811
    parcels = run_app(APPS / "parcels.py", "Parcels")
    answer = daemon.post("/act", action="select", target="Add parcel button", option="Express")
    assert "no such option" in answer.json()["detail"]
    assert answer.json()["outcome"] == "unknown"
    assert parcels.lines == ["Add parcel"]


def test_a_button_of_a_tree_is_not_pressed_at_all(daemon, app):
    assert daemon.refusal("select", target="Next button", option="Express")["code"] == "unsupported"
    assert app.clicked() == []
