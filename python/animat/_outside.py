"""A Gymnasium environment of this process, as animat's world."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from . import _bridge
from ._native import Error
from ._options import GYM_PREFIX, Path

World = Path | gymnasium.Env[Any, Any]

# As in src/outside/observations.rs.
MOST_SYMBOLS = 32


def server(world: World) -> _bridge.Server | None:
    """`None` for one of animat's own worlds."""
    if isinstance(world, str) and world.startswith(GYM_PREFIX):
        return _bridge.Server(_bridge.maker(world.removeprefix(GYM_PREFIX)), world)
    if isinstance(world, str) or hasattr(world, "__fspath__"):
        return None
    if not isinstance(world, gymnasium.Env):
        raise TypeError(f"expected a world's name, a path or a gymnasium.Env, found {type(world).__name__}")
    env = world

    def lend(settings: dict[str, Any], is_watched: bool) -> gymnasium.Env[Any, Any]:
        if settings:
            raise Error(f"`env.{next(iter(settings))}` cannot be set on an environment that has been made already")
        if is_watched and env.render_mode is None:
            env.unwrapped.render_mode = _bridge.drawn_mode(env)
        return env

    return _bridge.Server(lend, GYM_PREFIX + env.spec.id if env.spec else type(env.unwrapped).__name__)


def observation_in(space: spaces.Space[Any], numbers: Iterator[float]) -> Any:
    """Makes an observation again from the readings of its senses."""
    if isinstance(space, spaces.Tuple):
        return tuple(observation_in(member, numbers) for member in space.spaces)
    if isinstance(space, spaces.Dict):
        return {key: observation_in(member, numbers) for key, member in space.spaces.items()}
    if isinstance(space, spaces.Discrete):
        return whole(next(numbers), int(space.n), int(space.start))
    if isinstance(space, spaces.MultiDiscrete):
        values = [whole(next(numbers), size, start) for size, start in zip(space.nvec.flat, space.start.flat)]
        return np.array(values, space.dtype).reshape(space.shape)
    row = np.fromiter(numbers, np.float32, int(np.prod(space.shape or ())))
    # By way of its shortest digits, 0.1 comes back as 0.1.
    exact = row.astype(str) if space.dtype == np.float64 else row
    return exact.astype(space.dtype).reshape(space.shape or ())


def whole(reading: float, size: int, start: int) -> int:
    """A few numbers that do not start from 0 are symbols, which are read as their positions."""
    return int(reading) + (start if size <= MOST_SYMBOLS else 0)
