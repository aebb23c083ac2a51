"""The workbench's own process. It passes each call on to the process that opened it, where `_serving.py` answers."""

from __future__ import annotations

import math
import os
import signal
import sys
import threading
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from . import _native, _terminal
from ._copies import ORIGINAL

# The other process times its own calls. After this many seconds more, it is stuck where no signal reaches.
GRACE = 5
# After this many, the screen says that it is waiting.
OVERDUE = 1.0
BEAT = 0.2


@dataclass
class Start:
    args: list[str]
    env: str | None
    agent: str | None
    checkpoints: bool
    timeout: float | None
    # The process to signal, if its calls can be interrupted.
    caller: int | None


@dataclass
class Reply:
    value: Any = None
    error: str | None = None
    traceback: str = ""
    printed: str = ""
    is_copy_due: bool = False


class Link:
    def __init__(self, connection: Connection, workbench: _native.Workbench, start: Start) -> None:
        self.connection = connection
        self.workbench = workbench
        self.timeout = start.timeout or math.inf
        self.caller = start.caller
        self.is_stuck = False
        self.is_copy_due = False
        # The copies that are no longer needed. They are told of with the next call.
        self.dropped: list[int] = []

    def wait(self) -> bool:
        """Returns whether the answer has come. Ctrl-C in the workbench interrupts the call."""
        deadline = time.monotonic() + self.timeout + GRACE
        patience = OVERDUE
        while not self.connection.poll(patience):
            patience = BEAT
            if time.monotonic() > deadline:
                return False
            if not self.workbench.keep_waiting():
                deadline = min(deadline, time.monotonic() + GRACE)
                if self.caller:
                    os.kill(self.caller, signal.SIGALRM)
        return True

    def call(self, method: str, *arguments: Any, is_quiet: bool = False) -> Any:
        if not self.is_stuck:
            dropped, self.dropped = self.dropped, []
            self.connection.send((method, arguments, dropped))
            self.is_stuck = not self.wait()
        if self.is_stuck:
            raise TimeoutError("the Python program gives no answer, and cannot be interrupted")
        reply: Reply = self.connection.recv()
        self.is_copy_due |= reply.is_copy_due
        if not is_quiet and (reply.printed or reply.traceback):
            is_unfinished = reply.printed and reply.traceback and not reply.printed.endswith("\n")
            self.workbench.print(reply.printed + ("\n" if is_unfinished else "") + reply.traceback)
        if reply.error is not None:
            raise RuntimeError(reply.error)
        return reply.value


class StandIn:
    """Stands for the agent, or for one of its copies. `agent.rs` calls it."""

    def __init__(self, link: Link, number: int, size: int, can_be_copied: bool) -> None:
        self.link = link
        self.number = number
        self.size = size
        self.can_be_copied = can_be_copied

    def enter(self, body: _native.Body) -> None:
        self.link.call("enter", body.role, len(body.actions), len(body.controls))

    def act(self, is_hypothetical: bool, readings: list[float]) -> Any:
        return self.link.call("act", self.number, readings, is_quiet=is_hypothetical)

    def learn(self, is_hypothetical: bool, transition: Any) -> None:
        self.link.call("learn", self.number, transition, is_quiet=is_hypothetical)

    def copy(self) -> StandIn | None:
        if not self.can_be_copied:
            return None
        try:
            number, size = self.link.call("copy", self.number, is_quiet=True)
        except RuntimeError as error:
            self.link.workbench.print(f"The agent cannot be deep-copied: {error}\n")
            self.can_be_copied = False
            return None
        return StandIn(self.link, number, size, True)

    def take_over(self) -> None:
        self.link.call("take_over", self.number)

    def is_copy_due(self) -> bool:
        is_due, self.link.is_copy_due = self.link.is_copy_due, False
        return is_due

    def bytes(self) -> int:
        return self.size

    def __del__(self) -> None:
        self.link.dropped.append(self.number)


def leave_with(lifeline: Connection) -> None:
    """Has the workbench give the terminal back once the other process is gone."""
    lifeline.poll(None)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    connection, lifeline = (Connection(int(number)) for number in sys.argv[2:])
    os.environ.update(_terminal.users_locale())
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # By then the shell has taken the terminal, and would stop a process that touched it.
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    threading.Thread(target=leave_with, args=(lifeline,), daemon=True).start()
    start: Start = connection.recv()
    workbench = _native.Workbench()
    link = Link(connection, workbench, start)
    if start.env:
        workbench.add_env(start.env, lambda line: link.call("answer", line))
    if start.agent:
        workbench.add_agent(start.agent, StandIn(link, ORIGINAL, 0, start.checkpoints))
    try:
        workbench.run(start.args)
    except _native.Error as error:
        connection.send(("fail", [str(error)], []))
    # The workbench's threads may still be calling, and Python cannot be shut down under them.
    os._exit(0)
