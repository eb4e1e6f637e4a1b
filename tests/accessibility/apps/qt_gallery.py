"""Qt widgets that are awkward through AT-SPI. Prints a line for each thing that happens."""

from PyQt5 import QtCore
from PyQt5 import QtWidgets as Qt

app = Qt.QApplication([])


def say(*words):
    print(*words, flush=True)


def button(label, handler=None):
    return Qt.QPushButton(label, clicked=handler or (lambda: say("clicked", label)))


def stack(widgets, layout=Qt.QVBoxLayout):
    box = Qt.QWidget()
    layout(box).setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        box.layout().addWidget(widget)
    return box


def ask():
    Qt.QMessageBox.information(window, "Ask", "Really?")
    say("answered")


class Rows(QtCore.QAbstractTableModel):
    def rowCount(self, _=None):
        return 20_000

    def columnCount(self, _=None):
        return 2

    def data(self, index, role):
        if role == QtCore.Qt.DisplayRole:
            return f"{('Row', 'Note')[index.column()]} {index.row()}"
        return None

    def headerData(self, section, orientation, role):
        if role == QtCore.Qt.DisplayRole and orientation == QtCore.Qt.Horizontal:
            return ("Title", "Remark")[section]
        return None


rows = Rows()
table = Qt.QTableView(maximumHeight=140, selectionBehavior=Qt.QTableView.SelectRows)
table.setModel(rows)
table.selectionModel().selectionChanged.connect(
    lambda: say("rows", *(index.row() for index in table.selectionModel().selectedRows()))
)
tabs = Qt.QTabWidget()
for name in ("First", "Second"):
    tabs.addTab(button(f"On {name}"), name)
items = Qt.QScrollArea(maximumHeight=120)
items.setWidget(stack([button(f"Item {number}") for number in range(30)]))
slider = Qt.QSlider(QtCore.Qt.Horizontal, maximum=10, accessibleName="Volume")
slider.valueChanged.connect(lambda value: say("volume", value))
doomed = button("Remove me", lambda: doomed.deleteLater())
twin = stack([button("In the twin")])
twin.setWindowTitle("Gallery")

window = Qt.QMainWindow(windowTitle="Gallery")
# A button's press is deferred by a timer; a menu item's handler runs inside the call.
window.menuBar().addMenu("Tools").addAction("Ask", ask)
window.setCentralWidget(
    stack(
        [
            stack([Qt.QLabel("City:"), Qt.QLineEdit()], Qt.QHBoxLayout),
            Qt.QLineEdit(toolTip="<b>Search</b>"),
            Qt.QLineEdit("fixed", toolTip="Serial", readOnly=True),
            stack([button("Twin", twin.show), doomed], Qt.QHBoxLayout),
            slider,
            tabs,
            items,
            table,
        ]
    )
)
window.show()
app.exec()
