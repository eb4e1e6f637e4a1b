from functools import partial

from PyQt5 import QtWidgets as Qt
from shared import TEXT, chose, tell, took

app = Qt.QApplication([])
window = Qt.QMainWindow(windowTitle="Desk")


def menu_of(parent, title, *labels):
    menu = parent.addMenu(title)
    for label in labels:
        menu.addAction(label, partial(chose, label)).setEnabled(label != "Print")
    return menu


file = menu_of(window.menuBar(), "&File", "Export", "Export As...", "Print", "Delete all")
file.actions()[0].setShortcut("Ctrl+E")
menu_of(file, "Recent", "Notes", "Letters")
menu_of(window.menuBar(), "&View", "Zoom In")

window.setCentralWidget(Qt.QWidget())
column = Qt.QVBoxLayout(window.centralWidget())
text = Qt.QTextEdit(accessibleName="Story")
text.setPlainText(TEXT + "\n🦊 Emoji count twice here.")
text.selectionChanged.connect(
    lambda: tell(selected=text.textCursor().selectedText().replace("\u2029", "\n"))
)
column.addWidget(text)
dialog = Qt.QFileDialog
for label, kind, ask in (
    ("Browse", "open", lambda: dialog.getOpenFileName(window)[0]),
    ("Save copy", "save", lambda: dialog.getSaveFileName(window)[0]),
    ("Pick folder", "folder", lambda: dialog.getExistingDirectory(window)),
):
    column.addWidget(Qt.QPushButton(label, clicked=lambda _, k=kind, a=ask: took(k, a())))
window.setGeometry(100, 100, 600, 400)
window.show()
tell()
app.exec()
