"""Answers the workbench's calls to the user's agent and environment."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from . import _bridge, _outside, _spaces
from ._agent import Decision
from ._copies import Copies
from ._native import Error

Action = int | str | list[float]
Transition = tuple[list[float], tuple[int, list[float]], float, list[float], bool, bool]


class Service:
    """Each public method is one call that `_screen.py` can make."""

    def __init__(self, env: _bridge.Server | None, copies: Copies, continuous: bool) -> None:
        self.env = env
        self.copies = copies
        self.continuous = continuous
        self.actions = 0
        self.has_controls = False

    def answer(self, line: str) -> str:
        assert self.env
        try:
            return self.env.answer(line)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return json.dumps(_bridge.failure(error))

    def enter(self, role: str, actions: int, controls: int) -> None:
        if self.continuous and not controls:
            raise Error(f"the role `{role}` has no continuous controls")
        self.actions = actions
        self.has_controls = controls > 0

    def copy(self, number: int) -> tuple[int, int]:
        return self.copies.copy(number)

    def take_over(self, number: int) -> None:
        self.copies.make_live(number)

    def act(self, number: int, readings: list[float]) -> tuple[Any, ...]:
        with self.copies.calling(number) as agent:
            answer = getattr(agent, "act", agent)(self._observation(readings))
        if answer is None:
            raise Error("`act` returned nothing; it must return an action or an animat.Decision")
        decision = answer if isinstance(answer, Decision) else Decision(answer)
        values = [
            (str(name), _number(name, value)) for name, value in (decision.values or {}).items() if value is not None
        ]
        why = " ".join(str(decision.why or "").split())
        action = self._position(decision.action)
        if isinstance(action, int) and self.has_controls and (self.env or self.continuous):
            action = [float(action)]
        # An agent that sets controls is told of controls.
        self.continuous |= self.has_controls and isinstance(action, list)
        return action, why, self._scores(decision.scores), values, bool(decision.explore)

    def learn(self, number: int, transition: Transition) -> None:
        before, action, reward, after, terminated, truncated = transition
        with self.copies.calling(number) as agent:
            if hasattr(agent, "learn"):
                reward = float(str(np.float32(reward)))
                agent.learn(
                    self._observation(before),
                    self._action(*action),
                    reward,
                    self._observation(after),
                    terminated,
                    truncated,
                )

    def _space(self) -> spaces.Space[Any] | None:
        return self.env.env.action_space if self.env else None

    def _observation(self, readings: list[float]) -> Any:
        if self.env:
            return _outside.observation_in(self.env.env.observation_space, iter(readings))
        return np.array(readings, np.float32)

    def _action(self, position: int, controls: list[float]) -> Any:
        """An action as the agent knows it."""
        space = self._space()
        if isinstance(space, spaces.Discrete):
            return position + int(space.start)
        if space is not None:
            return _bridge.action_in(space, controls)
        return np.array(controls, np.float32) if self.continuous else position

    def _position(self, action: Any) -> Action:
        """An action as the workbench knows it."""
        plain = _spaces.plain_action(_untracked(action))
        space = self._space()
        return plain - int(space.start) if isinstance(plain, int) and isinstance(space, spaces.Discrete) else plain

    def _scores(self, scores: Any) -> list[tuple[Action, float]]:
        if scores is None:
            return []
        if isinstance(scores, Mapping):
            return [(self._position(action), _number(action, score)) for action, score in scores.items()]
        row = np.asarray(_untracked(scores), float).ravel().tolist()
        if len(row) != self.actions:
            raise Error(f"there are {len(row)} scores for {self.actions} actions")
        return list(enumerate(row))


def _untracked(value: Any) -> Any:
    """A PyTorch tensor may have a gradient, or be on another device."""
    return value.detach().cpu() if hasattr(value, "detach") else value


def _number(name: Any, value: Any) -> float:
    try:
        return float(np.asarray(_untracked(value), float).item())
    except (TypeError, ValueError):
        raise Error(f"`{name}`: expected one number, found {value!r:.100}") from None
