"""What the workbench asks of your agent, and what it may answer."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Decision:
    """An action with its reasons. The workbench records them, so stepping back shows what the agent thought then.

    Attributes:
        action: A member of the action space, or an action's name.
        scores: A number for each action, in order or by action. Higher is better. The Why pane draws them as bars.
        why: A sentence.
        values: Numbers of your own, by name. They are plotted, and breakpoints read them as `why.NAME`.
        explore: Whether this episode is to be left out of the world's metrics.
    """

    action: Any
    scores: ArrayLike | Mapping[Any, float] | None = None
    why: str = ""
    values: Mapping[str, float] | None = None
    explore: bool = False


class Agent(Protocol):
    """Any object with an `act`. It may also have a method that is told of each step, even one that you drove:

    `learn(observation, action, reward, after, terminated, truncated)`
    """

    def act(self, observation: Any, /) -> Any:
        """Returns an action, or a `Decision`."""
