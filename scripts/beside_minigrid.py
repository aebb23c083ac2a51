"""Steps a second of `door-key` through Gymnasium, beside Minigrid's DoorKey-8x8: pip install . minigrid"""

import statistics
import time
from typing import Any

import gymnasium

import animat

ROUNDS = 5
SECONDS = 1.5
COPIES = 256


def rate(env: Any, copies: int) -> float:
    """By CPU time, with random actions."""
    env.reset(seed=0)
    actions = [env.action_space.sample() for _ in range(500)]
    began = time.process_time()
    steps = 0
    while time.process_time() - began < SECONDS:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if copies == 1 and (terminated or truncated):
                env.reset()
        steps += len(actions) * copies
    return steps / (time.process_time() - began)


envs = {
    "Minigrid": (gymnasium.make("minigrid:MiniGrid-DoorKey-8x8-v0"), 1),
    "door-key": (animat.make("door-key"), 1),
    f"door-key x {COPIES}": (animat.make_vec("door-key", COPIES), COPIES),
}
rounds = [[rate(*entry) for entry in envs.values()] for _ in range(ROUNDS)]
for index, name in enumerate(envs):
    speed = statistics.median(rates[index] for rates in rounds)
    ratios = sorted(rates[index] / rates[0] for rates in rounds)
    print(
        f"{name:16}{speed:12,.0f} steps/s, {statistics.median(ratios):.0f} times ({ratios[0]:.0f} to {ratios[-1]:.0f})"
    )
