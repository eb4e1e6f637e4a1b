"""Qt options and menu items that share a label. Prints the menu item that is pressed."""

from PyQt5 import QtWidgets as Qt

app = Qt.QApplication([])

combo = Qt.QComboBox(toolTip="Person")
# Qt calls the last one invisible, since the list would have to be scrolled to it.
combo.addItems(["Ada", "Grace", "GRACE", *map(str, range(60)), "Ada"])

window = Qt.QMainWindow(windowTitle="Twins")
menu = window.menuBar().addMenu("File")
for label, shown in (("Close", False), ("Close", True), ("Open", True), ("Open", True)):
    action = menu.addAction(label, lambda shown=shown: print("shown", shown, flush=True))
    action.setVisible(shown)

# These say whether they can be pressed only once their menu opens.
more = window.menuBar().addMenu("Edit").addMenu("More")
for label in ("Fill", "Never"):
    more.addAction(label, lambda label=label: print(label, flush=True)).setEnabled(False)
more.aboutToShow.connect(lambda: more.actions()[0].setEnabled(True))

window.setCentralWidget(combo)
window.show()
app.exec()
