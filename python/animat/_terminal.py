"""Lending the terminal to the workbench, and taking what this process prints meanwhile."""

from __future__ import annotations

import contextlib
import fcntl
import os
import sys
import tempfile
import termios
from collections.abc import Callable, Iterator

# No mouse reports or marked pastes, wrapping, a cursor, and the ordinary screen.
LEAVE_THE_SCREEN = b"\x1b[?1006l\x1b[?1000l\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
# Of what one call prints, the end is kept.
MOST_BYTES = 1 << 16


def users_locale() -> dict[str, str]:
    """Python turns the C locale into a UTF-8 one as it starts (PEP 538), which misleads the workbench about the
    terminal. This gives the variable as it was, where the system still knows it.
    """
    try:
        with open("/proc/self/environ", "rb") as file:
            entries = file.read().split(b"\0")
    except OSError:
        return {}
    values = [os.fsdecode(entry.removeprefix(b"LC_CTYPE=")) for entry in entries if entry.startswith(b"LC_CTYPE=")]
    return {"LC_CTYPE": values[0] if values else ""}


@contextlib.contextmanager
def modes_kept() -> Iterator[None]:
    """A workbench that is killed cannot put the terminal's modes back."""
    modes = termios.tcgetattr(0)
    try:
        yield
    finally:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(0, termios.TCSANOW, modes)


@contextlib.contextmanager
def captured() -> Iterator[Callable[[], str]]:
    """Gives a function that takes what has been printed since its last call, by Python or by a library in C.

    Standard input is empty meanwhile, since the keys are the workbench's.
    """
    streams = [sys.stdout, sys.stderr]

    def flush() -> None:
        for stream in streams:
            stream.flush()

    flush()
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        # Each write then goes to the end, wherever that is after the file has been emptied.
        fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
        nothing = stack.enter_context(open(os.devnull, "rb"))
        for number, replacement in enumerate([nothing, file, file]):
            real = os.dup(number)
            stack.callback(os.close, real)
            stack.callback(os.dup2, real, number)
            os.dup2(replacement.fileno(), number)
        stack.callback(flush)

        def take() -> str:
            flush()
            size = os.fstat(file.fileno()).st_size
            if size == 0:
                return ""
            printed = os.pread(file.fileno(), MOST_BYTES, max(size - MOST_BYTES, 0))
            os.ftruncate(file.fileno(), 0)
            return printed.decode(errors="replace")

        yield take
