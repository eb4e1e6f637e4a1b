"""A Win32 window with a field, a password field and two buttons. Prints each message as JSON."""

import ctypes
import json
import sys
import time
from ctypes import wintypes as w

WS_VISIBLE, WS_CHILD, WS_BORDER, WS_OVERLAPPEDWINDOW = 0x10000000, 0x40000000, 0x800000, 0xCF0000
ES_MULTILINE, ES_PASSWORD, BS_AUTOCHECKBOX = 0x4, 0x20, 0x3
WM_DESTROY, WM_SETFOCUS, WM_COMMAND, WM_APP_HANG = 0x2, 0x7, 0x111, 0x8000
INPUT_MESSAGES = {*range(0x100, 0x107), *range(0x201, 0x20F)}
WNDPROC = ctypes.WINFUNCTYPE(w.LPARAM, w.HWND, w.UINT, w.WPARAM, w.LPARAM)


class WNDCLASS(ctypes.Structure):
    _fields_ = (
        ("style", w.UINT), ("procedure", WNDPROC), ("extra", w.INT * 2), ("handles", w.HANDLE * 3),
        ("background", w.HANDLE), ("menu", w.LPCWSTR), ("name", w.LPCWSTR),
    )  # fmt: skip


def say(**fields):
    print(json.dumps(fields), flush=True)


def main(title):
    ctypes.windll.shcore.SetProcessDpiAwareness(2)
    user32 = ctypes.windll.user32
    user32.DefWindowProcW.argtypes = [w.HWND, w.UINT, w.WPARAM, w.LPARAM]
    children = {}

    @WNDPROC
    def procedure(hwnd, message, wparam, lparam):
        if message == WM_DESTROY:
            user32.PostQuitMessage(0)
        elif message == WM_SETFOCUS and children:
            user32.SetFocus(children["field"])
        elif message == WM_COMMAND and lparam == children.get("apply"):
            say(message=message, wparam=wparam, lparam=lparam)
        elif message == WM_APP_HANG:
            time.sleep(wparam)
        return user32.DefWindowProcW(hwnd, message, wparam, lparam)

    def create(kind, text, style, *box, parent=None):
        return user32.CreateWindowExW(
            0, kind, text, WS_VISIBLE | style, *box, parent, None, None, None
        )

    red = ctypes.windll.gdi32.CreateSolidBrush(0x0000FF)
    user32.RegisterClassW(ctypes.byref(WNDCLASS(0x8, procedure, background=red, name="TheiaTest")))
    top = create("TheiaTest", title, WS_OVERLAPPEDWINDOW, 100, 100, 500, 400)
    for row, (name, kind, text, style) in enumerate(
        [
            ("field", "EDIT", "", WS_BORDER | ES_MULTILINE),
            ("password", "EDIT", "hunter2", WS_BORDER | ES_PASSWORD),
            ("apply", "BUTTON", "Apply", 0),
            ("subscribe", "BUTTON", "Subscribe", BS_AUTOCHECKBOX),
        ]
    ):
        children[name] = create(
            kind, text, WS_CHILD | style, 10, 10 + 60 * row, 250, 50, parent=top
        )
    user32.SetFocus(children["field"])
    say(top=top, **children)
    message = w.MSG()
    while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
        if message.message in INPUT_MESSAGES:
            say(message=message.message, wparam=message.wParam, lparam=message.lParam)
        user32.TranslateMessage(ctypes.byref(message))
        user32.DispatchMessageW(ctypes.byref(message))


if __name__ == "__main__":
    main(sys.argv[1])
