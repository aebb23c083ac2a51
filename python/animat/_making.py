"""Making environments of worlds: those that are built in, and any file."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode

from . import _native, _options
from ._options import Minds, Path, Settings
from ._spaces import Observation

if TYPE_CHECKING:
    from ._parallel import ParallelEnv

ENTRY_POINTS: dict[str, Any] = {"entry_point": "animat:Env", "vector_entry_point": "animat:VectorEnv"}


def register_worlds() -> None:
    for name, limit in _native.time_limits():
        gymnasium.register(f"animat/{name}-v0", max_episode_steps=limit, kwargs={"world": name}, **ENTRY_POINTS)


def title(world: Path) -> str:
    return re.sub(r"\W+", "-", os.path.splitext(os.path.basename(world))[0]) or "world"


def spec(world: Path, max_episode_steps: int | None, **kwargs: Any) -> EnvSpec:
    name = _options.name_of(world)
    if max_episode_steps is None:
        max_episode_steps = _options.for_an_env(world, None, None, kwargs["set"], kwargs["target"]).time_limit()
    limit = None if max_episode_steps == -1 else max_episode_steps
    return EnvSpec(
        f"animat/{title(world)}-v0", max_episode_steps=limit, kwargs={"world": name, **kwargs}, **ENTRY_POINTS
    )


def make(
    world: Path,
    agent: str | None = None,
    set: Settings = None,
    render_mode: str | None = None,
    *,
    continuous: bool = False,
    mind: Minds = None,
    target: str | None = None,
    max_episode_steps: int | None = None,
) -> gymnasium.Env[Observation, Any]:
    """A Gymnasium environment for one agent of a world.

    Args:
        world: A built-in name, or any file that `animat open` takes.
        agent: The agent that you decide for. It is the world's focus agent unless you name another.
        set: Parameters, as for `--set`: `{"world.step_limit": 80}`.
        render_mode: `"ansi"` or `"rgb_array"`.
        continuous: Whether an action is a `Box` of the role's controls, and not one of its named choices.
        mind: Minds for the other agents, by role: `{"ghost": "crisp-ghosts"}`.
        target: For a table of examples, the column to predict.
        max_episode_steps: The time limit, or -1 for none. A world with no limit of its own has one by default.
    """
    kwargs = {"agent": agent, "set": set, "continuous": continuous, "mind": mind, "target": target}
    return gymnasium.make(spec(world, max_episode_steps, **kwargs), render_mode=render_mode)


def make_vec(
    world: Path,
    num_envs: int = 1,
    agent: str | None = None,
    set: Settings = None,
    render_mode: str | None = None,
    *,
    continuous: bool = False,
    mind: Minds = None,
    target: str | None = None,
    max_episode_steps: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    """`num_envs` copies of what `make` gives, stepped in Rust. `autoreset_mode` is any of Gymnasium's."""
    kwargs = {"agent": agent, "set": set, "continuous": continuous, "mind": mind, "target": target}
    wanted = spec(world, max_episode_steps, render_mode=render_mode, autoreset_mode=autoreset_mode, **kwargs)
    return gymnasium.make_vec(wanted, num_envs)


def parallel_env(
    world: Path,
    agents: Sequence[str] | str | None = None,
    set: Settings = None,
    render_mode: str | None = None,
    *,
    continuous: bool = False,
    mind: Minds = None,
    max_cycles: int | None = None,
) -> ParallelEnv:
    """A PettingZoo parallel environment. It needs the extra `animat[pettingzoo]`.

    Args:
        agents: The agents or the roles that you decide for. The others keep their minds. By default you take all.
        continuous: Whether the agents that have controls are given a `Box` of them.
        max_cycles: The time limit, or -1 for none.

    The other arguments are those of `make`.
    """
    _options.extra("pettingzoo")
    from ._parallel import ParallelEnv

    sim = _options.for_an_env(world, None, mind, set, None)
    return ParallelEnv(f"animat_{title(world)}_v0", sim, agents, render_mode, continuous, max_cycles)
