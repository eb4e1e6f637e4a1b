"""Qt forms whose captions are not tied to their fields. Each field holds its own caption."""

from PyQt5 import QtCore
from PyQt5 import QtWidgets as Qt

FORMS = [
    (QtCore.Qt.RightToLeft, ["שם:", "עיר:", "רחוב", "מיקוד"]),
    (QtCore.Qt.RightToLeft, ["Name:", "City:", "Street", "Postcode"]),
    (QtCore.Qt.LeftToRight, ["الاسم", "المدينة", "Width:", "Height:"]),
]

app = Qt.QApplication([])
window = Qt.QWidget(windowTitle="Mirrored")
box = Qt.QVBoxLayout(window)
for direction, captions in FORMS:
    box.addWidget(form := Qt.QWidget(layoutDirection=direction))
    grid = Qt.QGridLayout(form)
    for n, caption in enumerate(captions):
        grid.addWidget(Qt.QLabel(caption), n // 2, 2 * (n % 2))
        grid.addWidget(Qt.QLineEdit(caption.rstrip(":")), n // 2, 2 * (n % 2) + 1)
window.show()
app.exec()
