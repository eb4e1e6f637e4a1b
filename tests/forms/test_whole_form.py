"""One form with every kind of control, longer than its window, takes one call a field."""

import pytest

from tests.forms.forms import open_form

CITY = {"target": "City field"}
# They jump about the form, so that most targets are scrolled away.
STEPS = [
    ("set_value", {"target": "Name field", "value": "Grüße"}, {"name": "Grüße"}),
    ("set_value", {**CITY, "within": "Shipping", "value": "Oslo"}, {"shipping": "Oslo"}),
    ("set_value", {"target": "Notes field", "value": "one two"}, {"notes": "one two"}),
    ("toggle", {"target": "Subscribe checkbox", "checked": True}, {"subscribe": True}),
    ("toggle", {"target": "Remember me", "checked": True}, {"remember": True}),
    ("set_value", {"target": "Quantity field", "value": 12}, {"quantity": 12}),
    ("set_value", {"target": "Volume slider", "value": 35}, {"volume": 35}),
    ("select", {"target": "tab strip", "option": "Advanced"}, {"tab": "Advanced"}),
    ("set_value", {"target": "Start date field", "value": "2027-03-04"}, {"date": "04.03.2027"}),
    ("select", {"target": "Colour dropdown", "option": "Blue"}, {"colour": "Blue"}),
    ("select", {"target": "Level dropdown", "option": "Floor 33"}, {"level": "Floor 33"}),
    ("expand", {"target": "More options"}, {"more": True}),
    ("select", {"target": "Fruit list", "option": "Mango"}, {"fruit": "Mango"}),
    ("set_value", {**CITY, "within": "Billing section", "value": "Rome"}, {"billing": "Rome"}),
    ("select", {"target": "Size", "option": "Large"}, {"size": "Large"}),
    ("click", {"target": "Apply button"}, {"applied": 1}),
]  # fmt: skip
HEAVY = [pytest.param(name, marks=pytest.mark.heavy) for name in ("gtk4", "chromium", "firefox")]


@pytest.mark.parametrize("toolkit", ["gtk3", "qt", *HEAVY])
def test_each_field_takes_one_call(daemon, tmp_path, toolkit):
    with open_form(daemon, tmp_path, toolkit) as form:
        form.window.find("textbox", "Name")
        wanted, wrong = {}, []
        for action, fields, values in STEPS:
            answer = daemon.post("/act", action=action, **fields).json()
            if answer.get("effect") != ("unconfirmed" if action == "click" else "confirmed"):
                wrong.append((fields["target"], answer.get("code"), answer.get("detail")))
            wanted |= values
        assert not wrong, "\n".join(map(str, [*wrong, form.values()]))
        form.comes_to_hold(**wanted)
