from hypothesis import given
from hypothesis import strategies as st

from theia_daemon.mcp import brief
from theia_daemon.mcp.toolbox import Toolbox

NAMES = st.text("abc Äé日", max_size=300)


@given(NAMES, NAMES, st.lists(NAMES, max_size=20))
def test_a_clicks_receipt_is_short_whatever_the_screen_says(title, label, appeared):
    window = {"id": 41943047, "title": title, "kind": "normal"}
    elements = [{"role": "label", "name": name} for name in appeared]
    receipt = {
        "action": "click", "outcome": "delivered", "effect": "unconfirmed",
        "window": window, "active_window": window, "policy": {"role": "button", "label": label},
        "changes": {"changed": True, "elements_appeared": elements},
    }  # fmt: skip
    assert len(Toolbox(None, 640).result(receipt).content[0].text.encode()) < 400


def test_rows_are_cut_whole_and_say_so():
    table = {"rows": [["a" * 10, ""]] * 100, "truncated": False}
    assert brief.bounded(table, 2000) == table
    assert brief.bounded(table, 100) == {"rows": table["rows"][:5], "truncated": True}
