"""animat's worlds as Gymnasium and PettingZoo environments."""

import copy
import pickle
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import ROOT, command, decisions
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test import parallel_api_test, parallel_seed_test

import animat

WORLDS = [name for name in gymnasium.registry if name.startswith("animat/")]


def play(env, steps, seed):
    env.action_space.seed(seed)
    results = []
    for _ in range(steps):
        results.append(env.step(env.action_space.sample()))
        if any(results[-1][2:4]):
            results.append(env.reset())
    return results


@pytest.mark.parametrize("name", WORLDS)
def test_every_world_passes_the_checker_and_is_copied_in_mid_episode(name):
    env = gymnasium.make(name, max_episode_steps=70)
    check_env(env.unwrapped)
    env.reset(seed=3)
    play(env, 25, seed=1)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    future = play(env, 100, seed=2)
    assert all(result[0] in env.observation_space for result in future)
    for twin in twins:
        assert data_equivalence(play(twin, 100, seed=2), future, exact=True)


def test_an_environment_plays_the_run_that_the_command_does():
    command("run", "pacman", "--mind", "random", "--seed", 4, "--ticks", 300, "--trace", "t.jsonl")
    env = animat.make("pacman")
    observation, _ = env.reset(seed=4)
    symbols = env.unwrapped.symbols
    absences = 0

    def check(observation, senses):
        nonlocal absences
        for name, number, low in zip(env.unwrapped.senses, observation, env.observation_space.low):
            absences += senses[name] is None
            wanted = (
                low if senses[name] is None else symbols[name].index(senses[name]) if name in symbols else senses[name]
            )
            assert number == np.float32(wanted), name

    for made in decisions("t.jsonl"):
        check(observation, made["senses"])
        observation, reward, terminated, _, _ = env.step(env.unwrapped.actions.index(made["action"]))
        assert (reward, terminated) == (made["reward"], made["done"])
        if terminated:
            check(observation, made["last_senses"])
            observation, _ = env.reset()
    assert absences > 0


def test_a_users_file_ends_on_its_true_last_observation_and_frame_and_outlives_the_file():
    Path("row.ron").write_text(
        """(format: "animat-world", version: 1, kind: "grid", minds: {"agent": "random"}, setup: (
            map: ["@.G"], legend: {'@': "start", 'G': "goal"}, actions: ["e", "w"], senses: ["position"],
            rules: ["on goal: reward 1, end"]))"""
    )
    env = animat.make(Path("row.ron"), set={"world.step_limit": 3}, render_mode="ansi")
    check_env(env.unwrapped)
    Path("row.ron").unlink()
    env = pickle.loads(pickle.dumps(env))
    env.reset(seed=0)
    env.step("e")
    observation, *outcome, _ = env.step(0)
    assert (observation[0], *outcome) == (2, 1, True, False)
    assert env.render().splitlines()[0].index("@") == 4
    env.reset()
    assert env.render().startswith("@")
    assert [env.step("w")[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


def test_a_picture_follows_the_agent():
    env = animat.make("taxi", render_mode="rgb_array")
    env.reset(seed=0)
    frames = [env.render()]
    for action in "snew":
        env.step(action)
        frames.append(env.render())
    assert {frame.shape for frame in frames} == {(480, 640, 3)}
    assert len({frame.tobytes() for frame in frames}) >= 2


def test_a_world_without_episodes_has_a_time_limit():
    env = gymnasium.make("animat/juggler-v0")
    env.reset(seed=0)
    assert [env.step(0)[3] for _ in range(1500)] == [False] * 1499 + [True]


def test_controls_are_an_option():
    env = animat.make("sailing", continuous=True)
    check_env(env.unwrapped)

    def after(rudder):
        env.reset(seed=0)
        return [env.step(np.float32([rudder]))[0] for _ in range(20)][-1].tobytes()

    assert len({after(0.11), after(0.12), after(0.11)}) == 2
    with pytest.raises(animat.Error, match="no continuous controls"):
        animat.make("maze4", continuous=True)


def test_a_table_is_an_environment():
    env = animat.make(ROOT / "examples/seedlings.csv", target="outcome")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert data_equivalence(play(pickle.loads(pickle.dumps(env)), 20, 0), play(env, 20, 0))


@pytest.mark.parametrize("action", [8, -1, "up", 1.5, None, [1, 2]])
def test_a_wrong_action_is_refused(action):
    env = animat.make("maze4").unwrapped
    env.reset(seed=0)
    with pytest.raises(animat.Error, match="action"):
        env.step(action)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("world", "kwargs"), [("vault", {}), ("woods1", {}), ("sailing", {"continuous": True})])
def test_the_vector_gives_what_gymnasiums_own_does(world, kwargs, mode):
    name = f"animat/{world}-v0"
    kwargs = kwargs | {"num_envs": 5, "max_episode_steps": 12}
    ours = gymnasium.make_vec(name, autoreset_mode=mode, **kwargs)
    theirs = gymnasium.make_vec(name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **kwargs)
    assert isinstance(ours, animat.VectorEnv)
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7), exact=True)
    ours.action_space.seed(0)
    for step in range(60):
        ours = pickle.loads(pickle.dumps(ours)) if step % 4 == 0 else ours
        actions = ours.action_space.sample()
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True), step
        ended = result[2] | result[3]
        if mode == AutoresetMode.DISABLED and ended.any():
            assert data_equivalence(*(env.reset(options={"reset_mask": ended}) for env in (ours, theirs)), exact=True)


def test_the_vector_lets_go_of_the_gil():
    envs = animat.make_vec("pasture", 64)
    envs.reset(seed=0)
    seen = []

    def peek():
        # This can be refused only while the other thread is inside `step`.
        while not seen and stepping.is_set():
            try:
                envs._worlds.envs()
            except RuntimeError as error:
                seen.append(error)

    stepping = threading.Event()
    stepping.set()
    thread = threading.Thread(target=peek)
    thread.start()
    for _ in range(200):
        if not seen:
            envs.step(np.zeros(64, int))
    stepping.clear()
    thread.join()
    assert "borrowed" in str(seen[0])


@pytest.mark.parametrize("world", ["pacman", "pasture", "city", "vault", "bakery", "timetable", "juggler-passing"])
def test_games_pass_pettingzoos_tests(world):
    parallel_api_test(animat.parallel_env(world, max_cycles=60), num_cycles=100)
    parallel_seed_test(lambda: animat.parallel_env(world), num_cycles=30)


def test_agents_that_are_not_taken_keep_their_minds():
    def eaten(**kwargs):
        game = animat.parallel_env("pacman", agents="ghost", render_mode="ansi", **kwargs)
        game.reset(seed=0)
        before = game.render().count("·")
        assert len(game.agents) == 4
        for _ in range(60):
            game.step(dict.fromkeys(game.agents, 0))
        return before - game.render().count("·")

    assert eaten() > eaten(mind={"pacman": "idle"}) + 10
