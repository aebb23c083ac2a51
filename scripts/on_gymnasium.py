"""Trains each mind on Gymnasium's tasks with default settings, and judges it frozen: pip install ."""

import statistics

import animat

SEEDS = range(1, 11)
TESTS = 100

for name, episodes in [("Taxi-v4", 6000), ("CartPole-v1", 3000)]:
    for mind in ["q-learning", "xcs", "random"]:
        returns = []
        for seed in SEEDS:
            sim = animat.load(f"gym:{name}", mind=mind, seed=seed)
            sim.run(episodes=0 if mind == "random" else episodes)
            sim.freeze()
            sim.run(episodes=TESTS)
            returns.append(sim.metrics["return"] or 0.0)
        spread = f"{min(returns):.1f} to {max(returns):.1f}"
        print(f"{name:12}{mind:11} median return {statistics.median(returns):.1f} ({spread})", flush=True)
