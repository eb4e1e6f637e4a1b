"""The probe window in Qt 5. Runs under the system's Python."""

import ctypes
import time

from probe_app import COLOURS, FIELDS, MENUS, PLACES, ROWS, WIDTH, ProbeApp, emit, held
from PyQt5 import QtCore, QtGui, QtWidgets
from PyQt5.QtCore import QEvent, Qt

MODIFIERS = {
    "shift": Qt.ShiftModifier,
    "ctrl": Qt.ControlModifier,
    "alt": Qt.AltModifier,
    "win": Qt.MetaModifier,
}
BUTTONS = {"left": Qt.LeftButton, "middle": Qt.MiddleButton, "right": Qt.RightButton}
KEY_EVENTS = {QEvent.KeyPress: "key_press", QEvent.KeyRelease: "key_release"}
KEY_NAMES = {value: name[4:].lower() for name, value in vars(Qt).items() if name.startswith("Key_")}
NOTCH = 120


def where(event):
    modifiers = held(event.modifiers(), MODIFIERS)
    return {"x": event.globalX(), "y": event.globalY(), "modifiers": modifiers}


class Canvas(QtWidgets.QWidget):
    def __init__(self, probe):
        super().__init__(mouseTracking=True, focusPolicy=Qt.ClickFocus)
        self.probe = probe
        self.painted = False
        self.last_double_click = (None, 0)

    def paintEvent(self, _):
        QtGui.QPainter(self).fillRect(self.rect(), QtGui.QColor(self.probe.colour))
        self.painted = True

    def mousePressEvent(self, event):
        # Qt has no triple click: its own widgets look for a press soon after a double click.
        place, when = self.last_double_click
        soon = time.monotonic() - when < QtWidgets.QApplication.doubleClickInterval() / 1000
        self.last_double_click = (None, 0)
        self.report("press", event, count=3 if soon and place == event.pos() else 1)

    def mouseDoubleClickEvent(self, event):
        self.last_double_click = (event.pos(), time.monotonic())
        self.report("press", event, count=2)

    def mouseReleaseEvent(self, event):
        self.report("release", event)

    def mouseMoveEvent(self, event):
        emit("motion", buttons=held(event.buttons(), BUTTONS), **where(event))

    def wheelEvent(self, event):
        delta = event.angleDelta()
        emit("scroll", up=delta.y() // NOTCH, right=-delta.x() // NOTCH, **where(event))

    def report(self, kind, event, **fields):
        (button,) = held(event.button(), BUTTONS)
        emit(kind, button=button, **fields, **where(event))


class KeyLogger(QtCore.QObject):
    def eventFilter(self, _, event):
        if kind := KEY_EVENTS.get(event.type()):
            key = KEY_NAMES.get(event.key(), event.text())
            emit(kind, key=key, text=event.text(), modifiers=held(event.modifiers(), MODIFIERS))
        return False


class QtProbe(ProbeApp):
    def __init__(self):
        super().__init__()
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(None))
        self.window = self.widgets["window"] = QtWidgets.QWidget(windowTitle=self.title)
        self.window.resize(WIDTH, self.height)
        self.window.move(*self.position)
        self.add_menus()
        self.add_form()
        self.add("canvas", Canvas(self))
        for name, place in self.button_places.items():
            button = self.add(name, QtWidgets.QPushButton(name), place)
            button.clicked.connect(lambda _, name=name: self.on_click(name))
        self.window.show()
        self.window.windowHandle().installEventFilter(KeyLogger(self.window))

    def add(self, name, widget, place=None):
        place = place or PLACES[name]
        widget.setParent(self.window)
        widget.setGeometry(*place)
        self.widgets[name] = widget
        if name in ROWS:
            label = QtWidgets.QLabel(name, self.window)
            label.move(20, place[1] + 8)
            label.setBuddy(widget)
        return widget

    def add_menus(self):
        bar = self.add("menubar", QtWidgets.QMenuBar(), (0, 0, WIDTH, 26))
        self.actions = {}
        for title, labels in MENUS.items():
            menu = bar.addMenu(title)
            self.actions[title] = (bar, menu.menuAction())
            for label in labels:
                action = menu.addAction(label, lambda label=label: emit("menu", widget=label))
                self.actions[label] = (menu, action)

    def add_form(self):
        for name in FIELDS:
            self.add(name, QtWidgets.QLineEdit())
        self.widgets["Password"].setEchoMode(QtWidgets.QLineEdit.Password)
        self.add("Notes", QtWidgets.QPlainTextEdit())
        combo = self.add("Colour", QtWidgets.QComboBox())
        combo.addItems(COLOURS)
        combo.currentTextChanged.connect(lambda text: emit("selected", widget="Colour", value=text))
        check = self.add("Subscribe", QtWidgets.QCheckBox("Subscribe"))
        check.toggled.connect(lambda on: emit("toggled", widget="Subscribe", value=on))

    def when_settled(self, reply):
        def finish():
            QtGui.QGuiApplication.sync()
            reply()

        QtCore.QTimer.singleShot(0, finish)

    def ready(self):
        return self.widgets["canvas"].painted and self.is_active()

    def is_active(self):
        return self.has_keyboard(self.window)

    def dialog_ready(self):
        return self.has_keyboard(self.dialog)

    def has_keyboard(self, window):
        """Qt goes on calling a window active for a while after it has lost the focus."""
        focus, revert = ctypes.c_ulong(), ctypes.c_int()
        self.xlib.XGetInputFocus(self.display, ctypes.byref(focus), ctypes.byref(revert))
        return window.isActiveWindow() and focus.value == int(window.winId())

    def text(self, name):
        return self.widgets[name].property("plainText" if name == "Notes" else "text")

    def set_text(self, name, text):
        self.widgets[name].setProperty("plainText" if name == "Notes" else "text", text)

    def box(self, name):
        if name in self.widgets:
            widget = self.widgets[name]
            area = widget.rect()
        else:
            widget, action = self.actions[name]
            area = widget.actionGeometry(action)
        origin = widget.mapToGlobal(area.topLeft())
        return origin.x(), origin.y(), area.width(), area.height()

    def focus(self, name):
        self.window.raise_()
        self.window.activateWindow()
        self.widgets[name].setFocus()

    def relabel(self, name, label):
        self.widgets[name].setText(label)

    def place(self, name, x, y):
        self.widgets[name].move(x, y)

    def set_visible(self, name, visible):
        self.widgets[name].setVisible(visible)

    def set_enabled(self, name, enabled):
        self.widgets[name].setEnabled(enabled)

    def set_colour(self, colour):
        self.colour = colour
        self.widgets["canvas"].update()

    def show_dialog(self, text, title):
        box = QtWidgets.QMessageBox
        self.dialog = box(box.NoIcon, title, text, box.Yes | box.No, self.window)
        self.widgets.update(Yes=self.dialog.button(box.Yes), No=self.dialog.button(box.No))
        self.dialog.setAttribute(Qt.WA_DeleteOnClose)
        self.dialog.finished.connect(
            lambda code: self.on_answer("Yes" if code == box.Yes else "No")
        )
        self.dialog.show()

    def reset_choices(self):
        if self.dialog:
            self.dialog.reject()
        if popup := QtWidgets.QApplication.activePopupWidget():
            popup.close()
        self.widgets["Colour"].setCurrentIndex(0)
        self.widgets["Subscribe"].setChecked(False)


if __name__ == "__main__":
    application = QtWidgets.QApplication(["qt_probe"])
    application.setAttribute(Qt.AA_CompressHighFrequencyEvents, False)
    application.setCursorFlashTime(0)
    probe = QtProbe()
    commands = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read)
    commands.activated.connect(lambda _: probe.serve_command())
    application.exec()
