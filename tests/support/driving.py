"""Short ways to drive a Desktop in tests."""

from tests.support.waiting import wait_until


def click(desktop, point, button="left", clicks=1):
    desktop.input.move(point)
    for count in range(1, clicks + 1):
        desktop.input.button(button, True, count)
        desktop.input.button(button, False, count)


def press(desktop, *keys):
    """A chord: down in order, up in reverse."""
    desktop.input.check_keys(keys)
    for key in keys:
        desktop.input.key(key, True)
    for key in reversed(keys):
        desktop.input.key(key, False)


def type_text(desktop, text):
    desktop.input.type_text(text, 0, lambda sent: None)


def window_titled(desktop, part):
    return wait_until(lambda: next((w for w in desktop.windows.stack() if part in w.title), None))


def colour_at(capture, point):
    """As "#rrggbb"."""
    scale = capture.pixels.shape[1] / capture.area.width
    row, column = (point.y - capture.area.y) * scale, (point.x - capture.area.x) * scale
    blue, green, red, _ = capture.pixels[int(row), int(column)]
    return f"#{red:02x}{green:02x}{blue:02x}"
