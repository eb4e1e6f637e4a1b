"""A small GTK 3 form for `theia demo`. When Apply is pressed it prints what it holds, as JSON.

It calls GTK through ctypes, so it runs in the daemon's own environment with no binding to install.
"""

import json
from ctypes import CDLL, CFUNCTYPE, c_char_p, c_void_p

TITLE = "Theia demo"
_FIELD = """
  <child><object class="GtkLabel">
    <property name="label">{name}</property><property name="xalign">0</property>
    <property name="mnemonic-widget">{name}</property>
  </object></child>
  <child><object class="GtkEntry" id="{name}"/></child>"""
_LAYOUT = f"""
<interface><object class="GtkWindow" id="window">
  <property name="title">{TITLE}</property>
  <property name="default-width">460</property><property name="border-width">24</property>
  <child><object class="GtkBox">
    <property name="orientation">vertical</property><property name="spacing">10</property>
    {_FIELD.format(name="Name")}{_FIELD.format(name="City")}
    <child><object class="GtkCheckButton" id="Favourite">
      <property name="label">Favourite</property>
    </object></child>
    <child><object class="GtkButtonBox"><property name="margin-top">12</property>
      <child><object class="GtkButton"><property name="label">Delete</property></object></child>
      <child><object class="GtkButton" id="Apply">
        <property name="label">Apply</property>
      </object></child>
    </object></child>
  </object></child>
</object></interface>"""


def main() -> None:
    gtk = CDLL("libgtk-3.so.0")
    gtk.gtk_builder_new_from_string.restype = gtk.gtk_builder_get_object.restype = c_void_p
    gtk.gtk_entry_get_text.restype = c_char_p
    gtk.gtk_init(None, None)
    layout = _LAYOUT.encode()
    builder = c_void_p(gtk.gtk_builder_new_from_string(layout, c_void_p(len(layout))))

    def widget(name: str) -> c_void_p:
        return c_void_p(gtk.gtk_builder_get_object(builder, name.encode()))

    def report() -> None:
        fields = {name: gtk.gtk_entry_get_text(widget(name)).decode() for name in ("Name", "City")}
        ticked = bool(gtk.gtk_toggle_button_get_active(widget("Favourite")))
        print(json.dumps({**fields, "Favourite": ticked}), flush=True)

    on_apply = CFUNCTYPE(None)(report)
    gtk.g_signal_connect_data(widget("Apply"), b"clicked", on_apply, None, None, 0)
    gtk.gtk_widget_show_all(widget("window"))
    gtk.gtk_main()


if __name__ == "__main__":
    main()
