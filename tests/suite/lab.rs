//! From a sweep to a claim, through the binary. What a report says is checked against the traces of single runs.

use std::fs;

use serde_json::{Value, json};

use super::cli::Folder;

const CORRIDOR: &str = include_str!("../../examples/corridor.sh");
const MANUAL: &str = include_str!("../../docs/how-to/lab.md");

/// A driver that always answers with its first argument.
const STUBBORN: &str = r#"read h; while read l; do echo "{\"action\":\"$1\"}"; done"#;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn estimate(report: &Value, group: usize, metric: &str) -> f64 {
    number(&report["groups"][group]["metrics"][metric]["mean"])
}

/// The number, the length and the reward of each episode in which nothing explored.
fn exploit_episodes(here: &Folder, run: &str) -> Vec<(f64, f64, f64)> {
    here.out(&format!("run {run} --trace t.jsonl"));
    let decisions = here.decisions("t.jsonl");
    let episodes = decisions.chunk_by(|a, b| a["episode"] == b["episode"]);
    let whole = episodes
        .filter(|it| it.iter().all(|made| made["explore"] == false) && it[it.len() - 1]["done"] == true);
    whole
        .map(|it| {
            (number(&it[0]["episode"]), it.len() as f64, it.iter().map(|made| number(&made["reward"])).sum())
        })
        .collect()
}

#[track_caller]
fn refused(here: &Folder, line: &str, cause: &str) {
    let (status, _, errors) = here.call(line, &[]);
    assert!(status != 0 && errors.contains(cause), "{line}: {errors}");
}

fn texts(here: &Folder, figure: &str) -> Vec<String> {
    let svg = fs::read_to_string(here.path(figure)).unwrap();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    svg.descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| Some(node.text()?.trim().to_owned()))
        .collect()
}

#[test]
fn each_point_of_a_curve_is_the_mean_of_its_own_episodes() {
    let here = Folder::new();
    for (world, is_reward) in [("maze4", false), ("cliff-walk", true)] {
        let run = format!("{world} --mind q-learning --episodes 600");
        here.out(&format!("sweep {run} --seeds 1 --out {world}"));
        let episodes = exploit_episodes(&here, &run);
        for (option, half) in [("", 5.0), (" --stretch 50", 25.0), (" --smooth 30", 15.0)] {
            let curves = &here.json(&format!("report {world}{option}"))["curves"];
            let points = curves["series"][0]["points"].as_array().unwrap();
            for point in &points[1..points.len() - 1] {
                let near = episodes.iter().filter(|it| (it.0 + 0.5 - number(&point["at"])).abs() < half);
                let real = mean(near.map(|it| if is_reward { it.2 } else { it.1 }));
                assert!(
                    (number(&point["mean"]) - real).abs() < 1e-4,
                    "{world}{option}: {point} should be {real}"
                );
            }
            assert_eq!(
                curves["method"].as_str().unwrap().contains("moving mean of 30 episodes"),
                option.contains("smooth")
            );
        }
    }
}

#[test]
fn the_curves_of_a_resumed_run_are_those_of_an_unbroken_one() {
    let here = Folder::new();
    for world in ["maze4", "taxi", "mux6", "arena-walls"] {
        here.out(&format!("run {world} --ticks 1500 --save whole.ron"));
        here.out(&format!("run {world} --ticks 701 --save part.ron"));
        here.out("run part.ron --ticks 799 --save resumed.ron");
        let [whole, resumed] =
            ["whole.ron", "resumed.ron"].map(|name| fs::read_to_string(here.path(name)).unwrap());
        assert!(whole.contains("totals") && whole == resumed, "{world}");
    }
}

#[test]
fn a_frozen_test_measures_only_its_own_episodes() {
    let here = Folder::new();
    let training = "maze4 --mind q-learning --episodes 30";
    here.out(&format!("sweep {training} --seeds 1 --test 150 --out s"));
    here.out(&format!("run {training} --save trained.ron"));
    let tested = exploit_episodes(&here, "trained.ron --frozen --episodes 150");
    let report = here.json("report s");
    assert!((estimate(&report, 0, "test.steps_to_goal") - mean(tested.iter().map(|it| it.1))).abs() < 1e-9);
    assert_eq!(
        estimate(&report, 0, "steps_to_goal"),
        here.json(&format!("run {training}"))["metrics"]["steps_to_goal"]
    );
    assert_eq!((tested.len(), estimate(&report, 0, "test.episodes")), (150, 150.0));

    here.out("sweep juggler --seeds 1 --ticks 900 --test-ticks 300 --out counts");
    let trained = here.json("run juggler --ticks 900 --save j.ron");
    let more = number(&here.json("run j.ron --frozen --ticks 300")["metrics"]["catches"])
        - number(&trained["metrics"]["catches"]);
    assert!(more > 0.0 && estimate(&here.json("report counts"), 0, "test.catches") == more);
}

#[test]
fn a_test_that_would_never_end_is_given_up_and_owned_up_to() {
    let here = Folder::new();
    here.out("sweep sailing --seeds 1 --ticks 10 --test 500 --out s");
    assert!(here.call("report s", &[]).2.contains("1 run had a test episode that did not end"));
    assert!(here.json("report s")["groups"][0]["metrics"]["test.heading_error"].is_null());
}

#[test]
fn a_limit_that_is_never_reached_leaves_the_curve_alone() {
    let here = Folder::new();
    here.out("sweep sailing --seeds 1 --ticks 600 --out one");
    here.out("sweep sailing --seeds 1 --ticks 600 --episodes 100 --out two");
    assert_eq!(here.json("report one")["curves"], here.json("report two")["curves"]);
    refused(&here, "report one --down-to 1 --hold 500", "must be held for 500 stretches");
    refused(&here, "report one --along episodes", "no curve");
}

#[test]
fn a_driver_goes_on_into_the_test_and_is_told_that_it_is_frozen() {
    let here = Folder::new();
    let driver = r#"read h; while read l; do case $l in *'"frozen":true'*) a=right;; *) a=left;; esac; echo "{\"action\":\"$a\"}"; done"#;
    let (_, _, errors) = here.call(
        "sweep --mind idle --seeds 1 --ticks 20 --test 3 --out s --driver",
        &[driver, "--env", CORRIDOR],
    );
    assert_eq!(errors, "");
    let report = here.json("report s");
    assert!(report["groups"][0]["metrics"]["success"].is_null(), "going left, it never ended an episode");
    assert_eq!(["test.success", "test.steps"].map(|metric| estimate(&report, 0, metric)), [1.0, 4.0]);
}

#[test]
fn an_extended_sweep_keeps_its_runs_and_equals_a_whole_one() {
    let here = Folder::new();
    let sweep = |values: &str, seeds: &str, out: &str| {
        format!(
            "sweep woods1 --mind q-learning --vary mind.learning_rate={values} --episodes 40 {seeds} --out {out}"
        )
    };
    here.out(&sweep("0.2,0.4", "--seed 1 --seeds 2", "grown"));
    let first = fs::read(here.path("grown/run-000003.json")).unwrap();
    assert_eq!(here.json(&sweep("0.2,0.4", "--seeds 4", "grown"))["ran"], 4);
    let last = sweep("0.1:0.4:0.1", "--seeds 4", "grown");
    assert_eq!(
        ["1/2", "2/2", "1/1"].map(|shard| here.json(&format!("{last} --shard {shard}"))["ran"].clone()),
        [4, 4, 0]
    );
    here.out(&sweep("0.1:0.4:0.1", "--seeds 4", "whole"));
    assert_eq!(here.json("report grown"), here.json("report whole"));
    assert_eq!(fs::read(here.path("grown/run-000003.json")).unwrap(), first);
    refused(&here, &sweep("0.5", "--seeds 4", "grown"), "it has mind.learning_rate=0.1,");
    refused(&here, &sweep("0.1:0.4:0.1", "--seeds 3", "grown"), "the seeds 0 to 3");
}

#[test]
fn a_released_sweep_states_its_window_and_takes_no_runs_of_this_version() {
    let here = Folder::new();
    fs::create_dir(here.path("s")).unwrap();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/1/sweep")).unwrap().flatten()
    {
        fs::write(here.path("s").join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
    }
    let curves = &here.json("report s --area --against zcs --figure f.svg")["curves"];
    assert!(
        curves["stretch"].is_null() && texts(&here, "f.svg").join(" ").contains("last 100 exploit episodes")
    );

    refused(
        &here,
        "sweep woods1 --vary mind=zcs,xcs --seeds 3 --ticks 400 --out s",
        "animat 0.1.0 began this",
    );
}

#[test]
fn outside_agents_and_worlds_of_every_sort_share_a_sweep() {
    let here = Folder::new();
    fs::write(here.path("agent.sh"), STUBBORN).unwrap();
    fs::write(here.path("corridor.sh"), CORRIDOR).unwrap();
    let minds = "mind=idle,driver:sh agent.sh right,driver:sh agent.sh left";
    let (_, _, errors) =
        here.call("sweep --seeds 2 --ticks 30 --out a --vary", &[minds, "--env", "sh corridor.sh"]);
    assert_eq!(errors, "");
    let report = here.json("report a");
    assert!(estimate(&report, 1, "success") == 1.0 && report["groups"][2]["metrics"]["success"].is_null());

    let errors = here.call("sweep maze4 --out c --vary", &["mind=xcs,sh agent.sh n"]).2;
    assert!(errors.contains("write `driver:sh agent.sh n`"), "{errors}");

    let rows: String = (0..40)
        .map(|row| format!("{},{},{}\n", row % 7, row / 10, if row < 20 { "low" } else { "high" }))
        .collect();
    fs::write(here.path("rows.csv"), format!("x,y,class\n{rows}")).unwrap();
    let worlds = "world=maze4,frozen-lake,rows.csv,env:sh corridor.sh";
    let (_, _, errors) =
        here.call("sweep --mind random --target class --seeds 1 --episodes 80 --out b --vary", &[worlds]);
    assert_eq!(errors, "");
    let report = here.json("report b");
    for (group, metric) in ["path_ratio", "best_return", "accuracy", "steps"].into_iter().enumerate() {
        assert!(estimate(&report, group, metric).is_finite());
    }
}

#[test]
fn a_changed_script_or_table_is_noticed() {
    let here = Folder::new();
    fs::write(here.path("agent.sh"), STUBBORN).unwrap();
    fs::write(here.path("helper.sh"), "").unwrap();
    let sweep =
        |more: &str| here.call(&format!("sweep maze4 --ticks 20 {more} --driver"), &["sh agent.sh n"]);
    assert_eq!(sweep("--seeds 1 --out old --watch helper.sh").0, 0);
    for file in ["helper.sh", "agent.sh"] {
        fs::write(here.path(file), STUBBORN.replace("$1", "s")).unwrap();
        let (status, _, errors) = sweep("--seeds 2 --out old");
        assert!(status == 1 && errors.contains(&format!("`{file}` has changed")), "{errors}");
    }
    sweep("--seed 5 --seeds 1 --out new");
    let (_, csv, errors) = here.call("report old new --csv", &[]);
    assert!(
        csv.starts_with("sweep,seed,")
            && csv.contains("\nnew,5,")
            && errors.contains("`agent.sh` was not the same"),
        "{csv}{errors}"
    );
    assert_eq!(sweep("--seeds 2 --out old --unwatch agent.sh --unwatch helper.sh").0, 0);

    let (status, _, errors) = here.call(
        "sweep maze4 --ticks 5 --seeds 1 --out edited --driver",
        &["echo >> helper.sh; . ./agent.sh; cat helper.sh > /dev/null"],
    );
    assert!(status == 0 && errors.contains("`helper.sh` changed during the sweep"), "{errors}");
    assert!(here.call("report edited", &[]).2.contains("1 run ended after `helper.sh` had changed"));

    let table = |last: &str| {
        (0..30).fold("x,class\n".to_owned(), |text, row| text + &format!("{row},{}\n", ["a", "b"][row / 15]))
            + last
    };
    fs::write(here.path("rows.csv"), table("30,b\n")).unwrap();
    here.out("sweep rows.csv --target class --seeds 1 --ticks 9 --out t");
    fs::write(here.path("rows.csv"), table("30,a\n")).unwrap();
    refused(&here, "sweep rows.csv --target class --seeds 2 --ticks 9 --out t", "`rows` was different");
}

#[test]
fn separate_sweeps_compare_as_one_that_varied_their_difference() {
    let here = Folder::new();
    let sweep = |minds: &str, out: &str| {
        here.out(&format!("sweep woods1 {minds} --seeds 6 --episodes 200 --out {out}"))
    };
    sweep("--vary mind=random,q-learning", "both");
    sweep("--mind random", "a");
    sweep("--mind q-learning", "b");
    let claim = "--metric steps_to_goal --area --down-to 3 --stretch 10 --against mind=random";
    let report = here.json(&format!("report a b {claim}"));
    assert_eq!(report, here.json(&format!("report both {claim}")));
    let comparisons = report["comparisons"].as_array().unwrap();
    assert!(
        comparisons.len() == 3 && comparisons.iter().all(|it| it["conclusion"] == "lower"),
        "{comparisons:?}"
    );
    assert_eq!(comparisons[2]["cut_off"], json!([0, 6]));
    assert!(here.out(&format!("report both {claim}")).contains(">200"));
}

#[test]
fn figures_have_panels_labels_dashes_and_the_format_of_their_names() {
    let here = Folder::new();
    here.out("sweep --vary world=woods1,maze4 --mind q-learning --vary mind.learning_rate=0.5,0.1 --vary mind.discount=0.7,0.9 --seeds 2 --episodes 40 --out s");
    here.out("report s --figure f.svg --title Mine --y-label Steps --label maze4=Large --label mind.discount=gamma");
    let words = texts(&here, "f.svg");
    for wanted in ["Mine", "Steps", "Large", "world=woods1", "mind.learning_rate=0.1 gamma=0.9 (n = 2)"] {
        assert!(words.iter().any(|text| text == wanted), "{wanted}: {words:?}");
    }
    let svg = fs::read_to_string(here.path("f.svg")).unwrap();
    let dashes: std::collections::BTreeSet<_> =
        svg.split("stroke-dasharray=").skip(1).map(|it| it.split('"').nth(1)).collect();
    assert_eq!(dashes.len(), 5, "one for each of four curves, and one for the level");

    let heat = "report s --heat mind.learning_rate,mind.discount";
    refused(&here, heat, "also differ in world");
    let text = here.out(&format!("{heat} --panels world --figure h.svg"));
    let corner = estimate(&here.json("report s"), 3, "steps_to_goal");
    let shown = text
        .lines()
        .skip_while(|line| !line.starts_with("world=woods1:"))
        .nth(1)
        .unwrap()
        .split_whitespace()
        .nth(1)
        .unwrap();
    assert!(
        (shown.parse::<f64>().unwrap() - corner).abs() < 0.051
            && texts(&here, "h.svg").contains(&shown.to_owned()),
        "{text}"
    );

    for (name, start) in [("f.pdf", &b"%PDF-"[..]), ("f.PNG", b"\x89PNG")] {
        for line in ["report s --metric area.steps_to_goal --svg", "fcm flight --svg"] {
            here.out(&format!("{line} {name}"));
            assert!(fs::read(here.path(name)).unwrap().starts_with(start));
        }
        fs::write(here.path(name), [start, b"1.4\r\nsomeone's own"].concat()).unwrap();
        refused(&here, &format!("report s --svg {name}"), "--force");
    }
    // A letter beyond ASCII brings in the machine's fonts, which must not displace ours.
    here.out("report s --figure greek.pdf --title α");
    assert!(fs::read(here.path("greek.pdf")).unwrap().windows(19).any(|it| it == b"DejaVuSansCondensed"));
    refused(&here, "report s --figure f.jpg", "cannot be written as .jpg");
}

#[test]
fn a_search_drops_poor_settings_early_and_its_file_gives_the_winner_on_fresh_seeds() {
    let here = Folder::new();
    let base = r#"(format: "animat-mind", version: 1, kind: "q-learning", params: {"discount": 0.8})"#;
    fs::write(here.path("base.ron"), base).unwrap();
    let search = "search maze4 --mind base.ron --vary mind.learning_rate=0.001:0.9:log9 --minimise area.steps_to_goal --episodes 180 --seeds 2 --fresh-seeds 6";
    let found = here.json(&format!("{search} --save best.ron"));
    let rounds: Vec<_> = (found["rounds"].as_array().unwrap().iter())
        .map(|round| (number(&round["limits"]["episodes"]), round["standings"].as_array().unwrap().len()))
        .collect();
    assert_eq!((rounds, &found["fresh_seeds"]), (vec![(60.0, 9), (180.0, 3)], &json!([2, 7])));
    let scores: Vec<f64> =
        found["rounds"][0]["standings"].as_array().unwrap().iter().map(|it| number(&it["score"])).collect();
    assert!(scores.is_sorted() && found["winner"] == found["rounds"][1]["standings"][0]["values"]);

    here.out("sweep maze4 --vary mind=base.ron,best.ron --seed 2 --seeds 6 --episodes 180 --out s");
    let report = here.json("report s --area --against mind=base.ron");
    assert_eq!(report["groups"][1]["metrics"]["area.steps_to_goal"], found["estimate"]);
    assert_eq!(report["comparisons"][0]["p"], found["comparison"]["p"]);

    refused(&here, &format!("{search} --save base.ron"), "--force");
    refused(
        &here,
        &format!("{search} --vary world.step_limit=40,50 --save best.ron"),
        "cannot hold `world.step_limit",
    );
    refused(&here, "search maze4 --vary mind.population=100,200 --maximise test.path_ratio", "needs --test");
}

/// Slurm gives a task that is resubmitted by itself a count of 1.
#[test]
fn the_slurm_recipe_works_when_one_task_is_run_again() {
    let here = Folder::new();
    let recipe =
        MANUAL.split("```").find(|block| block.contains("#SBATCH")).unwrap().trim_start_matches("sh");
    let recipe =
        recipe.replace("animat sweep", &format!("'{}' sweep --ticks 50", env!("CARGO_BIN_EXE_animat")));
    for (task, count) in [("1", "4"), ("2", "4"), ("4", "4"), ("3", "1")] {
        let mut shell = assert_cmd::Command::new("sh");
        shell.current_dir(here.path("")).args(["-c", &recipe]);
        shell.envs([
            ("SLURM_ARRAY_TASK_ID", task),
            ("SLURM_ARRAY_TASK_COUNT", count),
            ("SLURM_CPUS_PER_TASK", "1"),
        ]);
        shell.assert().success();
        assert_eq!(here.json("report shared")["missing"] == json!([]), task == "3");
    }
}
