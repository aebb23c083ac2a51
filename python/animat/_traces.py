"""Traces and demonstrations as data."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces

from . import _native, _options, _spaces
from ._native import Error
from ._options import Path

if TYPE_CHECKING:
    import minari
    import pandas

Json = dict[str, Any]

COLUMNS = ["tick", "episode", "agent", "role", "by", "explore", "action", "reward", "done", "truncated"]
DECIDERS = ("human", "driver", "mind")


def read(path: Path) -> tuple[Json, list[Json]]:
    """The header, and the decisions that stand."""
    header, lines = _native.read_trace(path)
    return json.loads(header), [{"truncated": False} | json.loads(line) for line in lines]


def read_trace(path: Path) -> pandas.DataFrame:
    """A trace as a table, with a row for each decision that has not been retracted. It needs `animat[pandas]`.

    Each sense has a column, such as `senses.n`. `frame.attrs` holds the trace's header.
    """
    library = _options.extra("pandas")
    header, decisions = read(path)
    frame = library.json_normalize(decisions)
    frame = frame.reindex(columns=COLUMNS + [column for column in frame.columns if column not in COLUMNS])
    frame["reward"] = frame["reward"].astype(float)
    frame.attrs = header
    return frame


class Coding:
    """Turns a role's decisions into members of the spaces that `animat.make` gives it."""

    def __init__(self, role: Json, decisions: Sequence[Json], continuous: bool) -> None:
        self.senses = role["senses"]
        self.actions = {name: position for position, name in enumerate(role["actions"])}
        self.controls = [control["name"] for control in role["controls"]] if continuous else []
        self.presets = role.get("presets", [])
        self.positions = [{name: at for at, name in enumerate(sense.get("symbols", ()))} for sense in self.senses]
        ranges = np.array(
            [sense.get("range") or (0, max(len(sense["symbols"]), 2) - 1) for sense in self.senses], np.float32
        )
        low, high = ranges.T
        self.absent = np.minimum(low - 1, np.nextafter(low, np.float32(-np.inf)))
        low = np.where([sense.get("optional", False) for sense in self.senses], self.absent, low)
        # An outside environment may overshoot its ranges, and older traces do not say which senses can be absent.
        seen = np.array(
            [self.observation(made[key]) for made in decisions for key in ("senses", "last_senses") if key in made]
        )
        self.observation_space = spaces.Box(np.minimum(low, seen.min(0)), np.maximum(high, seen.max(0)))
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(self.actions))
        if continuous:
            self.action_space = _spaces.box(*zip(*(control["range"] for control in role["controls"])))

    def observation(self, senses: Json) -> _spaces.Observation:
        readings = (senses[sense["name"]] for sense in self.senses)
        numbers = [
            absent if reading is None else positions[reading] if positions else reading
            for reading, positions, absent in zip(readings, self.positions, self.absent)
        ]
        return np.array(numbers, np.float32)

    def action(self, made: Json) -> Any:
        position = self.actions[made["action"]]
        if not self.controls:
            return position
        values = [made["controls"][name] for name in self.controls] if "controls" in made else self.presets[position]
        return np.array(values, np.float32)


def stretches(decisions: Sequence[Json], by: Collection[str]) -> Iterator[tuple[list[Json], Json]]:
    """Each unbroken run of one agent's wanted decisions within an episode, with the senses that it ended on."""
    stories: dict[str, list[Json]] = {}
    for made in decisions:
        stories.setdefault(made["agent"], []).append(made)
    for story in stories.values():
        stretch: list[Json] = []
        for made, following in zip(story, [*story[1:], None]):
            if made["by"] not in by:
                continue
            stretch.append(made)
            if following is None or made["done"] or following["tick"] != made["tick"] + 1:
                yield stretch, made.get("last_senses") or made["senses"]
                stretch = []
            elif following["by"] not in by:
                yield stretch, following["senses"]
                stretch = []


def built_in_env(world: str, coding: Coding) -> gymnasium.Env[Any, Any] | None:
    """The environment that Minari can make again, if the traces are of a built-in world's focus agent."""
    name = f"animat/{world}-v0"
    if name not in gymnasium.registry or coding.controls:
        return None
    env = gymnasium.make(name)
    return env if (env.observation_space, env.action_space) == (coding.observation_space, coding.action_space) else None


def to_minari(
    traces: Path | Sequence[Path],
    dataset_id: str,
    *,
    by: str | Collection[str] = DECIDERS,
    role: str | None = None,
    continuous: bool | None = None,
    **metadata: Any,
) -> minari.MinariDataset:
    """Writes traces as a local Minari data set, which `minari.load_dataset` then opens. It needs `animat[minari]`.

    Observations and actions are those of `animat.make`.
    A takeover that stops in mid-episode becomes a truncated episode. Where a trace does not hold the observation
    after its last step, the one before is repeated.

    Args:
        traces: Traces or demonstrations, of one kind of body.
        dataset_id: Such as `"maze5/mine-v0"`.
        by: Whose decisions to keep: any of `"human"`, `"driver"` and `"mind"`.
        role: The role whose decisions to keep, if the traces have several.
        continuous: Whether the actions are a `Box` of the role's controls. By default they are if a decision set
            them, or if the world is a Gymnasium environment that takes them.
        metadata: Passed on to Minari, such as `author` and `description`.
    """
    library = _options.extra("minari")
    check_id(dataset_id)
    wanted = [by] if isinstance(by, str) else list(by)
    if not set(wanted) <= set(DECIDERS):
        raise Error(f"by: expected any of {', '.join(DECIDERS)}, found {by!r}")
    paths = [traces] if isinstance(traces, (str, os.PathLike)) else list(traces)
    files = [(path, *read(path)) for path in paths]
    roles = {made["role"] for _, _, decisions in files for made in decisions if made["by"] in wanted}
    if role is None and len(roles) > 1:
        raise Error(f"the traces have several roles; choose one of {', '.join(sorted(roles))} with `role=`")
    role = role or next(iter(roles), None)
    if role is None or role not in roles:
        raise Error("the traces hold no such decision")

    files = [(path, header, [made for made in decisions if made["role"] == role]) for path, header, decisions in files]
    files = [file for file in files if file[2]]
    first_path, first_header, _ = files[0]
    for path, header, _ in files:
        if outline(path, header, role) != outline(first_path, first_header, role):
            raise Error(f"{path}: its senses or actions differ from those of {first_path}")
    everything = [made for _, _, decisions in files for made in decisions]
    described = first_header["roles"][role]
    can_steer = all(described.get("presets", [[]])) or all("controls" in made for made in everything)
    if continuous is None:
        is_gymnasiums = first_header["world"].startswith(_options.GYM_PREFIX)
        continuous = can_steer and (is_gymnasiums or any("controls" in made for made in everything))
    if continuous and not can_steer:
        raise Error(f"the traces do not give the controls of `{role}` for every decision")
    try:
        coding = Coding(described, everything, continuous)
        runs = [run for _, _, decisions in files for run in stretches(decisions, wanted)]
        episodes = [episode(number, stretch, last, coding) for number, (stretch, last) in enumerate(runs)]
    except KeyError as error:
        raise Error(f"a decision does not fit its trace's header, at {error}") from None

    about = (
        f"Decisions by {', '.join(sorted({made['by'] for run, _ in runs for made in run}))} in {first_header['world']}"
    )
    arguments = {"description": about, "env": built_in_env(first_header["world"], coding)} | metadata
    with warnings.catch_warnings():
        # Minari asks for each piece of metadata that a published data set should have.
        warnings.filterwarnings("ignore", message=r".*(is set to None|env_spec is None)")
        return library.create_dataset_from_buffers(
            dataset_id,
            episodes,
            observation_space=coding.observation_space,
            action_space=coding.action_space,
            **arguments,
        )


def check_id(dataset_id: str) -> None:
    """Minari would make a folder before it found a fault, and could then no longer list its data sets."""
    from minari.dataset.minari_dataset import parse_dataset_id
    from minari.storage import get_dataset_path

    try:
        parse_dataset_id(dataset_id)
    except (TypeError, ValueError):
        raise Error(f"`{dataset_id}` is no ID for Minari; expected one such as `maze5/mine-v0`") from None
    if get_dataset_path(dataset_id).exists():
        raise Error(f"there is a data set `{dataset_id}` already; `minari.delete_dataset` removes it")


def outline(path: Path, header: Json, role: str) -> tuple[Any, ...]:
    """What two traces must share for their decisions to be coded alike."""
    try:
        described = header["roles"][role]
        return [(sense["name"], sense.get("symbols")) for sense in described["senses"]], described["actions"]
    except (KeyError, TypeError):
        raise Error(f"{path}: its header does not describe the role `{role}`") from None


def episode(number: int, stretch: Sequence[Json], last: Json, coding: Coding) -> Any:
    from minari.data_collector import EpisodeBuffer

    is_terminated = stretch[-1]["done"] and not stretch[-1]["truncated"]
    earlier = [False] * (len(stretch) - 1)
    return EpisodeBuffer(
        id=number,
        observations=np.array([coding.observation(senses) for senses in [*(made["senses"] for made in stretch), last]]),
        actions=np.array([coding.action(made) for made in stretch]),
        rewards=[float(made["reward"]) for made in stretch],
        terminations=[*earlier, is_terminated],
        truncations=[*earlier, not is_terminated],
    )
