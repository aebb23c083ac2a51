"""A world as a Gymnasium environment, for one of its agents."""

from __future__ import annotations

from typing import Any

import gymnasium

from . import _native, _options, _spaces
from ._options import Minds, Path, Settings
from ._spaces import Frame, Observation


def draw_seed(generator: Any) -> int:
    """For a first reset that is given none."""
    return int(generator.integers(2**53))


class Env(gymnasium.Env[Observation, Any]):
    """One agent of a world. The other agents keep their minds. `animat.make` describes the arguments.

    `copy.deepcopy` and `pickle` give an environment that goes on exactly as this one does, even in mid-episode.

    Attributes:
        senses: The name of each number of an observation.
        symbols: For each symbolic sense, its symbols. An observation holds the position of one.
        actions: The name of each action, or of each control if they are continuous.
    """

    metadata = _spaces.METADATA

    def __init__(
        self,
        world: Path,
        agent: str | None = None,
        set: Settings = None,
        render_mode: str | None = None,
        *,
        continuous: bool = False,
        mind: Minds = None,
        target: str | None = None,
    ) -> None:
        self.render_mode = _spaces.checked_mode(render_mode)
        sim = _options.for_an_env(world, agent, mind, set, target)
        self._world = _native.Env(sim, [sim.focus()], None, render_mode is not None)
        self._is_seeded = False
        body = self._world.body(0)
        self.observation_space = _spaces.observation_space(body)
        self.action_space = _spaces.action_space(body, continuous)
        self.senses: list[str] = body.senses
        self.symbols: dict[str, list[str]] = {name: own for name, own in zip(body.senses, body.symbols) if own}
        self.actions: list[str] = _spaces.action_names(body, continuous)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins an episode. With no seed, just after an episode's own end, it is the world's next one."""
        super().reset(seed=seed)
        if seed is None and not self._is_seeded:
            seed = draw_seed(self.np_random)
        self._world.reset(_options.seed_of(seed))
        self._is_seeded = True
        return self._world.observe(0), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action's position or name, or the values of the controls."""
        try:
            observation, reward, terminated, truncated = self._world.step(action)
        except TypeError:
            observation, reward, terminated, truncated = self._world.step(_spaces.plain_action(action))
        return observation, reward, terminated, truncated, {}

    def render(self) -> Frame | None:
        """The map: as text with a legend, or as 480 rows of 640 pixels."""
        return _spaces.frame(self._world, self.render_mode)

    @property
    def metrics(self) -> dict[str, float | None]:
        """The world's own measures, as `animat run` prints them."""
        return dict(self._world.metrics())
