"""Many copies of a world as one Gymnasium vector environment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _native, _options, _spaces
from ._env import draw_seed
from ._native import Error
from ._options import Minds, Path, Settings
from ._spaces import Observation

Info = dict[str, Any]


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    """Copies of a world that are stepped in Rust, without the GIL. `animat.make_vec` describes the arguments.

    It gives what `gymnasium.vector.SyncVectorEnv` would give with the same seeds. It can be copied and pickled.
    """

    def __init__(
        self,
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
    ) -> None:
        self.metadata = _spaces.METADATA | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.render_mode = _spaces.checked_mode(render_mode)
        self.num_envs = num_envs
        sim = _options.for_an_env(world, agent, mind, set, target)
        limit = None if max_episode_steps == -1 else max_episode_steps
        env = _native.Env(sim, [sim.focus()], limit, render_mode is not None)
        self._worlds = _native.Vector([env] * num_envs, self.metadata["autoreset_mode"].value)
        self._is_seeded = [False] * num_envs
        self._continuous = continuous
        body = env.body(0)
        self.single_observation_space = _spaces.observation_space(body)
        self.single_action_space = _spaces.action_space(body, continuous)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.senses: list[str] = body.senses
        self.actions: list[str] = _spaces.action_names(body, continuous)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Copy N gets `seed + N`, or its own from a list. `options["reset_mask"]` picks the copies to reset."""
        seeds: list[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, (int, np.integer)):
            super().reset(seed=int(seed))
            seeds = [int(seed) + index for index in range(self.num_envs)]
        else:
            seeds = list(seed)
        mask = [bool(is_picked) for is_picked in (options or {}).get("reset_mask", [True] * self.num_envs)]
        if not len(seeds) == len(mask) == self.num_envs:
            raise Error(f"expected {self.num_envs} seeds, and a reset_mask as long")
        for index in np.flatnonzero(mask):
            if seeds[index] is None and not self._is_seeded[index]:
                seeds[index] = draw_seed(self.np_random)
            self._is_seeded[index] = True
        return self._worlds.reset([_options.seed_of(seed) for seed in seeds], mask), {}

    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Takes a position for each copy, or a row of controls."""
        if not all(self._is_seeded):
            raise gymnasium.error.ResetNeeded("call reset before step")
        actions = np.asarray(actions)
        if actions.shape != self.action_space.shape or actions.dtype.kind not in ("iuf" if self._continuous else "biu"):
            raise Error(
                f"expected actions of {self.action_space.dtype} in the shape {self.action_space.shape}, "
                f"found {actions.dtype} in {actions.shape}"
            )
        actions = actions.astype(np.float32 if self._continuous else np.int64, copy=False)
        observations, rewards, terminations, truncations, last_observations = self._worlds.step(actions)
        info: Info = {}
        if len(last_observations):
            for index, last in zip(np.flatnonzero(terminations | truncations), last_observations):
                info = self._add_info(info, {"final_obs": last, "final_info": {}}, int(index))
        return observations, rewards, terminations, truncations, info

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each copy."""
        if self.render_mode is None:
            return None
        return tuple(_spaces.frame(env, self.render_mode) for env in self._worlds.envs())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_worlds": self._worlds.envs()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _worlds=_native.Vector(state["_worlds"], state["metadata"]["autoreset_mode"].value))
