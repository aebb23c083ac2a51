"""Serves a Gymnasium environment by the protocol of `animat --env`.

The binary holds this file and runs it for `gym:ID`, so it needs nothing but Gymnasium. The Python package has it
too, as `animat._bridge`.
"""

from __future__ import annotations

import base64
import enum
import json
import math
import os
import sys
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gymnasium import Env, Space

Json = dict[str, Any]

# No terminal shows more pixels than this along a side.
MOST_PIXELS = 240
DRAWN_MODES = ("ansi", "rgb_array")

# The senses and the actions of Gymnasium's own environments, which give only numbers.
NAMES: dict[str, tuple[str, str]] = {
    "AcrobotEnv": ("cos1 sin1 cos2 sin2 spin1 spin2", "left none right"),
    "BlackjackEnv": ("hand dealer ace", "stick hit"),
    "CartPoleEnv": ("position velocity angle spin", "left right"),
    "CliffWalkingEnv": ("", "up right down left"),
    "FrozenLakeEnv": ("", "left down right up"),
    "LunarLander": ("x y vx vy angle spin left_leg right_leg", "none left main right"),
    "MountainCarEnv": ("position velocity", "left none right"),
    "PendulumEnv": ("cos sin spin", "torque"),
    "TaxiEnv": ("", "south north east west pickup dropoff"),
}


def plain(value: Any) -> Any:
    """A NumPy value as JSON can hold it."""
    return value.tolist()


def describe(space: Space[Any], names: list[str] | None = None) -> Json:
    """A space as the protocol has it. Names that do not fit it are left out."""
    from gymnasium import spaces

    def bounds(values: Any) -> list[float | None]:
        return [value if math.isfinite(value) else None for value in values.astype(float).ravel().tolist()]

    described: Json
    if isinstance(space, spaces.Discrete):
        count = int(space.n)
        described = {"type": "Discrete", "n": count, "start": int(space.start)}
    elif isinstance(space, spaces.Box):
        count = space.low.size
        described = {"type": "Box", "shape": space.shape, "integer": space.low.dtype.kind != "f"}
        described |= {"low": bounds(space.low), "high": bounds(space.high)}
    elif isinstance(space, spaces.MultiDiscrete):
        count = space.nvec.size
        described = {"type": "MultiDiscrete", "nvec": space.nvec, "start": space.start}
    elif isinstance(space, spaces.Tuple):
        count = len(space)
        described = {"type": "Tuple", "spaces": [describe(member) for member in space.spaces]}
    elif isinstance(space, spaces.Dict):
        return {"type": "Dict", "spaces": {key: describe(member) for key, member in space.spaces.items()}}
    else:
        return {"type": type(space).__name__}
    return described | ({"names": names} if names and len(set(names)) == len(names) == count else {})


def names_of(env: Env[Any, Any]) -> tuple[list[str], list[str]]:
    """The names of the senses and of the actions, where the environment or one of its wrappers has any."""
    inner = env.unwrapped
    is_gymnasiums = type(inner).__module__.startswith("gymnasium.")
    usual = NAMES.get(type(inner).__name__, ("", "")) if is_gymnasiums else ("", "")

    def given(attribute: str, space: str, otherwise: str) -> list[str]:
        layer: Any = env
        # Names from below a wrapper that changes the space are not about this one.
        while not hasattr(layer, attribute) and layer is not inner:
            if getattr(layer.env, space) != getattr(env, space):
                return []
            layer = layer.env
        found = getattr(layer, attribute, None)
        if isinstance(found, enum.EnumMeta):
            return list(found.__members__)
        if isinstance(found, (list, tuple)) and all(isinstance(name, str) for name in found):
            return list(found)
        return otherwise.split()

    return given("senses", "observation_space", usual[0]), given("actions", "action_space", usual[1])


def shrunk(image: Any) -> Any:
    """Each pixel is the mean of the diagonal of its square, which is quick and loses no thin line."""
    import numpy as np

    pixels = np.asarray(image)[:, :, :3]
    side = min(math.ceil(max(pixels.shape[:2]) / MOST_PIXELS), *pixels.shape[:2])
    rows = pixels.shape[0] // side
    columns = pixels.shape[1] // side
    total = np.zeros((rows, columns, 3), np.uint32)
    for step in range(side):
        total += pixels[step::side, step::side][:rows, :columns].astype(np.uint8, copy=False)
    return (total // side).astype(np.uint8)


def failure(error: BaseException) -> Json:
    """An exception as an answer: one line, and its traceback from where the user's code begins."""
    frames = error.__traceback__
    while frames and (
        frames.tb_frame.f_globals is globals() or frames.tb_frame.f_globals.get("__package__") == "animat"
    ):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames) if frames else []
    return {"error": " ".join(f"{type(error).__name__}: {error}".split()), "traceback": "".join(lines)}


class Server:
    """Answers each request about one environment."""

    env: Env[Any, Any]

    def __init__(self, make: Callable[[Json, bool], Env[Any, Any]], name: str) -> None:
        """`make` is given the settings, and whether anyone is watching."""
        self.make = make
        self.name = name

    def answer(self, line: str) -> str:
        """The answer to a line. An exception is left to the caller."""
        request = json.loads(line)
        if "step" in request:
            answer = self.step(request["step"])
        elif "reset" in request:
            answer = {"observation": self.env.reset(seed=request["seed"])[0]}
        elif "render" in request:
            answer = self.render()
        else:
            answer = self.greet(request["settings"], request["watched"])
        try:
            return json.dumps(answer, default=plain, allow_nan=False)
        except (ValueError, AttributeError, TypeError):
            return json.dumps({"error": f"it gave something that is no finite number: {answer!r:.200}"})

    def greet(self, settings: Json, is_watched: bool) -> Json:
        from gymnasium import spaces

        self.env = self.make(settings, is_watched)
        senses, actions = names_of(self.env)
        is_one_number = isinstance(self.env.observation_space, spaces.Discrete)
        return {
            "name": self.name,
            "observation_space": describe(self.env.observation_space, None if is_one_number else senses),
            "action_space": describe(self.env.action_space, actions),
            "renders": self.env.render_mode in DRAWN_MODES,
        }

    def step(self, action: Any) -> Json:
        observation, reward, terminated, truncated, info = self.env.step(action_in(self.env.action_space, action))
        answer = {"observation": observation, "reward": float(reward)}
        answer |= {"terminated": bool(terminated), "truncated": bool(truncated)}
        return answer | ({"success": bool(info["is_success"])} if "is_success" in info else {})

    def render(self) -> Json:
        # A replay draws nothing, so drawing must not use up the environment's random numbers.
        generator = self.env.np_random.bit_generator
        state = generator.state
        frame: Any = self.env.render()
        generator.state = state
        if frame is None:
            return {}
        if self.env.render_mode == "ansi":
            return {"text": frame.getvalue() if hasattr(frame, "getvalue") else str(frame)}
        pixels = shrunk(frame)
        rgb = base64.b64encode(pixels.tobytes()).decode()
        return {"image": {"width": pixels.shape[1], "height": pixels.shape[0], "rgb": rgb}}


def action_in(space: Any, action: int | list[float]) -> Any:
    """An action as the protocol has it, as a member of its space."""
    import numpy as np

    if not isinstance(action, list):
        return action
    # A bound may have been rounded outwards on its way here.
    values = np.clip(np.reshape(action, space.shape), space.low, space.high)
    return (values if np.dtype(space.dtype).kind == "f" else np.rint(values)).astype(space.dtype)


def drawn_mode(env: Env[Any, Any]) -> str | None:
    """The best of the environment's ways to draw itself. A terminal shows text better than pixels."""
    return next((mode for mode in DRAWN_MODES if mode in env.metadata.get("render_modes", ())), None)


def maker(name: str) -> Callable[[Json, bool], Env[Any, Any]]:
    """Makes the environment of an ID, which may be `MODULE:ID`."""

    def make(settings: Json, is_watched: bool) -> Env[Any, Any]:
        import gymnasium

        env = gymnasium.make(name, **settings)
        if not is_watched or "render_mode" in settings or drawn_mode(env) is None:
            return env
        env.close()
        return gymnasium.make(name, render_mode=drawn_mode(env), **settings)

    return make


def main(name: str) -> None:
    # Whatever the environment prints must stay out of the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    if ":" in name:
        sys.path.append(os.getcwd())

    def make(settings: Json, is_watched: bool) -> Env[Any, Any]:
        if settings.get("render_mode") != "human":
            os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
        return maker(name)(settings, is_watched)

    server = Server(make, f"gym:{name}")
    for line in sys.stdin:
        try:
            answer = server.answer(line)
        except Exception as error:  # noqa: BLE001
            answer = json.dumps(failure(error) if hasattr(server, "env") else failure_to_start(error))
        sys.stderr.flush()
        print(answer, file=answers, flush=True)
    if hasattr(server, "env"):
        server.env.close()


def failure_to_start(error: Exception) -> Json:
    """A wrong name, or a missing library, needs no traceback."""
    if isinstance(error, ModuleNotFoundError) and error.name == "gymnasium":
        return {"error": f"{sys.executable} has no Gymnasium; install it there, or set $ANIMAT_PYTHON"}
    if type(error).__module__ == "gymnasium.error":
        return {"error": failure(error)["error"]}
    return failure(error)


if __name__ == "__main__":
    main(sys.argv[1])
