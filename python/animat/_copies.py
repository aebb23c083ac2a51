"""The user's agent and its copies, which the workbench knows by their numbers."""

from __future__ import annotations

import contextlib
import copy
import random
import sys
import time
import types
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

ORIGINAL = 0
# A copy is due when going back to the last one would take this many seconds, or this many times as long as copying.
SPACING = 0.05
SPACING_IN_COPIES = 10
# About what a call costs in seconds, besides the agent's own work.
CALL_COST = 1e-4


class Dice:
    """The state of the global random generators. An agent that draws from them is not whole without it."""

    def __init__(self) -> None:
        self.python = random.getstate()
        self.numpy = np.random.get_state()
        self.torch = sys.modules["torch"].get_rng_state() if "torch" in sys.modules else None

    def restore(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        if self.torch is not None:
            sys.modules["torch"].set_rng_state(self.torch)


@dataclass
class Copy:
    agent: Any
    # The live one has none, since it uses the generators as they are.
    dice: Dice | None


class Copies:
    def __init__(self, agent: Any) -> None:
        self.original = agent
        self.all = {ORIGINAL: Copy(agent, None)}
        # The one that made the run's latest decision.
        self.live = self.all[ORIGINAL]
        self.made = 0
        self.work = 0.0
        self.copy_cost = 0.0

    def copy(self, number: int) -> tuple[int, int]:
        """Returns the number of the copy, and about how many bytes it takes."""
        began = time.perf_counter()
        source = self.all[number]
        parts: dict[int, Any] = {}
        self.all[self.made + 1] = Copy(copy.deepcopy(source.agent, parts), source.dice or Dice())
        self.made += 1
        size = sum(map(bytes_of, parts.values()))
        self.copy_cost = time.perf_counter() - began
        return self.made, size

    def is_due(self) -> bool:
        """Asking counts as taking a checkpoint, if the answer is yes."""
        is_due = self.work >= max(SPACING, SPACING_IN_COPIES * self.copy_cost)
        if is_due:
            self.work = 0.0
        return is_due

    def drop(self, numbers: list[int]) -> None:
        for number in numbers:
            del self.all[number]

    @contextlib.contextmanager
    def calling(self, number: int, is_hypothetical: bool) -> Iterator[Any]:
        """Gives an agent, with the random generators as it left them. A call that counts makes it the live one."""
        called = self.all[number]
        real = Dice() if called.dice else None
        if called.dice:
            called.dice.restore()
        if not is_hypothetical and called is not self.live:
            self.live.dice, called.dice, real = real, None, None
            self.live = called
        began = time.perf_counter()
        try:
            yield called.agent
        finally:
            if real:
                called.dice = Dice()
                real.restore()
            else:
                self.work += time.perf_counter() - began + CALL_COST

    def hand_back(self) -> Any:
        """The agent as it was after its latest decision. The user's own object is given that state, if it can be."""
        latest = self.live.agent
        keeps_all_in_vars = hasattr(latest, "__dict__") and not getattr(latest, "__slots__", None)
        if latest is self.original or not keeps_all_in_vars or isinstance(latest, (dict, list, types.MethodType)):
            return latest
        vars(self.original).clear()
        vars(self.original).update(vars(latest))
        return self.original


def bytes_of(part: Any) -> int:
    """Arrays and tensors keep their numbers apart from themselves."""
    numbers = getattr(part, "nbytes", 0) if hasattr(type(part), "nbytes") else 0
    return max(sys.getsizeof(part), numbers if isinstance(numbers, int) else 0)
