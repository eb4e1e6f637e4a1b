"""Random forms in Qt 5."""

from PyQt5 import QtWidgets as W
from PyQt5.QtCore import QPoint, Qt
from PyQt5.QtGui import QColor, QFont, QPalette
from stage import HEIGHT, KINDS, WIDTH, chance, control, font, pose, rng, settle, value, words

app = W.QApplication([])
PARTS = {
    "checkbox": W.QStyle.SE_CheckBoxIndicator,
    "radio": W.QStyle.SE_RadioButtonIndicator,
}


def icon():
    return app.style().standardIcon(rng.randrange(9, 68))


def make(kind):
    """A widget and its role."""
    if kind in ("field", "password"):
        widget = W.QLineEdit(value(), placeholderText=words() * chance(0.3))
        widget.setClearButtonEnabled(chance(0.15))
        if kind == "password" and widget.text():
            widget.setEchoMode(W.QLineEdit.Password)
            return widget, "password"
        return widget, "textbox"
    if kind == "spin":
        widget = rng.choice((W.QSpinBox, W.QDoubleSpinBox))(maximum=10 ** rng.randint(1, 4))
        widget.setValue(rng.randrange(200))
        widget.setSuffix(rng.choice(("", "", " px", " %", " seconds")))
        widget.setAlignment(rng.choice((Qt.AlignLeft, Qt.AlignLeft, Qt.AlignRight)))
        return widget, "textbox"
    if kind == "button":
        widget = rng.choice((W.QPushButton,) * 4 + (W.QToolButton,))(text=words())
        if chance(0.3):
            widget.setIcon(icon())
        return widget, "button"
    if kind == "combobox":
        widget = W.QComboBox(editable=chance(0.25))
        widget.addItem(*([icon()] if chance(0.15) else []), value() if chance(0.2) else words())
        return widget, kind
    if kind in ("checkbox", "radio", "switch"):
        widget = (W.QRadioButton if kind == "radio" else W.QCheckBox)(words() * chance(0.9))
        widget.setAutoExclusive(False)
        widget.setChecked(chance(0.45))
        return widget, "radio" if kind == "radio" else "checkbox"
    if kind == "slider":
        return W.QSlider(Qt.Horizontal, value=rng.randrange(100)), kind
    if kind == "area":
        return W.QPlainTextEdit(value(), maximumHeight=rng.randint(50, 130)), "textbox"
    return other(kind), None


def other(kind):
    if kind == "list":
        widget = W.QListWidget(maximumHeight=rng.randint(70, 140))
        for _ in range(rng.randint(2, 6)):
            widget.addItem(W.QListWidgetItem(*([icon()] if chance(0.5) else []), words()))
        widget.setCurrentRow(rng.randrange(3))
        widget.setAlternatingRowColors(chance(0.3))
    elif kind == "table":
        widget = W.QTableWidget(4, 3, maximumHeight=rng.randint(80, 150))
        widget.setHorizontalHeaderLabels([words(1) for _ in range(3)])
        widget.verticalHeader().setVisible(chance(0.5))
        for cell in range(12):
            widget.setItem(cell // 3, cell % 3, W.QTableWidgetItem(value()))
    elif kind == "tabs":
        widget = W.QTabWidget(maximumHeight=70, usesScrollButtons=False)
        for _ in range(rng.randint(2, 4)):
            widget.addTab(W.QLabel(words()), words(1))
        widget.setCurrentIndex(rng.randrange(2))
    elif kind == "progress":
        widget = W.QProgressBar(value=rng.randrange(100))
    elif kind == "rule":
        widget = W.QFrame(frameShape=W.QFrame.HLine, frameShadow=W.QFrame.Sunken)
    else:
        widget = W.QToolBar(toolButtonStyle=rng.choice((0, 0, 2)))
        for _ in range(rng.randint(1, 4)):
            widget.addAction(icon(), words(1))
    return widget


def placed(widget, rect):
    corner = widget.mapToGlobal(rect.topLeft())
    return corner.x(), corner.y(), corner.x() + rect.width(), corner.y() + rect.height()


def described(widget, role):
    rect = widget.rect()
    if role in PARTS:
        option = W.QStyleOptionButton()
        option.initFrom(widget)
        rect = widget.style().subElementRect(PARTS[role], option, widget)
    checked = role in PARTS and widget.isChecked()
    return control(role, placed(widget, rect), checked, not widget.isEnabled())


def palette():
    grey = rng.choice((239, 239, 240, 246, 250, 225, 212, 53, 42, 66))
    colours = QPalette(QColor(grey, grey, grey))
    if grey < 128:
        colours.setColor(QPalette.Base, QColor(*[grey - rng.randint(8, 22)] * 3))
    colours.setColor(QPalette.Highlight, QColor(rng.choice(("#308cc6", "#3daee9", "#0a64d0"))))
    return colours


while True:
    app.setStyle(rng.choice([*W.QStyleFactory.keys(), "Fusion", "Fusion", "Fusion", "Breeze"]))
    app.setPalette(palette())
    app.setFont(QFont(*font()))
    window, made = W.QWidget(), []
    columns = W.QHBoxLayout(window)
    for _ in range(3):
        panel = W.QGroupBox(words()) if chance(0.5) else W.QWidget()
        form = W.QFormLayout(panel, verticalSpacing=rng.choice((2, 4, 6, 6, 10)))
        form.setRowWrapPolicy(rng.choice((0, 0, 0, 2)))
        for kind in rng.choices(KINDS, k=rng.randint(7, 11)):
            widget, role = make(kind)
            widget.setEnabled(chance(0.88))
            if chance(0.4):
                widget.setSizePolicy(W.QSizePolicy.Fixed, widget.sizePolicy().verticalPolicy())
            caption = [words(1) + ":" * chance(0.6)] if role and chance(0.7) else []
            form.addRow(*caption, widget)
            made += [(widget, role)] if role else []
        columns.addWidget(panel)
    window.resize(WIDTH, HEIGHT // 2)
    window.move(QPoint(0, 0))
    window.show()
    rng.choice(made)[0].setFocus()
    settle(app.processEvents)
    controls = [described(*each) for each in made]
    for bar in window.findChildren(W.QTabBar):
        controls += [control("tab", placed(bar, bar.tabRect(n))) for n in range(bar.count())]
    pose(placed(window, window.rect()), controls)
    window.close()
