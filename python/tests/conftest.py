"""Each test runs in a folder of its own. `Screen` runs a program in a terminal, and reads what it shows."""

import fcntl
import json
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import textwrap
import time
from pathlib import Path

import pyte
import pytest

ROOT = Path(__file__).parents[2]
ANIMAT = [str(Path(sys.executable).with_name("animat"))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANIMAT_SAVES", str(tmp_path / "saves"))
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    monkeypatch.delenv("ANIMAT_PYTHON", raising=False)


@pytest.fixture(autouse=True, scope="session")
def ctrl_c():
    """A shell's background job starts with SIGINT ignored, and a test that waits for one would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def command(*args):
    return subprocess.run([*ANIMAT, *map(str, args)], capture_output=True, text=True, check=False)


def summary(*args):
    done = command(*args, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def decisions(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()[1:]]


class Screen:
    def __init__(self, *args):
        self.keys, self.tty = pty.openpty()
        fcntl.ioctl(self.tty, termios.TIOCSWINSZ, struct.pack("4H", 30, 120, 0, 0))
        self.modes = termios.tcgetattr(self.tty)
        self.screen = pyte.Screen(120, 30)
        self.stream = pyte.ByteStream(self.screen)
        self.bytes = b""
        # The shell outlives the program, as a user's would.
        script = 'exec <>"$0" >&0 2>&0; "$@"; echo "status $?."; exec sleep 600'
        self.process = subprocess.Popen(
            ["sh", "-c", script, os.ttyname(self.tty), *map(str, args)],
            start_new_session=True,
            env=os.environ | {"TERM": "xterm", "LANG": "C.UTF-8"},
        )

    @classmethod
    def of(cls, source):
        Path("program.py").write_text("import animat\n" + textwrap.dedent(source))
        return cls(sys.executable, "program.py")

    def __enter__(self):
        return self.shows("tick 0 ")

    def __exit__(self, *_):
        os.killpg(self.process.pid, 9)
        self.process.wait()
        os.close(self.keys)
        os.close(self.tty)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait(self, holds):
        deadline = time.monotonic() + 30
        while not holds():
            assert time.monotonic() < deadline, self.text
            if select.select([self.keys], [], [], 0.05)[0]:
                more = os.read(self.keys, 1 << 16)
                self.bytes += more
                self.stream.feed(more)
        return self

    def shows(self, text):
        return self.wait(lambda: text in self.text)

    def press(self, keys):
        os.write(self.keys, keys.encode())
        return self

    def dismiss(self):
        return self.press("\x1b").wait(lambda: "esc closes" not in self.text)

    def goto(self, tick):
        return self.press(f":goto {tick}\r").shows(f"tick {tick}  paused")

    def is_restored(self):
        return (
            self.bytes.rfind(b"\x1b[?1049l") > self.bytes.rfind(b"\x1b[?1049h")
            and termios.tcgetattr(self.tty) == self.modes
        )

    def quit(self):
        """Returns all that the program has written."""
        self.press("q").wait(lambda: b"status 0." in self.bytes)
        assert self.is_restored()
        return self.bytes.decode(errors="replace")
