"""Traces as pandas tables and as Minari data sets."""

import json
import subprocess
import sys
from pathlib import Path

import minari
import numpy as np
import pytest
from conftest import ROOT, command, decisions

import animat


def traced(world, path="t.jsonl", **limits):
    animat.load(world, seed=1).run(trace=path, **limits)
    return Path(path).read_text().splitlines(keepends=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_retractions_are_applied_however_the_file_was_saved(encoding):
    lines = traced("maze4", ticks=6)
    Path("t.jsonl").write_text("".join([*lines, '{"retract":2}\n', lines[3], lines[4][:30]]), encoding, newline="\r\n")
    frame = animat.read_trace("t.jsonl")
    assert list(frame.tick) == [0, 1, 2]
    assert list(frame["senses.n"]) == [json.loads(line)["senses"]["n"] for line in lines[1:4]]
    assert frame.attrs["world"] == "maze4" and not frame.truncated.any()


def test_a_wrong_line_is_placed():
    Path("t.jsonl").write_text("".join([*traced("maze4", ticks=2), "{oops\n"]))
    with pytest.raises(animat.Error, match="t.jsonl:4:"):
        animat.read_trace("t.jsonl")


def test_a_released_trace_still_converts():
    path = ROOT / "tests/frozen/1/trace.jsonl"
    count = (animat.read_trace(path).role == "pacman").sum()
    assert animat.to_minari(path, "old/pacman-v0", role="pacman").total_steps == count > 0


def test_minari_loads_the_episodes_that_the_environment_plays():
    command("run", "taxi", "--mind", "random", "--seed", 1, "--episodes", 3, "--trace", "t.jsonl")
    animat.to_minari(["t.jsonl"], "taxi/mine-v0")
    dataset = minari.load_dataset("taxi/mine-v0")
    assert (dataset.total_episodes, dataset.total_steps) == (3, len(decisions("t.jsonl")))
    env = dataset.recover_environment()
    for number, episode in enumerate(dataset):
        first, _ = env.reset(seed=None if number else 1)
        observations, rewards, terminations, truncations, _ = zip(*map(env.step, episode.actions))
        assert np.array_equal([first, *observations], episode.observations)
        assert np.array_equal(
            [rewards, terminations, truncations], [episode.rewards, episode.terminations, episode.truncations]
        )


def test_only_the_wanted_decisions_are_kept():
    driver = """read h; for a in '"action":"s"' '"action":"s"' '' '"action":"s"'; do read l; echo "{$a}"; done"""
    command("run", "maze4", "--mind", "idle", "--ticks", 6, "--trace", "t.jsonl", "--driver", driver)
    dataset = animat.to_minari("t.jsonl", "maze4/driven-v0", by="driver")
    assert [(list(it.actions), list(it.truncations)) for it in dataset] == [([4, 4], [False, True]), ([4], [True])]
    for wrong in ["mine", "maze4/driven-v0"]:
        with pytest.raises(animat.Error, match=wrong):
            animat.to_minari("t.jsonl", wrong)
    assert list(minari.list_local_datasets()) == ["maze4/driven-v0"]
    traced("taxi", "other.jsonl", ticks=3)
    with pytest.raises(animat.Error, match="several roles"):
        animat.to_minari(["t.jsonl", "other.jsonl"], "maze4/mixed-v0")


def test_controls_become_a_box():
    traced("sailing", ticks=20)
    (episode,) = animat.to_minari("t.jsonl", "sailing/mine-v0")
    assert np.allclose(episode.actions, [list(made["controls"].values()) for made in decisions("t.jsonl")])


@pytest.mark.parametrize(("episodes", "fewest", "most"), [(100, 3, 4), (1, 8, 50)])
def test_the_example_of_cloning_needs_its_demonstrations(episodes, fewest, most):
    """The demonstrations are scripted: a trained XCS plays, and a driver repeats its moves."""
    sim = animat.load("maze4", seed=1)
    sim.run(episodes=2000)
    sim.save("s.ron")
    command("run", "maze4", "--mind", "s.ron", "--frozen", "--episodes", episodes, "--trace", "played.jsonl")
    Path("moves").write_text("".join(json.dumps({"action": it["action"]}) + "\n" for it in decisions("played.jsonl")))
    command("run", "maze4", "--frozen", "--episodes", episodes, "--trace", "shown.jsonl", "--driver", "cat moves")
    printed = subprocess.check_output([sys.executable, ROOT / "examples/clone_policy.py", "shown.jsonl"], text=True)
    assert fewest < float(printed.split("it takes ")[1].split()[0]) < most
