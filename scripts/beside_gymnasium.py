"""Checks the built-in grid worlds against Gymnasium and Minigrid, state by state.

    pip install gymnasium minigrid
    cargo build --release
    python3 scripts/beside_gymnasium.py

Each world is played at random. For Gymnasium, every outcome must be one that its table of transitions allows, and
about as frequent. Minigrid is given the same layout and the same actions, and must see and earn the same.
"""
import json
import math
import os
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import gymnasium
from minigrid.core.constants import IDX_TO_OBJECT
from minigrid.core.grid import Grid
from minigrid.core.world_object import Door, Goal, Key

ANIMAT = os.environ.get("ANIMAT", str(Path(__file__).resolve().parent.parent / "target/release/animat"))
STANDS = [(0, 0), (4, 0), (0, 4), (3, 4)]
MINIGRID_ACTIONS = ["left", "right", "forward", "pickup", "drop", "toggle", "done"]

Decision = dict[str, Any]
# The next state, or None if the episode ends, and the reward.
Outcome = tuple[int | None, float]


def played(world: str, ticks: int, *flags: str) -> Iterator[Decision]:
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.jsonl"
        command = [ANIMAT, "run", world, "--mind", "random", "--ticks", str(ticks), "--trace", str(trace), *flags]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with trace.open() as lines:
            next(lines)
            yield from map(json.loads, lines)


def tile_of(width: int) -> Callable[[Decision], int]:
    return lambda decision: int(decision["pos"][1]) * width + int(decision["pos"][0])


def taxi_state(decision: Decision) -> int:
    senses = decision["senses"]
    passenger = 4 if senses["has.passenger"] else STANDS.index((senses["passenger.x"], senses["passenger.y"]))
    destination = STANDS.index((senses["destination.x"], senses["destination.y"]))
    return (tile_of(5)(decision) * 5 + passenger) * 4 + destination


def beside_table(world: str, name: str, actions: list[str], state_of: Callable[[Decision], int]) -> None:
    table = gymnasium.make(name).unwrapped.P  # type: ignore[attr-defined]
    seen: dict[tuple[int, int], Counter[Outcome]] = defaultdict(Counter)
    for decision, following in pairwise(played(world, 1_000_000)):
        if not decision.get("truncated"):
            outcome = None if decision["done"] else state_of(following), decision["reward"]
            seen[state_of(decision), actions.index(decision["action"])][outcome] += 1
    for (state, action), counts in seen.items():
        chances: dict[Outcome, float] = defaultdict(float)
        for chance, after, reward, has_ended in table[state][action]:
            chances[None if has_ended else after, reward] += chance
        total = counts.total()
        is_near = all(abs(counts[outcome] / total - chance) < 2.5 / math.sqrt(total) for outcome, chance in chances.items())
        assert set(counts) <= set(chances) and is_near, (world, state, actions[action], counts, chances)
    print(f"{world}: {len(seen)} pairs of a state and an action agree with {name}")


def lay_out(env: Any, senses: dict[str, Any]) -> None:
    env.reset()
    column, row = int(senses["door.locked.x"]), int(senses["door.locked.y"])
    env.grid = Grid(8, 8)
    env.grid.wall_rect(0, 0, 8, 8)
    env.grid.vert_wall(column, 0)
    env.put_obj(Goal(), 6, 6)
    env.put_obj(Door("yellow", is_locked=True), column, row)
    env.put_obj(Key("yellow"), int(senses["key.x"]), int(senses["key.y"]))
    env.agent_pos = int(senses["x"]), int(senses["y"])
    env.agent_dir = "eswn".index(senses["facing"])


def view_of(env: Any) -> dict[str, str]:
    """Minigrid's view, in the names of our senses and things."""
    view = {}
    for column, cells in enumerate(env.gen_obs()["image"]):
        for row, (kind, _, state) in enumerate(cells):
            right, ahead = column - 3, 6 - row
            parts = [f"ahead{ahead}"] * (ahead > 0) + [f"{'left' if right < 0 else 'right'}{abs(right)}"] * (right != 0)
            doors = ["door.open", "door.closed", "door.locked"]
            thing = IDX_TO_OBJECT[kind]
            view[".".join(parts) or "hands"] = {"empty": "floor", "door": doors[state]}.get(thing, thing)
    return view


def beside_minigrid() -> None:
    # More senses tell where things were put. They change nothing else.
    source = subprocess.check_output([ANIMAT, "show", "door-key", "--source"], text=True)
    env: Any = gymnasium.make("MiniGrid-DoorKey-8x8-v0").unwrapped
    steps = successes = 0
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder) / "door-key.ron"
        world.write_text(source.replace('"view 7", "facing"', '"view 7", "facing", "position", "things"'))
        is_new = True
        for decision in played(str(world), 150_000):
            senses = decision["senses"]
            if is_new:
                lay_out(env, senses)
            assert view_of(env).items() <= senses.items(), decision["tick"]
            assert ((senses["x"], senses["y"]), senses["facing"]) == (tuple(env.agent_pos), "eswn"[env.agent_dir])
            _, reward, has_ended, is_cut_short, _ = env.step(MINIGRID_ACTIONS.index(decision["action"]))
            is_new = has_ended or is_cut_short
            assert abs(reward - decision["reward"]) < 1e-6 and is_new == decision["done"], decision["tick"]
            steps += 1
            successes += has_ended
    assert successes > 0
    print(f"door-key: {steps} views and outcomes agree with Minigrid, with {successes} successes among them")


beside_table("frozen-lake", "FrozenLake-v1", ["w", "s", "e", "n"], tile_of(4))
beside_table("cliff-walk", "CliffWalking-v1", ["n", "e", "s", "w"], tile_of(12))
beside_table("taxi", "Taxi-v4", ["s", "n", "e", "w", "pickup", "dropoff"], taxi_state)
beside_minigrid()
