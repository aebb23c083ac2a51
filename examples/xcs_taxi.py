"""XCS learns Gymnasium's Taxi, and says what it has learned: python examples/xcs_taxi.py"""

import gymnasium
from gymnasium.spaces import Dict, Discrete

import animat

# Taxi packs its state into one number. Unpacked, it gives rules that can be read.
parts = Dict([("row", Discrete(5)), ("column", Discrete(5)), ("passenger", Discrete(5)), ("destination", Discrete(4))])
taxi = gymnasium.make("Taxi-v4")
decode = taxi.get_wrapper_attr("decode")
env = gymnasium.wrappers.TransformObservation(taxi, lambda state: dict(zip(parts, decode(state))), parts)

sim = animat.load(env, mind="xcs", seed=1)
sim.run(episodes=6000)
sim.freeze()
sim.run(episodes=100)
print(f"return {sim.metrics['return']:.1f}")
print(*[rule for rule in sim.rules() if "dropoff" in rule and "payoff 20" in rule][:4], sep="\n")
