"""A Q-learner of your own, in the workbench: python examples/debug_agent.py"""

import numpy as np

import animat


class QLearner:
    def __init__(self, actions: int) -> None:
        self.q: dict[bytes, np.ndarray] = {}
        self.actions = actions
        self.random = np.random.default_rng(0)
        self.error = 0.0

    def row(self, observation: np.ndarray) -> np.ndarray:
        return self.q.setdefault(observation.tobytes(), np.zeros(self.actions))

    def act(self, observation: np.ndarray) -> animat.Decision:
        scores = self.row(observation)
        if self.random.random() < 0.1:
            action, why = self.random.integers(self.actions), "It explores."
        else:
            action, why = self.random.choice(np.flatnonzero(scores == scores.max())), "No action has a higher value."
        return animat.Decision(action, scores=scores, why=why, values={"error": self.error, "states": len(self.q)})

    def learn(
        self, observation: np.ndarray, action: int, reward: float, after: np.ndarray, terminated: bool, truncated: bool
    ) -> None:
        target = reward if terminated else reward + 0.7 * self.row(after).max()
        self.error = target - self.row(observation)[action]
        self.row(observation)[action] += 0.5 * self.error
        if terminated:
            print("food!")


agent = QLearner(actions=8)
animat.open("maze4", agent=agent)
print(f"It has seen {len(agent.q)} states.")
