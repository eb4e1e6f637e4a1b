"""The same window in GTK 3 or Qt, by the first argument: fields, a table and a list that scroll."""

import sys

HEADERS = ["Name", "Phone", "City"]
PEOPLE = [["Ada", "", "London"], ["Bob", "555", ""]]
PEOPLE += [[f"Guest {number}", str(7000 + number), "Oslo"] for number in range(3, 401)]
FRUITS = [f"Fruit {number}" for number in range(1, 31)]


def gtk():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    def view(name, headers, rows, height):
        store = Gtk.ListStore(*[str] * len(headers))
        for row in rows:
            store.append(row)
        tree = Gtk.TreeView(model=store, headers_visible=len(headers) > 1)
        tree.get_accessible().set_name(name)
        for index, title in enumerate(headers):
            column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
            column.set_min_width(130)
            tree.append_column(column)
        return Gtk.ScrolledWindow(child=tree, height_request=height)

    grid = Gtk.Grid(row_spacing=8, column_spacing=12, margin=8)
    fields = {
        "Owner": Gtk.Entry(text="Grace Hopper"),
        "PIN": Gtk.Entry(text="hunter2", visibility=False),
    }
    for row, (caption, field) in enumerate(fields.items()):
        grid.attach(Gtk.Label(label=caption, mnemonic_widget=field), 0, row, 1, 1)
        grid.attach(field, 1, row, 1, 1)
        field.set_width_chars(30)
    box = Gtk.Box(orientation="vertical", spacing=16, margin=12)
    box.add(Gtk.Frame(label="Account", child=grid))
    box.add(Gtk.CheckButton(label="Active", active=True))
    box.add(Gtk.Label(label="Total: 42", xalign=0))
    box.add(view("People", HEADERS, PEOPLE, 130))
    box.add(Gtk.Label(label="Fruits", xalign=0))
    box.add(view("Fruits", ["Hidden"], [[fruit] for fruit in FRUITS], 70))
    Gtk.Window(title="Ledger", child=box).show_all()
    Gtk.main()


def qt():
    from PyQt5 import QtWidgets as Q

    app, window = Q.QApplication([]), Q.QWidget(windowTitle="Ledger")
    account = Q.QGroupBox("Account")
    form = Q.QFormLayout(account)
    form.addRow("Owner", Q.QLineEdit("Grace Hopper"))
    form.addRow("PIN", Q.QLineEdit("hunter2", echoMode=Q.QLineEdit.Password))
    table = Q.QTableWidget(len(PEOPLE), len(HEADERS), accessibleName="People")
    table.setHorizontalHeaderLabels(HEADERS)
    table.verticalHeader().hide()
    for row, person in enumerate(PEOPLE):
        for column, text in enumerate(person):
            if text:
                table.setItem(row, column, Q.QTableWidgetItem(text))
    fruits = Q.QListWidget(accessibleName="Fruits", maximumHeight=70)
    fruits.addItems(FRUITS)
    layout = Q.QVBoxLayout(window, spacing=16)
    active = Q.QCheckBox("Active", checked=True)
    for widget in (account, active, Q.QLabel("Total: 42"), table, Q.QLabel("Fruits"), fruits):
        layout.addWidget(widget)
    window.resize(420, 520)
    window.show()
    app.exec()


if __name__ == "__main__":
    {"gtk": gtk, "qt": qt}[sys.argv[1]]()
