"""A world of several agents as a PettingZoo parallel environment."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv as Base

from . import _native, _options, _spaces
from ._env import draw_seed
from ._native import Error
from ._spaces import Frame, Observation

Infos = dict[str, dict[str, Any]]


def chosen(sim: _native.Simulation, wanted: Sequence[str] | str | None) -> list[str]:
    """The agents that are named, by themselves or by their roles."""
    everyone = sim.agents()
    if wanted is None:
        return [name for name, _ in everyone]
    names = [wanted] if isinstance(wanted, str) else wanted
    of_role: dict[str, list[str]] = {}
    for name, role in everyone:
        of_role.setdefault(role, []).append(name)
    return list(dict.fromkeys(agent for name in names for agent in of_role.get(name, [name])))


class ParallelEnv(Base):
    """Some agents of a world, which act at once. `animat.parallel_env` describes the arguments.

    An agent whose episode ends leaves `agents`, and its own mind moves its body until the next reset.

    Attributes:
        senses: For each agent, the name of each number of its observation.
        actions: For each agent, the name of each action, or of each control if they are continuous.
    """

    def __init__(
        self,
        name: str,
        sim: _native.Simulation,
        agents: Sequence[str] | str | None,
        render_mode: str | None,
        continuous: bool,
        max_cycles: int | None,
    ) -> None:
        self.metadata = _spaces.METADATA | {"name": name, "is_parallelizable": True}
        self.render_mode = _spaces.checked_mode(render_mode)
        self.possible_agents = chosen(sim, agents)
        self.agents: list[str] = []
        limit = sim.time_limit() if max_cycles is None else None if max_cycles == -1 else max_cycles
        self._world = _native.Env(sim, self.possible_agents, limit, render_mode is not None)
        self._numbers = {agent: number for number, agent in enumerate(self.possible_agents)}
        self._is_seeded = False
        bodies = {agent: self._world.body(number) for agent, number in self._numbers.items()}
        if continuous and not any(body.controls for body in bodies.values()):
            raise Error("none of these agents has continuous controls")
        steers = {agent: continuous and bool(body.controls) for agent, body in bodies.items()}
        self.observation_spaces = {agent: _spaces.observation_space(body) for agent, body in bodies.items()}
        self.action_spaces = {agent: _spaces.action_space(body, steers[agent]) for agent, body in bodies.items()}
        self.senses = {agent: body.senses for agent, body in bodies.items()}
        self.actions = {agent: _spaces.action_names(body, steers[agent]) for agent, body in bodies.items()}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Begins an episode for every agent."""
        if seed is None and not self._is_seeded:
            seed = draw_seed(np.random.default_rng())
        self._world.reset(_options.seed_of(seed))
        self._is_seeded = True
        self.agents = list(self.possible_agents)
        observations = {agent: self._world.observe(number) for agent, number in self._numbers.items()}
        return observations, {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Takes an action for each of `agents`."""
        acting = self.agents
        missing = [agent for agent in acting if agent not in actions]
        if missing:
            raise Error(f"there is no action for `{missing[0]}`; leave it out of `agents` for it to keep its mind")
        given = [(self._numbers[agent], _spaces.plain_action(actions[agent])) for agent in acting]
        steps = dict(zip(acting, self._world.step_all(given) if given else []))
        self.agents = [agent for agent, (_, _, terminated, truncated) in steps.items() if not (terminated or truncated)]
        return (
            {agent: step[0] for agent, step in steps.items()},
            {agent: step[1] for agent, step in steps.items()},
            {agent: step[2] for agent, step in steps.items()},
            {agent: step[3] for agent, step in steps.items()},
            {agent: {} for agent in acting},
        )

    def render(self) -> Frame | None:
        """The map: as text with a legend, or as 480 rows of 640 pixels."""
        return _spaces.frame(self._world, self.render_mode)
