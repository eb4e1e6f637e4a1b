"""Qt lists, menus and areas that hold more than they show. Prints what is chosen."""

from PyQt5 import QtWidgets as Qt


def say(text):
    print(text, flush=True)


app = Qt.QApplication([])
app.setStyleSheet("QComboBox { combobox-popup: 0 }")  # Ten rows, and a scroll bar.
window = Qt.QMainWindow(windowTitle="Clipped")
menu = window.menuBar().addMenu("Long")
combo, table, buttons = Qt.QComboBox(toolTip="Size"), Qt.QTreeWidget(), Qt.QWidget()
table.setHeaderLabel("Title")
column = Qt.QVBoxLayout(buttons)
for number in range(80):
    combo.addItem(f"Option {number}")
    Qt.QTreeWidgetItem(table, [f"Row {number}"])
    menu.addAction(f"Item {number}")
    column.addWidget(button := Qt.QPushButton(f"Button {number}", minimumHeight=70))
    button.clicked.connect(lambda _, button=button: say(button.text()))
menu.triggered.connect(lambda action: say(action.text()))
combo.currentTextChanged.connect(say)
table.itemClicked.connect(lambda item: say(item.text(0)))
area = Qt.QScrollArea(widgetResizable=True, maximumHeight=110)
area.setWidget(buttons)
table.setMaximumHeight(100)

window.setCentralWidget(Qt.QWidget())
box = Qt.QVBoxLayout(window.centralWidget())
for widget in (combo, area, table):
    box.addWidget(widget)
box.addStretch()
window.resize(400, 480)
window.show()
app.exec()
