"""Its date field takes the format that is the second argument."""

import sys

from PyQt5 import QtCore
from PyQt5 import QtWidgets as Q
from shared import COLOURS, FLOORS, FRUITS, SIZES, TABS, report

app, applied = Q.QApplication([]), []
page = Q.QWidget()
form = Q.QFormLayout(page, spacing=14)


def row(caption, control):
    form.addRow(caption, control) if caption else form.addRow(control)
    return control


def filled(control, options):
    control.addItems(options)
    return control


def section(title):
    city = Q.QLineEdit()
    Q.QFormLayout(row("", Q.QGroupBox(title))).addRow("City", city)
    return city


name, notes = row("Name", Q.QLineEdit("old")), row("Notes", Q.QPlainTextEdit("old\nlines"))
notes.setFixedHeight(70)
quantity = row("Quantity", Q.QSpinBox(minimum=1))
volume = row("Volume", Q.QSlider(QtCore.Qt.Horizontal, maximum=100))
date = row("Start date", Q.QDateEdit(displayFormat=sys.argv[2]))
colour = row("Colour", filled(Q.QComboBox(), COLOURS))
level = row("Level", filled(Q.QComboBox(), FLOORS))
fruit = row("Fruit", filled(Q.QListWidget(), FRUITS))
fruit.setFixedHeight(90)
subscribe = row("", Q.QCheckBox("Subscribe"))
remember = row("", Q.QCheckBox("Remember me", checked=True))
sizes, line = [Q.QRadioButton(size) for size in SIZES], Q.QHBoxLayout()
for size in sizes:
    line.addWidget(size)
form.addRow("Size", line)
tabs = row("", Q.QTabWidget())
for title in TABS:
    tabs.addTab(Q.QLabel(f"About {title.lower()} things"), title)
billing, shipping = section("Billing"), section("Shipping")
tree = row("", Q.QTreeWidget(headerHidden=True))
tree.setFixedHeight(70)
more = Q.QTreeWidgetItem(tree, ["More options"])
Q.QTreeWidgetItem(more, ["Gift wrap"])
row("", Q.QPushButton("Apply")).clicked.connect(applied.append)

values = {
    "name": name.text,
    "notes": notes.toPlainText,
    "quantity": quantity.value,
    "volume": volume.value,
    "date": lambda: date.date().toString("dd.MM.yyyy"),
    "colour": colour.currentText,
    "level": level.currentText,
    "fruit": lambda: " ".join(item.text() for item in fruit.selectedItems()),
    "subscribe": subscribe.isChecked,
    "remember": remember.isChecked,
    "size": lambda: next((size.text() for size in sizes if size.isChecked()), None),
    "tab": lambda: TABS[tabs.currentIndex()],
    "billing": billing.text,
    "shipping": shipping.text,
    "more": more.isExpanded,
    "applied": lambda: len(applied),
}
window = Q.QScrollArea(windowTitle="Order form", widgetResizable=True)
window.setWidget(page)
window.resize(560, 380)
window.show()
timer = QtCore.QTimer(timeout=lambda: report(values))
timer.start(100)
app.exec()
