import pytest

from theia_native.elements import TreeQuery
from theia_native.errors import StaleElementError, UnsupportedError
from theia_native.windows import uia

pytestmark = pytest.mark.heavy

WM_COMMAND = 0x111


@pytest.fixture
def controls(desktop, app):
    if reason := desktop.missing.get("accessibility"):
        pytest.skip(reason)
    elements = desktop.accessibility.tree(app.window, TreeQuery()).elements
    return {(element.role, element.name): element for element in elements}


def first(controls, role):
    return next(element for (kind, _), element in controls.items() if kind == role)


def test_a_button_is_under_its_box_and_is_pressed_without_the_pointer(desktop, app, controls):
    button, pointer = controls["button", "Apply"], desktop.input.position()
    assert desktop.accessibility.path_at(app.window, button.box.center)[0].handle == button.handle
    desktop.accessibility.perform(button.handle, "press")
    assert app.handles["apply"] in [source for _, source in app.received(WM_COMMAND)]
    assert desktop.input.position() == pointer


def test_a_field_is_set_and_read_but_a_password_is_not(desktop, app, controls):
    field, password = first(controls, "textbox"), first(controls, "password")
    desktop.accessibility.set_value(field.handle, "é 日本")
    app.wait_for_text("é 日本")
    assert desktop.accessibility.read_text(field.handle) == "é 日本"
    assert password.value is None
    with pytest.raises(UnsupportedError):
        desktop.accessibility.read_text(password.handle)


def test_a_closed_windows_controls_are_stale(desktop, app, controls):
    window = app.window
    desktop.windows.close(window)
    app.process.wait(30)
    with pytest.raises(StaleElementError):
        desktop.accessibility.refresh(window, controls["checkbox", "Subscribe"].handle)


def test_text_is_inserted_into_a_classic_edit_control(app):
    uia._replace_selection(app.handles["field"], "é\n")
    uia._replace_selection(app.handles["field"], "😀")
    assert app.text() == "é\r\n😀"
