"""A role's senses and actions as Gymnasium's spaces, and actions as the library takes them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._native import Error

Observation = NDArray[np.float32]
Frame = str | NDArray[np.uint8]

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 5}


def box(low: Sequence[float], high: Sequence[float]) -> spaces.Box:
    return spaces.Box(np.array(low, np.float32), np.array(high, np.float32))


def observation_space(body: _native.Body) -> spaces.Space[Any]:
    return box(body.low, body.high)


def action_space(body: _native.Body, continuous: bool) -> spaces.Space[Any]:
    if not continuous:
        return spaces.Discrete(len(body.actions))
    if not body.controls:
        raise Error(f"the role `{body.role}` has no continuous controls")
    return box([low for _, low, _ in body.controls], [high for _, _, high in body.controls])


def action_names(body: _native.Body, continuous: bool) -> list[str]:
    return [name for name, _, _ in body.controls] if continuous else body.actions


def plain_action(action: Any) -> int | str | list[float]:
    """A position, a name, or the values of the controls."""
    if isinstance(action, str):
        return action
    values = np.asarray(action)
    if values.dtype.kind not in "biuf":
        raise Error(f"expected an action, found {action!r:.100}")
    if values.size == 1 and values.dtype.kind != "f":
        return int(values.item())
    return [float(value) for value in values.ravel()]


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *METADATA["render_modes"]):
        raise Error(f"render_mode: expected ansi or rgb_array, found `{render_mode}`; `animat.open` shows a world live")
    return render_mode


def frame(env: _native.Env, render_mode: str | None) -> Frame | None:
    if render_mode is None:
        return None
    return env.text() if render_mode == "ansi" else env.image()
