"""A Python agent and a Python environment in the workbench, on a real terminal."""

import sys
from pathlib import Path

import pytest
from conftest import ROOT, Screen

import animat

TALLY = """
        import os, random, threading, time
        class Tally:
            def __init__(self):
                self.learned = []
            def act(self, observation):
                count = len(self.learned)
                print("deciding", count)
                why = f"Knows <{count}>."
                return animat.Decision(4, scores={"s": count, 0: random.random()}, why=why, values={"north": observation[0], "count": count})
            def learn(self, observation, action, reward, after, terminated, truncated):
                self.learned.append(action)
        agent = Tally()
"""


def test_reasons_and_learning_rewind_and_a_takeover_reaches_learn():
    with Screen.of(TALLY + '        animat.open("maze4", agent=agent); print(agent.learned)') as screen:
        screen.press(":break why.count == 7\r").shows("Breakpoint 1").press(" ").shows("holds").shows("tick 8 ")
        screen.goto(3).shows("Chooses south. Knows <2>.").shows("2 deciding 2")
        screen.press(":whatif n=food\r").shows("Some of its numbers change").dismiss()
        screen.press("t3t.").shows("Knows <4>.")
        assert "[4, 4, 4, 2, 4]" in screen.quit()


def test_an_agent_that_cannot_be_copied_says_so_and_keeps_what_it_learned():
    source = '        agent.lock = threading.Lock(); animat.open("maze4", agent=agent); print(agent.learned)'
    with Screen.of(TALLY + source) as screen:
        screen.shows("cannot be copied").goto(5).goto(3).shows("Knows <2>.")
        screen.press(":whatif n=food\r").shows("has no copy").press("t3").shows("is not undone").press("t")
        assert "[4, 4, 4, 4, 4, 2]" in screen.quit()


@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("time.sleep(60)", "no answer within 1 s"),
        ("input()", "EOFError"),
        ("exit(3)", "SystemExit"),
    ],
)
def test_an_exception_pauses_the_run_with_its_traceback(fault, shown):
    source = f"""
        def learn(self, *_):
            self.learned.append(0)
            if len(self.learned) == 3:
                {fault}
        Tally.learn = learn
        animat.open("maze4", agent=agent, timeout=1)
    """
    with Screen.of(TALLY + source) as screen:
        screen.press(":goto 9\r").shows("Tick 2 failed").shows("in learn").shows(shown).shows("tick 2  paused")
        screen.dismiss().press(",").shows("Knows <0>.").quit()


def test_the_terminal_is_restored_when_the_program_crashes():
    with Screen.of('import os\nanimat.open("maze4", agent=lambda seen: os.abort())') as screen:
        screen.press(".").wait(screen.is_restored)


def test_it_opens_twice_and_leaves_the_keyboard_to_python():
    with Screen.of('animat.open("maze4"); print("got", input("ready?")); animat.open("woods1")') as screen:
        screen.press("q").shows("ready?").press("this\r").shows("woods1  tick 0")
        assert "got this" in screen.quit()


def test_an_agent_is_given_its_environments_own_observations():
    source = """
        import os, gymnasium, numpy as np
        from gymnasium import spaces
        from gymnasium.utils.env_checker import data_equivalence

        class Odd(gymnasium.Env):
            observation_space = spaces.Dict(
                a=spaces.Tuple([spaces.Discrete(3, start=-1), spaces.Discrete(90, start=5)]),
                b=spaces.Box(-np.inf, np.inf, (2, 2)),
                c=spaces.MultiDiscrete([2, 7], start=[0, 3]),
            )
            action_space = spaces.Discrete(2, start=10)
            def reset(self, seed=None, options=None):
                self.observation_space.seed(seed)
                return self.step(11)[0], {}
            def step(self, action):
                assert action in self.action_space
                self.last = self.observation_space.sample()
                return self.last, 0.1, False, False, {}

        class Checker:
            def act(self, observation):
                os.write(2, b"from C\\n")
                return 11
            def learn(self, observation, action, reward, after, terminated, truncated):
                alike = [after["a"] == env.last["a"], *(data_equivalence(after[key], env.last[key], exact=True) for key in "bc")]
                heard.append((action, reward, all(alike)))

        env, heard = Odd(), []
        animat.open(env, agent=Checker(), checkpoints=False)
        print(len(heard), set(heard))
    """
    with Screen.of(source) as screen:
        screen.goto(20).shows("19 from C").shows("Chooses action 11")
        assert "20 {(11, 0.1, True)}" in screen.quit()


def test_a_replay_that_differs_is_told_and_history_is_kept():
    source = """
        import itertools, gymnasium
        clock = itertools.count()
        animat.open(gymnasium.wrappers.TransformReward(gymnasium.make("Taxi-v4"), lambda _: next(clock)), mind="idle")
    """
    with Screen.of(source) as screen:
        screen.goto(6).goto(3).press("t2").shows("answered otherwise at tick 1").press("t").goto(6).quit()


def test_wrong_calls_are_refused_in_python():
    with pytest.raises(TypeError, match="`act`"):
        animat.open("maze4", agent=object())
    with pytest.raises(animat.Error, match="needs a terminal"):
        animat.open("maze4")
    source = 'try: animat.open("maze44")\nexcept animat.Error as error: print("tick 0 ", error)'
    with Screen.of(source) as screen:
        screen.shows("did you mean `maze4`?")


def test_the_example_of_a_q_learner():
    with Screen(sys.executable, ROOT / "examples/debug_agent.py") as screen:
        screen.goto(3000).shows("its own scores")
        assert float(screen.text.split("steps_to_goal ")[1].split()[0]) < 6
        assert "It has seen 2" in screen.quit()


def test_ctrl_c_interrupts_a_call_that_hangs_and_shows_where_it_was():
    with Screen.of('import time\nanimat.open("maze4", agent=lambda seen: time.sleep(600), timeout=None)') as screen:
        screen.press(".").shows("Ctrl-C interrupts").press("\x03").shows("in <lambda>").shows("interrupted")
        screen.dismiss().quit()


def test_controls_are_shown_broken_on_and_accepted_as_they_are():
    source = """
        import gymnasium
        class Steady:
            def __init__(self, env):
                self.env, self.learned, self.note = env, [], self.keep
            def act(self, observation):
                return animat.Decision([0.75], values={"loss": float("nan"), "draw": self.env.action_space.sample()})
            def learn(self, observation, action, *_):
                self.note(action)
            def keep(self, action):
                self.learned.append(float(action[0]))
        env = gymnasium.make("Pendulum-v1", render_mode=None)
        env.metadata = {}
        agent = Steady(env)
        animat.open(env, agent=agent)
        agent.note([9])
        print(agent.learned, agent.env is env)
    """
    with Screen.of(source) as screen:
        screen.press(":break control.torque > 0.5\r>").shows("holds").shows("Chooses torque 0.75").shows(
            "`loss` is NaN"
        )
        screen.goto(4).goto(1).press("t3.t").shows("tick 3 ")
        assert "[0.75, 2.0, 0.75, 9.0] True" in screen.quit()
    (episode,) = animat.to_minari(list(Path("saves/demos").glob("*.jsonl")), "pendulum/mine-v0")
    assert episode.actions.tolist() == [[2.0], [0.75]]


def test_the_agent_comes_back_as_it_is_on_the_present_branch():
    with Screen.of(TALLY + '        animat.open("maze4", agent=agent); print(agent.learned)') as screen:
        screen.goto(5).goto(1).press("t3t:branch 1\r").shows("tick 5 ")
        assert "[4, 4, 4, 4, 4]" in screen.quit()


@pytest.mark.parametrize("start", [["-m", "animat", "open", "maze4"], ["-c", "import animat; animat.open('maze4')"]])
def test_the_c_locale_gets_only_ascii(start):
    with Screen("env", "-u", "LC_ALL", "-u", "LC_CTYPE", "LANG=C", sys.executable, *start) as screen:
        assert screen.goto(3).quit().isascii()


def test_an_agent_that_sets_controls_can_score_choices_by_their_positions():
    source = 'animat.open("pasture", lambda seen: animat.Decision([0.25] * 3, scores={0: 1, 1: 7}), continuous=True)'
    with Screen.of(source) as screen:
        screen.goto(2).shows("0.250").shows("its own scores").quit()
