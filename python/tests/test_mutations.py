"""An agent that answers with seeded nonsense. `MUTANTS=5000 python/test -k mutations` makes it a long run."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from conftest import decisions

import animat
from animat import _native
from animat._copies import ORIGINAL, Copies
from animat._screen import StandIn
from animat._serving import Service

NUMBERS = [0, 1, 2, -1, 0.5, True, 255, 2**63, -(2**70), 1e38, 1e308, float("inf"), float("nan"), np.float32(2), 1j]
SCRAPS = [None, "", "n", "walk", "é\x1b\0", "\ud800", b"n", object(), np.zeros((2, 2)), np.zeros(0)]


def nonsense(dice, depth=0):
    kind = dice.randrange(5 if depth < 2 else 3)
    if kind < 3:
        return dice.choice(NUMBERS if kind else SCRAPS)
    items = [nonsense(dice, depth + 1) for _ in range(dice.choice([0, 1, 2, 2, 8]))]
    return items if kind == 3 else {dice.choice(NUMBERS + SCRAPS[:8]): item for item in items}


class Direct:
    """A link that stays in this process."""

    def __init__(self, agent):
        self.service = Service(None, Copies(agent, None), False)
        self.is_copy_due = False
        self.dropped = []

    def call(self, method, *arguments, is_quiet=False):
        return getattr(self.service, method)(*arguments)


def refusal(world, answer):
    workbench = _native.Workbench()
    workbench.add_agent("it", StandIn(Direct(lambda _: answer), ORIGINAL, 0, False))
    Path("t.jsonl").unlink(missing_ok=True)
    try:
        workbench.run(["animat", "run", world, "--mind=it", "--ticks=2", "--trace=t.jsonl", "--why"])
    except animat.Error as error:
        return str(error)
    assert len(decisions("t.jsonl")) == 2, answer
    return None


def some_are_refused(world, action):
    sound = {"action": action, "scores": {0: 1.0}, "why": "So.", "values": {"v": 3}, "explore": False}
    assert refusal(world, animat.Decision(**sound)) is None
    dice = random.Random(0)
    count = max(60, int(os.environ.get("MUTANTS", "0")))
    refused = 0
    for _ in range(count):
        answer = animat.Decision(**sound | {dice.choice(list(sound)): nonsense(dice)})
        if cause := refusal(world, answer):
            assert "tick 0" in cause and "panic" not in cause.lower(), (answer, cause)
            refused += 1
    assert 0 < refused < count


def test_an_answer_is_played_or_is_refused_with_its_tick():
    """A run takes over the signals of its process, so these have their own."""
    done = subprocess.run([sys.executable, __file__], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2000:]


if __name__ == "__main__":
    some_are_refused("maze4", 0)
    some_are_refused("arena-trap", [0.5, 0.5, 0.5])
