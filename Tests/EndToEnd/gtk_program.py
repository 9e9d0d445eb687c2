"""A GTK 3 window: a red button above a field for the title. The button opens a green menu, and that a blue dialog."""

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})

from gi.repository import Gdk, GLib, Gtk  # type: ignore[import]  # noqa: E402

STYLE = b"""
#red { background: #f00; border: none; border-radius: 0; box-shadow: none; }
menu, menuitem { background: #0f0; padding: 20px; }
dialog, dialog * { background: #00f; }
"""


def open_dialog(*_: object) -> None:
    dialog = Gtk.Dialog(transient_for=window, modal=True, default_width=100, default_height=60)
    dialog.show_all()


GLib.set_prgname("gtk-test")
style = Gtk.CssProvider()
style.load_from_data(STYLE)
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
window, menu, item, field = Gtk.Window(), Gtk.Menu(), Gtk.MenuItem(label="Open"), Gtk.Entry()
button = Gtk.Button(name="red", vexpand=True)
menu.add(item)
menu.show_all()
button.connect("clicked", lambda *_: menu.popup_at_pointer(None))
item.connect("activate", open_dialog)
field.connect("changed", lambda *_: window.set_title(field.get_text()))
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
column.add(button)
column.add(field)
window.add(column)
window.show_all()
Gtk.main()
