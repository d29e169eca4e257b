#!/usr/bin/python3
"""The conformance app, in GTK 3."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Atk, Gtk

window = Gtk.Window(title="Conformance")
page = Gtk.Box(orientation="vertical", spacing=6)
status = Gtk.Label(label="Ready")


def line(*widgets, role=None):
    box = Gtk.Box(spacing=6)
    for widget in widgets:
        box.add(widget)
    if role:
        box.get_accessible().set_role(role)
    page.add(box)
    return box


def field(label, widget):
    line(Gtk.Label(label=label), widget)
    widget.get_accessible().set_name(label)
    return widget


def save(_):
    status.set_text(f"Saved {name.get_text()}")


name = field("Name", Gtk.Entry(text="old text"))
name.connect("activate", save)
field("Password", Gtk.Entry(visibility=False))
plan = Gtk.ComboBoxText()
for option in ["Free", "Pro"]:
    plan.append_text(option)
plan.set_active(0)
line(Gtk.Label(label="Plan"), plan)
line(Gtk.CheckButton(label="Agree"))
button = Gtk.Button(label="Save")
button.connect("clicked", save)
line(button, Gtk.Button(label="Locked", sensitive=False))
for customer in ["Acme", "Acme Europe", "Globex"]:
    remove = Gtk.Button(label="Remove")
    remove.connect("clicked", lambda pressed: pressed.get_parent().destroy())
    line(Gtk.Label(label=customer), remove, role=Atk.Role.TABLE_ROW)
page.add(status)

window.add(page)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
