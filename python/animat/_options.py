"""The options that every way of opening a world shares."""

from __future__ import annotations

import importlib
import json
import operator
import os
import re
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from . import _native
from ._native import Error

Path = str | os.PathLike[str]
Settings = Mapping[str, Any] | None
Minds = Path | Mapping[str, Path] | None

GYM_PREFIX = "gym:"


def name_of(world: Path) -> str:
    """A string may be a built-in name, or its Gymnasium ID. A `pathlib.Path` is always a file."""
    if not isinstance(world, str):
        return os.path.join(os.curdir, world)
    registered = re.fullmatch(r"animat/([\w-]+)-v0", world)
    return registered[1] if registered else world


def minds_of(mind: Minds) -> list[str]:
    """As `--mind` takes them."""
    if isinstance(mind, Mapping):
        return [f"{role}={name_of(wanted)}" for role, wanted in mind.items()]
    return [] if mind is None else [name_of(mind)]


def settings_of(settings: Settings) -> list[tuple[str, str]]:
    """As `--set` takes them."""

    def text(key: str, value: Any) -> str:
        if key.startswith("env.") or not isinstance(value, str):
            return json.dumps(value, default=lambda other: other.tolist() if hasattr(other, "tolist") else str(other))
        return value

    return [(key, text(key, value)) for key, value in (settings or {}).items()]


def seed_of(seed: int | None) -> int | None:
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise Error(f"seed: expected a whole number from 0 to 2**64 - 1, found {seed}")
    return seed


def options(
    agent: str | None, mind: Minds, settings: Settings, seed: int | None, target: str | None
) -> _native.Options:
    return _native.Options(agent, minds_of(mind), settings_of(settings), seed_of(seed), target)


def extra(name: str) -> ModuleType:
    """Imports an optional package, or says how to install it."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"this needs {name}: pip install 'animat[{name}]'", name=name) from error


def for_an_env(
    world: Path, agent: str | None, mind: Minds, settings: Settings, target: str | None
) -> _native.Simulation:
    """A table holds no rows out, since its senses' ranges would then differ from seed to seed."""
    settings = {"world.fold": 0, **(settings or {})} if target else settings
    return _native.Simulation(name_of(world), options(agent, mind, settings, None, target), None)
