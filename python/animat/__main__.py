"""The `animat` command."""

import os
import signal
import sys

from . import _native, _terminal


def main() -> None:
    """Runs the command line, and exits."""
    os.environ.setdefault("ANIMAT_PYTHON", sys.executable)
    os.environ.update(_terminal.users_locale())
    # Python's own handler would put Ctrl-C off until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    failure = _native.main(["animat", *sys.argv[1:]])
    if failure:
        status, cause = failure
        print(f"error: {cause}", file=sys.stderr)
        sys.exit(status)


if __name__ == "__main__":
    main()
