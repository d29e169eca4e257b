#!/usr/bin/python3
"""A list that is longer than its window, as a table or as rows of widgets. Each pick is added to a file."""
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

kind, log = sys.argv[1:]
NAMES = ["Acme", "Globex", *(f"Firm {letter}" for letter in "ABCDEFGHIJKL"), "Initech", "Globex"]
status = Gtk.Label(label="Ready")


def note(text):
    status.set_text(f"Picked {text}")
    with open(log, "a") as file:
        print(text, file=file)


def table():
    store = Gtk.ListStore(str)
    for name in NAMES:
        store.append([name])
    view = Gtk.TreeView(model=store, activate_on_single_click=True)
    view.append_column(Gtk.TreeViewColumn("Customer", Gtk.CellRendererText(), text=0))
    view.connect("row-activated", lambda _, path, column: note(store[path][0]))
    return view


def rows():
    box = Gtk.ListBox(selection_mode="none")
    for name in NAMES:
        # In the middle, where the wheel would change it.
        amount = Gtk.SpinButton(adjustment=Gtk.Adjustment(value=5, upper=9, step_increment=1), hexpand=True)
        amount.connect("value-changed", lambda _: note("an amount by mistake"))
        pick = Gtk.Button(label="Pick")
        pick.connect("clicked", lambda _, name=name: note(name))
        line = Gtk.Box()
        for widget in (Gtk.Label(label=name, width_chars=8), amount, pick):
            line.add(widget)
        box.add(line)
    return box


pane = Gtk.ScrolledWindow(vexpand=True)
pane.add(table() if kind == "table" else rows())
page = Gtk.Box(orientation="vertical")
page.add(pane)
page.add(status)
window = Gtk.Window(title="Ledger", default_width=400, default_height=260 if kind == "table" else 440)
window.add(page)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
