"""Opening the workbench on a Python agent or environment.

The workbench runs in a process of its own, `_screen.py`, and calls back to this one. So the user's code stays on
its own thread, this process keeps its signals and its input, and neither can leave the terminal in disorder.
"""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
import types
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, cast

from . import _bridge, _options, _outside, _terminal
from ._agent import Agent
from ._copies import Copies
from ._native import Error
from ._options import Minds, Path, Settings
from ._outside import World
from ._screen import Reply, Start
from ._serving import Service

LAUNCH = "import sys; sys.path = sys.argv[1].split('\\n'); from animat._screen import main; main()"


def open(
    world: World,
    agent: Agent | Callable[[Any], Any] | None = None,
    *,
    focus: str | None = None,
    mind: Minds = None,
    set: Settings = None,
    seed: int | None = None,
    target: str | None = None,
    continuous: bool = False,
    checkpoints: bool | None = None,
    timeout: float | None = 30,
    options: Sequence[str] = (),
) -> Any:
    """Opens the workbench, and returns when you leave it.

    Args:
        world: A built-in name, a world file, a save, `"gym:ID"`, or any Gymnasium environment.
        agent: Your own: an object with `act` and perhaps `learn`, or a function from an observation to an action.
        focus: The agent of the world whose mind yours becomes. It is the world's focus agent unless you name another.
        mind: One of animat's minds for the focus agent, if you give no `agent`. Or minds by role.
        set: Parameters, as for `--set`.
        seed: It is the world file's unless you give one.
        target: For a table of examples, the column to predict.
        continuous: Whether `learn` is given the values of a built-in role's controls, and not its named choice.
        checkpoints: Whether to take deep copies of the agent, so that its learning rewinds and `:whatif` works.
            That is done for an object. A function cannot be copied: say `True` if it keeps no state.
        timeout: The seconds that one call to the agent or the environment may take, or `None` for any.
        options: More options of `animat open`, such as `["--theme", "light"]`.

    Returns:
        The agent, as it is at the end of the branch that you were on.
    """
    if agent is not None and not callable(getattr(agent, "act", agent)):
        raise TypeError(f"expected an agent with an `act` method, or a function; found {type(agent).__name__}")
    if isinstance(agent, type):
        raise TypeError(f"expected an agent, found its class; write {agent.__name__}()")
    if agent is not None and isinstance(mind, (str, os.PathLike)):
        raise Error("give the focus agent either an `agent` or a `mind`, not both")
    env = _outside.server(world)
    if not (os.isatty(0) and os.isatty(1)):
        raise Error("the workbench needs a terminal, which a notebook or a pipe is not; over SSH, `ssh -t` gives one")

    name = None if agent is None else getattr(agent, "__name__", type(agent).__name__).strip("<>")
    flags = {"agent": focus, "seed": _options.seed_of(seed), "target": target}
    args = ["animat", "open", *options]
    args += [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    args += [f"--mind={wanted}" for wanted in _options.minds_of(mind) + _options.minds_of(name)]
    args += [f"--set={key}={value}" for key, value in _options.settings_of(set)]
    args += ["--", env.name if env else _options.name_of(cast(Path, world))]

    if checkpoints is None:
        checkpoints = not isinstance(agent, (types.FunctionType, types.BuiltinFunctionType))
    # Only the main thread is given signals.
    caller = os.getpid() if threading.current_thread() is threading.main_thread() else None
    service = Service(env, Copies(agent, world), continuous)
    try:
        with lent(world):
            attend(Start(args, env.name if env else None, name, checkpoints, timeout or None, caller), service)
    finally:
        agent = service.copies.hand_back()
        if isinstance(world, str) and env and hasattr(env, "env"):
            env.env.close()
    return agent


@contextlib.contextmanager
def lent(world: Any) -> Iterator[None]:
    """An environment that was made to draw nothing draws for the workbench, but not afterwards."""
    inner = getattr(world, "unwrapped", None)
    mode = getattr(inner, "render_mode", None)
    try:
        yield
    finally:
        if inner is not None and inner.render_mode != mode:
            inner.render_mode = mode


def attend(start: Start, service: Service) -> None:
    """Starts the workbench, and answers it until it ends."""
    ours, theirs = Pipe()
    # Nothing is sent on this one. The workbench leaves if it closes.
    lifeline, their_lifeline = Pipe()
    ends = [theirs.fileno(), their_lifeline.fileno()]
    command = [sys.executable, "-c", LAUNCH, "\n".join(map(str, sys.path)), *map(str, ends)]
    variables = os.environ | _terminal.users_locale()
    sys.stdout.flush()
    with _terminal.modes_kept(), subprocess.Popen(command, pass_fds=ends, env=variables) as screen, ours, lifeline:
        theirs.close()
        their_lifeline.close()
        with _terminal.captured() as take_printed:
            ours.send(start)
            failure = serve(ours, service, take_printed, start)
        screen.wait()
    if screen.returncode < 0:
        os.write(1, _terminal.LEAVE_THE_SCREEN)
    if failure or screen.returncode:
        raise Error(failure or f"the workbench ended with status {screen.returncode}")


def serve(link: Connection, service: Service, take_printed: Callable[[], str], start: Start) -> str | None:
    """Returns the error that the workbench ended on, if any."""
    with Alarm(start.timeout) if start.caller else contextlib.nullcontext() as alarm:
        while True:
            try:
                method, arguments, dropped = link.recv()
            except (EOFError, ConnectionError):
                return None
            if method == "fail":
                return str(arguments[0])
            service.copies.drop(dropped)
            reply = Reply()
            try:
                call = getattr(service, method)
                reply.value = alarm.timing(call, arguments) if alarm else call(*arguments)
            except (Exception, SystemExit) as error:  # noqa: BLE001
                failure = _bridge.failure(error)
                reply.error = str(error) if isinstance(error, Error) else failure["error"]
                reply.traceback = failure["traceback"]
            reply.printed = take_printed()
            reply.is_copy_due = service.copies.is_due()
            with contextlib.suppress(ConnectionError):
                link.send(reply)


class Alarm:
    """Interrupts a call that takes too long, or that the user gives up on. The traceback shows where it was."""

    def __init__(self, timeout: float | None) -> None:
        self.timeout = timeout
        self.is_set = False

    def __enter__(self) -> Alarm:  # noqa: PYI034
        self.earlier = signal.signal(signal.SIGALRM, self.ring)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGALRM, self.earlier)

    def ring(self, *_: object) -> None:
        if self.is_set:
            is_late = self.timeout and not signal.getitimer(signal.ITIMER_REAL)[0]
            raise TimeoutError(
                f"no answer within {self.timeout} s; `timeout=` waits longer" if is_late else "interrupted"
            )

    def timing(self, call: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        self.is_set = True
        signal.setitimer(signal.ITIMER_REAL, self.timeout or 0)
        try:
            return call(*arguments)
        finally:
            self.is_set = False
            signal.setitimer(signal.ITIMER_REAL, 0)
