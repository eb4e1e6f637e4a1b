"""Captions follow the reading direction."""

import pytest

from tests.accessibility.conftest import run_app
from theia_native.direction import is_mirrored


def test_each_field_is_named_after_its_own_caption(toolkit, native, desktop, tmp_path):
    with run_app("mirrored", toolkit, native, desktop, tmp_path) as form:
        fields = [element for element in form.elements() if element.role == "textbox"]
        assert len(fields) == 12
        assert [field.name for field in fields] == [field.value for field in fields]
        assert [form.at(field.box.center).name for field in fields] == [f.value for f in fields]


@pytest.mark.parametrize(
    ("row", "mirrored"),
    [
        ([None, "שם"], True),
        (["cm", None, "רוחב"], True),
        ([None, "עיר", None], True),
        ([None, ":City", None, ":Name"], True),
        ([None, "by", None, "cm"], False),
        ([None, "Sort by:", None], False),
        ([None, "Status:", "Ready"], False),
        ([None, "Format: up", None, "From:"], False),
        ([None, "Advanced"], False),
        ([None], False),
    ],
)
def test_units_and_neighbours_do_not_mirror_a_row(row, mirrored):
    assert is_mirrored(row) is mirrored
