"""Clones a policy from demonstrations in maze4: python examples/clone_policy.py saves/demos/maze4-*.jsonl"""

import sys
from collections import Counter, defaultdict

import minari

import animat

if "maze4/shown-v0" in minari.list_local_datasets():
    minari.delete_dataset("maze4/shown-v0")
dataset = animat.to_minari(sys.argv[1:], "maze4/shown-v0", by=["human", "driver"])
votes: defaultdict[bytes, Counter[int]] = defaultdict(Counter)
for episode in dataset:
    for observation, action in zip(episode.observations, episode.actions):
        votes[observation.tobytes()][action] += 1

env = dataset.recover_environment()
steps = 0
for seed in range(100):
    observation, _ = env.reset(seed=seed)
    terminated = truncated = False
    while not (terminated or truncated):
        shown = votes[observation.tobytes()].most_common(1)
        observation, _, terminated, truncated, _ = env.step(shown[0][0] if shown else env.action_space.sample())
        steps += 1
print(f"From {dataset.total_steps} decisions, it takes {steps / 100:.1f} steps to the food.")
