"""animat's own minds, run from Python."""

from __future__ import annotations

import contextlib
import json
import signal
import threading
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, cast

from . import _bridge, _native, _options, _outside
from ._native import Error
from ._options import Minds, Path, Settings
from ._outside import World


@contextlib.contextmanager
def interruptible() -> Iterator[Callable[[], None]]:
    """Holds a first Ctrl-C back until the function that it gives is called, so that no tick is left half done."""
    pending = False

    def hold(*_: object) -> None:
        nonlocal pending
        if pending:
            raise KeyboardInterrupt
        pending = True

    def pulse() -> None:
        if pending:
            raise KeyboardInterrupt

    is_ours = threading.current_thread() is threading.main_thread()
    if not is_ours or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pulse
        return
    signal.signal(signal.SIGINT, hold)
    try:
        yield pulse
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    pulse()


class Lender:
    """Answers for an environment, and keeps its exception to be raised again."""

    def __init__(self, server: _bridge.Server | None) -> None:
        self.server = server
        self.exception: BaseException | None = None

    def answer(self, line: str) -> str:
        assert self.server
        try:
            return self.server.answer(line)
        except BaseException as exception:  # noqa: BLE001
            self.exception = exception
            return json.dumps({"error": _bridge.failure(exception)["error"]})

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except Error as error:
            cause, self.exception = self.exception, None
            if cause and not isinstance(cause, Exception):
                raise cause from None
            raise error from cause


class Simulation:
    """A world and its minds. `animat.load` makes one. It can be copied and pickled, unless the world is Gymnasium's."""

    def __init__(self, sim: _native.Simulation, lender: Lender) -> None:
        self._sim = sim
        self._lender = lender

    def run(
        self,
        *,
        ticks: int | None = None,
        episodes: int | None = None,
        until: str | None = None,
        trace: Path | None = None,
        force: bool = False,
    ) -> None:
        """Runs on, as `animat run` does. Ctrl-C stops it between two ticks, and it can then go on.

        Args:
            ticks: Stop after so many more. With neither this nor `episodes`, the world's own length applies.
            episodes: Stop after so many more, counting those that explore.
            until: Stop once this expression holds: `"metric.steps_to_goal < 4"`.
            trace: Write the focus agent's decisions to this file.
            force: Let the trace replace any file.
        """
        if min(ticks or 0, episodes or 0) < 0:
            raise Error("ticks and episodes cannot be negative")
        with interruptible() as pulse, self._lender.explaining():
            self._sim.run(ticks, episodes, until, trace, force, pulse)

    @property
    def metrics(self) -> dict[str, float | None]:
        """Those of the world and of the focus agent's mind. One with nothing to measure yet is `None`."""
        return dict(self._sim.metrics())

    @property
    def tick(self) -> int:
        """The number of ticks done."""
        return self._sim.tick()

    @property
    def episode(self) -> int:
        """The number of episodes that the focus agent has finished."""
        return self._sim.episode()

    def rules(self) -> list[str]:
        """The rules of the focus agent's mind as sentences, those that count for most first."""
        return self._sim.rules()

    def render(self) -> str:
        """The map as text."""
        return self._sim.text()

    def freeze(self, frozen: bool = True) -> None:
        """Stops all learning and exploring, or starts them again."""
        self._sim.freeze(frozen)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes a save. It replaces only an older save, unless it is forced to."""
        self._sim.save(path, force)

    def copy(self) -> Simulation:
        """A simulation that goes on exactly as this one does."""
        return deepcopy(self)

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        if self._lender.server:
            raise Error("a Gymnasium environment cannot be copied; save the mind, and load it with `mind=`")
        return vars(self)

    def __repr__(self) -> str:
        return f"<animat.Simulation of {self._sim.focus()} at tick {self.tick}>"


def load(
    world: World,
    mind: Minds = None,
    seed: int | None = None,
    *,
    agent: str | None = None,
    set: Settings = None,
    target: str | None = None,
    frozen: bool = False,
) -> Simulation:
    """Loads a world with its minds. The same arguments give the same run as `animat run` does.

    Args:
        world: A built-in name, a world file, a save, `"gym:ID"`, or a Gymnasium environment.
        mind: The focus agent's mind: a name, a mind file or a save. Or minds by role: `{"ghost": "xcs"}`.
        seed: It is the world file's unless you give one.
        agent: The focus agent.
        set: Parameters, as for `--set`: `{"mind.population": 800}`.
        target: For a table of examples, the column to predict.
        frozen: Neither learn nor explore.
    """
    lender = Lender(_outside.server(world))
    options = _options.options(agent, mind, set, seed, target)
    with lender.explaining():
        if lender.server:
            sim = _native.Simulation(lender.server.name, options, lender.answer)
        else:
            sim = _native.Simulation(_options.name_of(cast(Path, world)), options, None)
    sim.freeze(frozen)
    return Simulation(sim, lender)
