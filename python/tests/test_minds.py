"""animat's minds from Python, and on Gymnasium's environments."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import gymnasium
import pytest
from conftest import ANIMAT, ROOT, Screen, command, decisions, summary

import animat


def test_python_and_the_command_make_the_same_run():
    sim = animat.load("maze5", mind="xcs", seed=1, set={"mind.population": 800})
    sim.run(episodes=100)
    twins = [sim.copy(), pickle.loads(pickle.dumps(sim))]
    wanted = summary("run", "maze5", "--seed", 1, "--set", "mind.population=800", "--episodes", 200)
    for each in [sim, *twins]:
        each.run(episodes=100)
        each.save("s.ron")
        assert (summary("show", "s.ron")["state_hash"], each.metrics) == (wanted["state_hash"], wanted["metrics"])
    assert sim.rules() == command("show", "s.ron", "--rules").stdout.splitlines()


@pytest.mark.parametrize("world", ["maze5", "gym:Taxi-v4"])
def test_ctrl_c_stops_a_run_between_two_ticks(world):
    sim = animat.load(world)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sim.run(ticks=10**12)
    tick = sim.tick
    sim.run(ticks=5)
    assert sim.tick == tick + 5


def test_a_run_on_an_environment_is_what_gymnasium_itself_gives():
    summary(
        "run",
        "gym:FrozenLake-v1",
        "--set",
        "env.is_slippery=False",
        "--mind",
        "random",
        "--ticks",
        200,
        "--trace",
        "t.jsonl",
    )
    env = gymnasium.make("FrozenLake-v1", is_slippery=False)
    state, _ = env.reset()
    for made in decisions("t.jsonl"):
        assert made["senses"] == {"state": state}
        state, reward, terminated, truncated, _ = env.step(["left", "down", "right", "up"].index(made["action"]))
        assert (made["reward"], made["done"]) == (reward, terminated or truncated)
        state = env.reset()[0] if made["done"] else state


def test_q_learning_learns_taxi_and_random_play_does_not():
    def frozen_return(mind, episodes):
        sim = animat.load("gym:Taxi-v4", mind=mind, seed=2)
        sim.run(episodes=episodes)
        sim.save("s.ron")
        return summary("run", "gym:Taxi-v4", "--mind", "s.ron", "--seed", 3, "--frozen", "--episodes", 50)["metrics"][
            "return"
        ]

    assert frozen_return("q-learning", 6000) >= 5
    assert frozen_return("random", 1) < -200


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1", "Blackjack-v1"])
def test_the_command_and_the_package_agree_on_each_kind_of_space(name):
    sim = animat.load(gymnasium.make(name), mind="xcs", seed=1)
    sim.run(ticks=500)
    assert sim.metrics == summary("run", f"gym:{name}", "--mind", "xcs", "--seed", 1, "--ticks", 500)["metrics"]


def test_an_environments_exception_is_the_cause_of_the_error():
    class Broken(gymnasium.Wrapper):
        def step(self, action):
            raise KeyError("wheel")

    sim = animat.load(Broken(gymnasium.make("Taxi-v4")))
    with pytest.raises(animat.Error, match="tick 0 failed.*wheel") as raised:
        sim.run(ticks=3)
    assert isinstance(raised.value.__cause__, KeyError)


def test_a_wrong_name_and_an_odd_space_are_refused_by_name():
    assert "Did you mean: `Taxi`" in command("run", "gym:Taxo-v4").stderr
    env = gymnasium.make("Taxi-v4")
    env.observation_space = gymnasium.spaces.Text(4)
    with pytest.raises(animat.Error, match="`Text` space"):
        animat.load(env)


def test_no_file_of_the_folder_is_imported_unless_it_is_named():
    Path("gymnasium.py").write_text("open('imported', 'w')")
    Path("mine.py").write_text("import gymnasium\ngymnasium.register('Mine-v0', 'gymnasium.envs.toy_text:TaxiEnv')")
    for name in ["gym:Taxi-v4", "gym:mine:Mine-v0"]:
        assert summary("run", name, "--ticks", 3)["tick"] == 3
    assert not Path("imported").exists()


def test_an_environment_draws_itself_and_branches_from_the_past():
    with Screen(*ANIMAT, "open", "gym:Taxi-v4", "--mind", "random") as screen:
        screen.goto(40).goto(25).shows("+---------+").press("t1234t").shows("tick 29 ")
        assert "The mind is autosaved" in screen.quit()
    summary("run", "gym:Taxi-v4", "--mind", "random", "--ticks", 30, "--trace", "t.jsonl")
    (shown,) = Path("saves/demos").glob("*.jsonl")
    assert decisions(shown)[0]["senses"] == decisions("t.jsonl")[25]["senses"]


def test_the_command_can_start_itself_again():
    assert command("bench", "grid", "--seconds", 0.01).returncode == 0


def test_the_example_of_a_driver_takes_all_the_food_that_it_sees():
    summary(
        "run",
        "woods1",
        "--ticks",
        300,
        "--trace",
        "t.jsonl",
        "--driver",
        f"'{sys.executable}' '{ROOT}/examples/driver.py'",
    )
    made = [
        (it["by"] == "driver", it["reward"] == 1000, "food" in it["senses"].values()) for it in decisions("t.jsonl")
    ]
    assert set(made) == {(True, True, True), (False, False, False)}


def test_the_example_of_xcs_on_taxi():
    printed = subprocess.check_output([sys.executable, ROOT / "examples/xcs_taxi.py"], text=True).splitlines()
    assert float(printed[0].split()[1]) >= 5
    assert len(printed) == 5 and all("passenger is 4" in rule for rule in printed[1:])
