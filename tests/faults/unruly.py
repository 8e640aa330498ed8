"""A window whose accessibility tree is what no toolkit would give: cycle, deep, wide, storm, wild or twice."""

import os
import sys

os.environ["NO_AT_BRIDGE"] = "1"

import gi  # noqa: E402

gi.require_version("Gtk", "3.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402

KIND = sys.argv[1]
BASE = "/org/a11y/atspi/accessible/"
FRAME, PANEL, BUTTON, APPLICATION = 23, 39, 43, 75
SHOWN = sum(1 << bit for bit in (8, 24, 25, 30))

session = Gio.bus_get_sync(Gio.BusType.SESSION)
(address,) = session.call_sync("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, -1)
flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
*spares, bus = [Gio.DBusConnection.new_for_address_sync(address, flags) for _ in range(2 if KIND == "twice" else 1)]
ME = bus.get_unique_name()


def children(node):
    if node in ("root", "frame"):
        return {"root": ["frame"], "frame": ["button", "0"]}[node]
    if node == "button":
        return []
    at = int(node)
    if KIND == "cycle":
        return [(at + 1) % 3, "frame"]
    if KIND == "deep":
        return [at + 1] if at < 10_000 else []
    return range(1, 1_000_001) if KIND == "wide" and at == 0 else []


def references(node):
    # Packing a million one by one would take this script longer than the test.
    listed = ",".join(f"('{ME}','{BASE}{child}')" for child in children(node))
    return GLib.Variant.parse(GLib.VariantType("(a(so))"), f"([{listed}],)")


def answer(node, member, body):
    if member == "Get":
        name = {"frame": "Unruly", "button": "Here"}.get(node, "")
        known = {"Name": ("s", name), "ChildCount": ("i", len(children(node)))}.get(body[1])
        if KIND == "wild" and body[1].endswith("Value"):
            known = ("d", float("nan"))
        return known and GLib.Variant("(v)", (GLib.Variant(*known),))
    role = {"root": APPLICATION, "frame": FRAME, "button": BUTTON}.get(node, PANEL)
    plain = {"GetRole": ("(u)", role), "GetState": ("(au)", [SHOWN, 0]), "GetExtents": ("((iiii))", (0, 0, 200, 200))}
    if KIND == "wild" and node == "button":
        plain["GetExtents"] = ("((iiii))", (2**31 - 1, 0, 2**31 - 1, 200))
        plain["GetInterfaces"] = ("(as)", ["org.a11y.atspi.Value"])
    if member in plain:
        return GLib.Variant(plain[member][0], (plain[member][1],))
    return references(node) if member == "GetChildren" else None


def on_message(connection, message, incoming):
    if not incoming or message.get_message_type() != Gio.DBusMessageType.METHOD_CALL:
        return message
    path = message.get_path()
    body = answer(path.removeprefix(BASE), message.get_member(), message.get_body()) if path.startswith(BASE) else None
    if connection in spares and message.get_member() == "GetChildren":
        body = GLib.Variant("(a(so))", ([],))
    if body is None:
        return message
    reply = message.new_method_reply()
    reply.set_body(body)
    connection.send_message(reply, 0)
    return None


def storm():
    event = GLib.Variant("(siiva{sv})", ("focused", 1, 0, GLib.Variant("i", 0), {}))
    for _ in range(20):
        bus.emit_signal(None, f"{BASE}button", "org.a11y.atspi.Event.Object", "StateChanged", event)
    return True


for each in [*spares, bus, *spares]:
    each.add_filter(on_message)
    root = GLib.Variant("((so))", ((each.get_unique_name(), f"{BASE}root"),))
    each.call_sync("org.a11y.atspi.Registry", f"{BASE}root", "org.a11y.atspi.Socket", "Embed", root, None, 0, -1)
if KIND == "storm":
    GLib.timeout_add(4, storm)
Gtk.Window(title="Unruly").show()
Gtk.main()
