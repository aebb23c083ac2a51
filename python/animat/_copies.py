"""The user's agent and its copies, which the workbench knows by their numbers."""

from __future__ import annotations

import contextlib
import copy
import random
import sys
import time
import types
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np

ORIGINAL = 0
# A copy is due when going back to the last one would take this many seconds, or this many times as long as copying.
SPACING = 0.05
SPACING_IN_COPIES = 10
# About what a call costs in seconds, besides the agent's own work.
CALL_COST = 1e-4


class Dice:
    """The state of the random generators that an agent may draw from, but that are not copied with it."""

    def __init__(self, shared: Sequence[Any]) -> None:
        self.python = random.getstate()
        self.numpy = np.random.get_state()
        self.torch = sys.modules["torch"].get_rng_state() if "torch" in sys.modules else None
        generators = [env.action_space.np_random.bit_generator for env in shared]
        self.of_spaces = [(generator, generator.state) for generator in generators]

    def restore(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        if self.torch is not None:
            sys.modules["torch"].set_rng_state(self.torch)
        for generator, state in self.of_spaces:
            generator.state = state


@dataclass
class Copy:
    agent: Any
    # The live one has none, since it uses the generators as they are.
    dice: Dice | None


class Copies:
    def __init__(self, agent: Any, env: object) -> None:
        self.original = agent
        self.all = {ORIGINAL: Copy(agent, None)}
        # The one that decides in the run.
        self.live = self.all[ORIGINAL]
        # An agent may hold the environment, which is no part of it.
        self.shared = list(layers(env))
        self.made = 0
        self.work = 0.0
        self.copy_cost = 0.0

    def _memo(self) -> dict[int, Any]:
        return {id(env): env for env in self.shared}

    def copy(self, number: int) -> tuple[int, int]:
        """Returns the number of the copy, and about how many bytes it takes."""
        source = self.all[number]
        if self.made == 0:
            self._seed_spaces()
        began = time.perf_counter()
        parts = self._memo()
        self.all[self.made + 1] = Copy(copy.deepcopy(source.agent, parts), source.dice or Dice(self.shared))
        self.made += 1
        size = sum(map(bytes_of, parts.values()))
        self.copy_cost = time.perf_counter() - began
        return self.made, size

    def _seed_spaces(self) -> None:
        """A space seeds itself when it is first sampled, so each copy of one would draw other numbers."""
        parts = self._memo()
        copy.deepcopy(self.original, parts)
        for part in parts.get(id(parts), []):
            if isinstance(part, gymnasium.Space):
                _ = part.np_random

    def is_due(self) -> bool:
        """Asking counts as taking a checkpoint, if the answer is yes."""
        is_due = self.work >= max(SPACING, SPACING_IN_COPIES * self.copy_cost)
        if is_due:
            self.work = 0.0
        return is_due

    def drop(self, numbers: list[int]) -> None:
        for number in numbers:
            del self.all[number]

    def make_live(self, number: int) -> None:
        self.live = self.all[number]
        if self.live.dice:
            self.live.dice.restore()
        self.live.dice = None

    @contextlib.contextmanager
    def calling(self, number: int) -> Iterator[Any]:
        """Gives an agent, with the random generators as it left them."""
        called = self.all[number]
        if called.dice is None:
            began = time.perf_counter()
            yield called.agent
            self.work += time.perf_counter() - began + CALL_COST
            return
        real = Dice(self.shared)
        called.dice.restore()
        try:
            yield called.agent
        finally:
            called.dice = Dice(self.shared)
            real.restore()

    def hand_back(self) -> Any:
        """The live agent. The user's own object is given its state, if it can be."""
        latest = self.live.agent
        keeps_all_in_vars = hasattr(latest, "__dict__") and not getattr(latest, "__slots__", None)
        if latest is self.original or not keeps_all_in_vars or isinstance(latest, (dict, list, types.MethodType)):
            return latest
        try:
            # Whatever refers to the copy must come to refer to the user's object.
            state = copy.deepcopy(vars(latest), self._memo() | {id(latest): self.original})
        except (TypeError, RuntimeError, copy.Error):
            state = vars(latest)
        vars(self.original).clear()
        vars(self.original).update(state)
        return self.original


def layers(env: object) -> Iterator[gymnasium.Env[Any, Any]]:
    """An environment, and each that it wraps."""
    while isinstance(env, gymnasium.Env):
        yield env
        env = env.env if isinstance(env, gymnasium.Wrapper) else None


def bytes_of(part: Any) -> int:
    """Arrays and tensors keep their numbers apart from themselves."""
    numbers = getattr(part, "nbytes", 0) if hasattr(type(part), "nbytes") else 0
    return max(sys.getsizeof(part), numbers if isinstance(numbers, int) else 0)
