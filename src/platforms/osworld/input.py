"""Runs in the guest, whose Python is 3.10. Its argument is a folder with the inputs, which are never part of the program."""
import json
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path

# Before anything that can fail, so that no typed text is left behind.
inputs = json.loads(Path(sys.argv[1], "inputs.json").read_bytes())
shutil.rmtree(sys.argv[1])

import pyautogui

pyautogui.FAILSAFE = False
pyautogui.PAUSE = 0

KEY_NAMES = {"control": "ctrl", "meta": "win", "escape": "esc"}
UNICODE_KEYSYMS = 0x1000000
# An app looks a key up when it gets to the press, so a key must keep its meaning for a while after.
CATCH_UP_SECONDS = 0.5


def key_name(key: str) -> str:
    name = key.lower().removeprefix("arrow")
    name = KEY_NAMES.get(name, name)
    if not pyautogui.isValidKey(name):
        raise ValueError("pyautogui lacks that key")
    return name


class SpareKeys:
    """pyautogui skips what the keyboard lacks and types < as >. Those characters are put on unused keys instead."""

    def __init__(self) -> None:
        from Xlib.display import Display

        self.display = Display()
        info = self.display.display.info
        rows = self.display.get_keyboard_mapping(info.min_keycode, info.max_keycode - info.min_keycode + 1)
        self.codes = [
            code
            for code, row in enumerate(rows, info.min_keycode)
            if code > 8 and (not any(row) or row[0] == row[1] and row[0] >> 24 == 1)
        ]
        if not self.codes:
            raise RuntimeError("the keyboard has no unused key to type this text with")
        self.assigned = {}

    def press(self, character: str) -> None:
        from Xlib import X
        from Xlib.ext.xtest import fake_input

        if character not in self.assigned:
            if len(self.assigned) == len(self.codes):
                time.sleep(CATCH_UP_SECONDS)
                self.assigned.clear()
            self.assigned[character] = self.codes[len(self.assigned)]
            self.display.change_keyboard_mapping(self.assigned[character], [(UNICODE_KEYSYMS + ord(character),) * 2])
        for event in (X.KeyPress, X.KeyRelease):
            fake_input(self.display, event, self.assigned[character])
        self.display.sync()


def is_plain(character: str) -> bool:
    return character.isascii() and character != "<"


def write(text: str) -> None:
    spare = None if all(map(is_plain, text)) else SpareKeys()
    for character in text:
        if is_plain(character):
            pyautogui.write(character)
        else:
            spare.press(character)


def perform(type: str, x: int = 0, y: int = 0, modifiers: Sequence[str] = (), **rest) -> None:
    with pyautogui.hold([key_name(each) for each in modifiers]):
        if type == "text":
            return write(rest["text"])
        if type == "key":
            return pyautogui.press(key_name(rest["key"]))
        pyautogui.moveTo(x, y)
        button = rest.get("button", "left")
        if type == "click" and rest.get("holdMs"):
            pyautogui.mouseDown(button=button)
            time.sleep(rest["holdMs"] / 1000)
            pyautogui.mouseUp(button=button)
        elif type == "click":
            pyautogui.click(button=button, clicks=rest.get("count", 1))
        elif type == "drag":
            pyautogui.dragTo(rest["to"]["x"], rest["to"]["y"], duration=0.3)
        elif type == "wheel":
            pyautogui.hscroll(rest["dx"])
            pyautogui.scroll(-rest["dy"])


for each in inputs:
    perform(**each)
