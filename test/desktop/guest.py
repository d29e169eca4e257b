#!/usr/bin/python3
"""A stand-in for OSWorld's guest server, on loopback. It really runs what it is sent, on this display."""
import json
import subprocess
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from xml.etree import ElementTree

import gi
import pyatspi

gi.require_version("Gdk", "3.0")
from gi.repository import Atspi, Gdk

ROOT = Gdk.get_default_root_window()
SIZE = {"width": ROOT.get_width(), "height": ROOT.get_height()}
NS = "{https://accessibility.ubuntu.example.org/ns/%s}%s"


def describe(node):
    states = [Atspi.StateType(state).value_nick.replace("-", "_") for state in node.getState().getStates()]
    element = ElementTree.Element(node.getRoleName().replace(" ", "-"), name=node.name)
    element.attrib.update({NS % ("state", state): "true" for state in states})
    interfaces = node.get_interfaces()
    if "showing" in states and "Component" in interfaces:
        x, y, width, height = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
        element.set(NS % ("component", "screencoord"), f"({x}, {y})")
        element.set(NS % ("component", "size"), f"({width}, {height})")
    if "Text" in interfaces:
        element.text = node.queryText().getText(0, -1)
    # The real server also lists all that is hidden, which only makes it slower.
    if "showing" in states or element.tag in ("desktop-frame", "application"):
        for child in node:
            try:
                element.append(describe(child))
            except Exception:
                pass  # It closed as it was being read.
    return element


def execute(command, shell):
    done = subprocess.run(command, shell=shell, capture_output=True, text=True)
    return {"status": "success", "output": done.stdout, "error": done.stderr, "returncode": done.returncode}


def upload(file_path, file_data):
    Path(file_path.decode()).write_bytes(file_data)
    return "File Uploaded"


def launch(command, shell):
    subprocess.Popen(command, shell=shell, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return "launched"


def screenshot():
    return Gdk.pixbuf_get_from_window(ROOT, 0, 0, *SIZE.values()).save_to_bufferv("png", [], [])[1]


ROUTES = {
    "GET /accessibility": lambda: {"AT": ElementTree.tostring(describe(pyatspi.Registry.getDesktop(0)), "unicode")},
    "POST /screen_size": lambda: SIZE,
    "GET /screenshot": screenshot,
    "POST /setup/execute": execute,
    "POST /execute": execute,
    "POST /setup/upload": upload,
    "POST /setup/launch": launch,
}


class Handler(BaseHTTPRequestHandler):
    def body(self):
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.headers.get_content_maintype() != "multipart":
            return json.loads(data or "{}")
        parts = message_from_bytes(f"content-type: {self.headers['content-type']}\r\n\r\n".encode() + data).get_payload()
        return {part.get_param("name", header="content-disposition"): part.get_payload(decode=True) for part in parts}

    def answer(self):
        body = self.body()
        try:
            status, reply = 200, ROUTES[f"{self.command} {self.path}"](**body)
        except Exception as error:
            status, reply = 500, {"status": "error", "message": str(error)}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
