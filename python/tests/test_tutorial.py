"""Follows the Python tutorial as its reader would. Its comments are those of `tests/suite/tutorials.rs`, and `edit`."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path

from conftest import ROOT, Screen

PAGE = ROOT / "docs/tutorials/python-agent.md"
KEYS = {"<Enter>": "\r", "<Greater>": ">"}
STEP = re.compile(
    r"^<!-- (?P<verb>\w+)(?:: (?P<text>[^\n]*))? -->\n(?:```\w+\n(?P<block>.*?)^```)?|^```sh\npython (?P<script>\S+)\n",
    re.MULTILINE | re.DOTALL,
)


def edit(path, diff):
    old, new = (line[1:] for line in diff.splitlines())
    source = path.read_text()
    assert source.count(old) == 1
    path.write_text(source.replace(old, new))


def press(screen, keys, shown):
    if keys == "<Esc>":
        screen.dismiss()
        return
    for name, key in KEYS.items():
        keys = keys.replace(name, key)
    assert shown is None or shown.replace("\n", "\r") == keys, "the page shows other keys than the test types"
    screen.press(keys)


def wait_for_success(screen):
    screen.wait(lambda: b"status 0." in screen.bytes)


def test_the_tutorial_finds_and_fixes_the_bug():
    finished = 0
    with ExitStack() as screens:
        for step in STEP.finditer(PAGE.read_text()):
            match step["verb"]:
                case None:
                    screen = screens.enter_context(Screen(sys.executable, step["script"]))
                case "file":
                    Path(step["text"]).write_text(step["block"])
                case "edit":
                    edit(Path(step["text"]), step["block"])
                case "keys":
                    press(screen, step["text"], step["block"])
                case "shows":
                    screen.shows(step["text"])
                case "leaves":
                    wait_for_success(screen)
                    finished += 1
                case verb:
                    raise AssertionError(f"unknown comment: {verb}")
    assert finished == 2
