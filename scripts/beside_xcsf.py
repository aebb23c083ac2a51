"""Times XCS in animat and in the xcsf package, in steps a CPU second, with equal populations.

    pip install xcsf numpy
    cargo build --release
    python3 scripts/beside_xcsf.py

Both learn from scratch on one thread, exploring in every other episode. The peer's time includes
its Python binding and these small worlds; the last column gives their share, which is measured by
running them with a random choice in the peer's place.
"""
import os
import random
import re
import resource
import subprocess
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"
import numpy as np
import xcsf

ANIMAT = Path(__file__).resolve().parent.parent / "target/release/animat"
STEPS = 50_000
WAYS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
BITS = {".": [0, 0], "O": [1, 0], "F": [1, 1]}


class Maze:
    inputs, actions = 16, 8

    def __init__(self):
        source = subprocess.check_output([ANIMAT, "show", "maze5", "--source"], text=True)
        self.rows = re.findall(r'"([.OF]+)"', source)
        self.views = {
            (x, y): np.array([bit for dx, dy in WAYS for bit in BITS[self.rows[y + dy][x + dx]]], float)
            for y, row in enumerate(self.rows) for x, tile in enumerate(row) if tile == "."
        }

    def start(self):
        self.at, self.steps = random.choice(list(self.views)), 0

    def sense(self):
        return self.views[self.at]

    def act(self, action):
        """Returns the reward, whether the episode came to its own end, and whether it is over."""
        x, y = self.at[0] + WAYS[action][0], self.at[1] + WAYS[action][1]
        self.at, self.steps = (x, y) if (x, y) in self.views else self.at, self.steps + 1
        fed = self.rows[y][x] == "F"
        return float(fed), fed, fed or self.steps == 50


class Multiplexer:
    inputs, actions = 20, 2

    def start(self):
        self.bits = f"{random.getrandbits(20):020b}"

    def sense(self):
        return np.array([bit == "1" for bit in self.bits], float)

    def act(self, action):
        return float(str(action) == self.bits[4 + int(self.bits[:4], 2)]), True, True


def seconds_in(world, peer):
    random.seed(0)
    began, steps, explore = time.process_time(), 0, False
    while steps < STEPS:
        world.start()
        over, explore = False, not explore
        peer and peer.init_trial()
        while not over and steps < STEPS:
            senses, steps = world.sense(), steps + 1
            peer and peer.init_step()
            reward, ended, over = world.act(peer.decision(senses, explore) if peer else random.randrange(world.actions))
            if peer:
                peer.update(reward, ended)
                peer.end_step()
        peer and peer.end_trial()
    return time.process_time() - began


def seconds_in_animat(name, population):
    used = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = used()
    command = [str(ANIMAT), "run", name, "--mind", "xcs", "--set", f"mind.population={population}", "--ticks", str(STEPS)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - before


# A name, its world, the population, the share of wildcards, and the steps between runs of the genetic algorithm.
CASES: list[tuple[str, Maze | Multiplexer, int, float, int]] = [
    ("maze5", Maze(), 3000, 0.3, 100),
    ("mux20", Multiplexer(), 2000, 0.5, 25),
]

print("| world | rules | animat | xcsf | ratio | Python's share |\n|---|---|---|---|---|---|")
for name, world, population, wildcards, interval in CASES:
    peer = xcsf.XCS(
        x_dim=world.inputs, y_dim=1, n_actions=world.actions, pop_size=population, pop_init=False,
        random_state=1, omp_num_threads=1, beta=0.2, gamma=0.71, e0=0.005, p_explore=1,
        ea={"theta_ea": interval, "subsumption": True}, action={"type": "integer"}, prediction={"type": "constant"},
        condition={"type": "ternary", "args": {"bits": 1, "p_dontcare": wildcards}},
    )
    theirs, ours = seconds_in(world, peer), sorted(seconds_in_animat(name, population) for _ in range(5))[2]
    share = seconds_in(world, None) / theirs
    print(f"| {name} | {population} | {STEPS / ours:,.0f} | {STEPS / theirs:,.0f} | {theirs / ours:.0f} | {share:.1%} |")
