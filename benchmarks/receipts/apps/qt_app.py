"""A design as a Qt 5 window."""

from PyQt5 import QtWidgets as Q
from PyQt5.QtCore import QEvent, QObject, QRect, QSocketNotifier
from recorder import COLUMNS, HEIGHT, WIDTH, Box, Control, Recorder


class Watcher(QObject):
    def __init__(self, app: "App", control: Control, widget: Q.QWidget) -> None:
        super().__init__(widget)
        self.app, self.control = app, control
        widget.installEventFilter(self)

    def eventFilter(self, widget: Q.QWidget, event: QEvent) -> bool:
        app, control = self.app, self.control
        if event.type() == QEvent.MouseButtonPress and widget.isEnabled():
            app.record("press", control)
        elif control.kind == "field" and event.type() == QEvent.KeyPress:
            app.record("key", control, *selection(widget))
        elif control.kind == "field" and event.type() == QEvent.FocusIn:
            for button in app.window.findChildren(Q.QPushButton):
                button.setDefault(app.design.marks_default and button is app.button_of(control))
        return False


def selection(field: Q.QLineEdit) -> list[int]:
    return [field.selectionStart(), field.selectionEnd()] if field.hasSelectedText() else []


class App(Recorder):
    def __init__(self) -> None:
        super().__init__()
        self.window = Q.QMainWindow(windowTitle=self.design.title)
        self.entries: dict[str, tuple[Q.QWidget, Q.QAction]] = {}
        self.fill_menu(self.window.menuBar(), self.children(None, "menu"))
        tools, forms = Q.QGridLayout(), Q.QGridLayout()
        for index, button in enumerate(self.children(None, "button")):
            tools.addWidget(self.build(button), *divmod(index, COLUMNS))
        for index, form in enumerate(self.children(None, "form")):
            forms.addWidget(self.form(form), *divmod(index, 2))
        self.view, page = Q.QScrollArea(widgetResizable=True), Q.QWidget()
        page.setLayout(forms)
        self.view.setWidget(page)
        self.window.setCentralWidget(Q.QWidget())
        column = Q.QVBoxLayout(self.window.centralWidget())
        column.addLayout(tools)
        column.addWidget(self.view)
        self.status = Q.QLabel("Ready")
        column.addWidget(self.status)
        self.window.setGeometry(40, 50, WIDTH, HEIGHT)
        self.window.show()
        QSocketNotifier(0, QSocketNotifier.Read, self.window).activated.connect(self.answer)

    def fill_menu(self, menu: Q.QWidget, entries: list[Control]) -> None:
        for entry in entries:
            if entry.kind == "menu":
                submenu = menu.addMenu(entry.label)
                self.fill_menu(submenu, self.children(entry))
                action = submenu.menuAction()
            else:
                action = menu.addAction(entry.label, lambda entry=entry: self.activate(entry))
                action.setEnabled(not entry.disabled)
            self.entries[entry.id] = menu, action

    def form(self, form: Control) -> Q.QGroupBox:
        group = Q.QGroupBox(form.label)
        rows = Q.QFormLayout(group)
        for control in self.children(form):
            widget, has_caption = self.build(control), control.kind in ("field", "dropdown")
            if not has_caption:
                widget.setSizePolicy(Q.QSizePolicy.Fixed, Q.QSizePolicy.Fixed)
            rows.addRow(control.label if has_caption else "", widget)
        return group

    def build(self, control: Control) -> Q.QWidget:
        widget = self.widgets[control.id] = getattr(self, control.kind)(control)
        widget.setEnabled(not control.disabled)
        widget.setToolTip(control.tooltip)
        Watcher(self, control, widget)
        return widget

    def button(self, control: Control) -> Q.QWidget:
        button = Q.QPushButton(control.label, autoDefault=True)
        button.clicked.connect(lambda: self.activate(control))
        return button

    def check(self, control: Control) -> Q.QWidget:
        def toggled(checked: bool) -> None:
            if checked or not control.refuses:
                check.setChecked(checked == self.keeps_change(control))

        check = Q.QCheckBox(control.label)
        check.toggled.connect(toggled)
        return check

    def dropdown(self, control: Control) -> Q.QWidget:
        dropdown, options = Q.QComboBox(), self.children(control)
        dropdown.addItems([option.label for option in options])
        dropdown.currentIndexChanged.connect(lambda index: self.record("choose", options[index]))
        return dropdown

    def field(self, control: Control) -> Q.QWidget:
        def reshape(typed: str) -> None:
            text, caret = self.edited(control, typed, field.cursorPosition())
            if text != typed:
                field.setText(text)
                field.setCursorPosition(caret)

        field = Q.QLineEdit(control.text)
        field.textChanged.connect(reshape)
        field.returnPressed.connect(lambda: self.button_of(control).click())
        if control.shape == "completing":
            field.setCompleter(Q.QCompleter(self.design.completions, field))
        return field

    def ask(self, button: Control, answers: list[Control]) -> None:
        dialog = self.dialog = Q.QMessageBox(self.window, windowTitle="Question")
        dialog.setText(button.question)
        for answer, role in zip(answers, (dialog.AcceptRole, dialog.RejectRole), strict=True):
            self.widgets[answer.id] = dialog.addButton(answer.label, role)
        assent = self.widgets[answers[0].id]
        dialog.setDefaultButton(assent)
        dialog.finished.connect(lambda: self.activate(answers[dialog.clickedButton() != assent]))
        dialog.open()

    def show_status(self, text: str) -> None:
        self.status.setText(text)

    def box(self, widget: Q.QWidget, part: QRect | None = None) -> Box:
        part = part or widget.rect()
        at = widget.mapToGlobal(part.topLeft())
        edges = at.x(), at.y(), at.x() + part.width(), at.y() + part.height()
        return [edge * self.design.scale for edge in edges]

    def look(self) -> dict[str, object]:
        def of(kind: type) -> list[tuple[str, Q.QWidget]]:
            return [(name, w) for name, w in self.widgets.items() if isinstance(w, kind)]

        front = self.dialog if self.asker else self.window
        popups = [w for w in application.topLevelWidgets() if w.isVisible()]
        tips = [w for w in popups if w.inherits("QTipLabel")]
        lists = [w for w in popups if w.inherits("QListView")]
        return {
            "ready": front.isActiveWindow(),
            "busy": any(button.isDown() for _, button in of(Q.QAbstractButton)),
            "boxes": {name: self.box(w) for name, w in self.widgets.items() if w.isVisible()}
            | {
                name: self.box(menu, menu.actionGeometry(action))
                for name, (menu, action) in self.entries.items()
                if menu.isVisible()
            },
            "values": {name: field.text() for name, field in of(Q.QLineEdit)}
            | {name: check.isChecked() for name, check in of(Q.QCheckBox)}
            | {name: dropdown.currentText() for name, dropdown in of(Q.QComboBox)},
            "focus": self.name_of(front.focusWidget()),
            "selections": {name: selection(field) for name, field in of(Q.QLineEdit)},
            "view": self.box(self.view.viewport()),
            "scrolled": self.view.verticalScrollBar().value(),
            "listing": next((name for name, w in of(Q.QComboBox) if w.view().isVisible()), None),
            "dialog": self.box(front) if self.asker else None,
            "completion": self.box(lists[0]) if lists else None,
            "tooltip": self.box(tips[0]) if tips else None,
        }


application = Q.QApplication(["desk"])
app = App()
application.exec()
