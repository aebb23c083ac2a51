//! What users stored with a release opens, whole, in every later one. Each folder under `frozen` holds files
//! that one release wrote, with what it said of them. They are never written again.
//!
//! A later version may take a run on differently, so these tests compare only what is stored.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder under `frozen`. Commands run in it.
#[derive(Clone, Copy)]
pub struct Samples(&'static str);

pub const FIRST: Samples = Samples("1");
pub const SECOND: Samples = Samples("2");
/// Kinds of file that the first folder lacks.
pub const MORE_OF_FIRST: Samples = Samples("2/from-0.1.0");

impl Samples {
    pub fn path(self, name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(self.0).join(name)
    }

    pub fn read(self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn recorded(self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `extra` is for paths, which may hold spaces.
    fn call(self, line: &str, extra: &[&Path]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_animat"));
        command.current_dir(self.path("")).args(line.split(' ')).args(extra).output().unwrap()
    }

    #[track_caller]
    pub fn out(self, line: &str, extra: &[&Path]) -> String {
        let done = self.call(line, extra);
        let errors = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success() && errors.is_empty(), "{line}: {errors}");
        String::from_utf8(done.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(self, line: &str, extra: &[&Path]) -> Value {
        let extra = [extra, &[Path::new("--json")]].concat();
        serde_json::from_str(&self.out(line, &extra)).unwrap()
    }

    /// The file that a command writes. The line ends in the flag that names it.
    #[track_caller]
    pub fn written(self, line: &str) -> String {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("written.ron");
        self.out(line, &[&path]);
        fs::read_to_string(path).unwrap()
    }

    /// The header of a trace of one tick, and then each agent's decision.
    #[track_caller]
    pub fn first_tick(self, world: &str) -> Vec<Value> {
        let trace = self.written(&format!("run {world} --ticks 1 --trace-all --trace"));
        trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Fields may have been added since.
fn has_all_of(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(fields)) => {
            fields.iter().all(|(name, then)| now.get(name).is_some_and(|now| has_all_of(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| has_all_of(now, then))
        }
        _ => now == then,
    }
}

#[track_caller]
pub fn assert_has_all_of(now: &Value, then: &Value) {
    assert!(has_all_of(now, then), "expected {then}\nfound {now}");
}

fn is_packed(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|it| it.is_ascii_alphanumeric() || "+/=".contains(it))
}

/// How often a file has each name and number. Comments, packed lists, and the numbers of versions and journals
/// are left out.
fn words(text: &str) -> BTreeMap<&str, usize> {
    let lines = text.lines().filter(|line| !line.starts_with("//") && !is_packed(line));
    let mut counts = BTreeMap::new();
    let words = lines.flat_map(|line| line.split(|it: char| it.is_whitespace() || "()[]{},:".contains(it)));
    let words: Vec<&str> = [""].into_iter().chain(words.filter(|word| !word.is_empty())).collect();
    for pair in words.windows(2).filter(|pair| !pair[0].ends_with("version") && pair[0] != "journal") {
        *counts.entry(pair[1]).or_default() += 1;
    }
    counts
}

/// The version of a save, and those of its world and its minds.
fn versions(text: &str) -> Vec<&str> {
    text.split("version: ").skip(1).filter_map(|rest| rest.split(',').next()).collect()
}

#[track_caller]
pub fn assert_loses_nothing(name: &str, old: &str, new: &str) {
    let kept = words(new);
    let lost = words(old).into_iter().find(|(word, count)| kept.get(word).is_none_or(|kept| kept < count));
    assert_eq!(lost, None, "{name}");
    // A packed list names no fields, so it may change only with a version.
    if versions(old) == versions(new) {
        let [old, new] = [old, new].map(|text| text.lines().filter(|line| is_packed(line)));
        assert!(old.eq(new), "{name}: a packed list has changed");
    }
}

fn check_saves(samples: Samples, count: usize) {
    let folder = TempDir::new().unwrap();
    let again = folder.path().join("again.ron");
    let summaries: BTreeMap<String, Value> = serde_json::from_str(&samples.read("summaries.json")).unwrap();
    assert_eq!(summaries.len(), count);
    for (save, then) in summaries {
        let now = samples.json(&format!("run {save} --ticks 0 --save"), &[&again]);
        assert!(has_all_of(&now, &then), "{save}: {now}");
        assert_loses_nothing(&save, &samples.read(&save), &fs::read_to_string(&again).unwrap());
        // The save of an outside environment holds only its mind.
        if save != "saves/outside.ron" {
            let later = samples.json(&format!("run {save} --ticks 5"), &[]);
            assert_eq!(later["tick"], then["tick"].as_u64().unwrap() + 5, "{save}");
        }
    }
}

#[test]
fn each_save_of_the_first_release_says_what_it_said_loses_nothing_and_runs_on() {
    check_saves(FIRST, 87);
    check_saves(MORE_OF_FIRST, 8);
}

#[test]
fn each_save_of_the_second_release_says_what_it_said_loses_nothing_and_runs_on() {
    check_saves(SECOND, 27);
}

#[test]
fn the_agents_of_a_packed_save_are_where_they_were() {
    let positions: BTreeMap<String, Value> = serde_json::from_str(&SECOND.read("positions.json")).unwrap();
    assert_eq!(positions.len(), 3);
    for (save, then) in positions {
        let trace = SECOND.first_tick(&save);
        let now = trace[1..].iter().map(|line| (line["agent"].as_str().unwrap(), line["pos"].clone()));
        assert_has_all_of(&now.collect(), &then);
    }
}

#[test]
fn the_mind_in_the_save_of_an_outside_environment_goes_back_into_it() {
    let corridor = Path::new("sh ../../../examples/corridor.sh");
    let run = SECOND.json("run --mind saves/outside.ron --ticks 0 --env", &[corridor]);
    assert_eq!(run["metrics"]["rules"], 8);
}

#[test]
fn a_trace_teaches_every_decision_that_stands() {
    let folder = TempDir::new().unwrap();
    let save = folder.path().join("pupil.ron");
    for (samples, lesson, decisions) in [
        // It has 60 decisions, of which the last 10 are retracted.
        (FIRST, "pacman trace.jsonl --mind chameleon", 50),
        (SECOND, "files/grid.ron traces/driven.jsonl --mind linear", 10),
        (SECOND, "arena-obstacle traces/controls.jsonl --mind decision-tree", 12),
    ] {
        let learned = samples.json(&format!("learn {lesson} --all --save"), &[&save]);
        assert_has_all_of(&learned, &json!({"decisions": decisions, "metrics": {"examples": decisions}}));
    }
}

#[test]
fn a_trace_keeps_who_decided_its_episodes_and_its_rewards() {
    assert_has_all_of(
        &SECOND.json("show traces/driven.jsonl", &[]),
        &json!({"world": "grid", "decisions": 10, "driven": 10, "typed": 0, "episodes": 2, "reward": 26.0}),
    );
}

#[test]
fn a_sweep_reports_every_run() {
    for samples in [FIRST, SECOND] {
        assert_eq!(samples.out("report sweep --csv", &[]), samples.read("sweep.csv"));
    }
}

#[test]
fn an_extended_sweep_misses_no_run_and_draws_its_curves_from_its_totals() {
    assert_has_all_of(&SECOND.json("report sweep", &[]), &SECOND.recorded("sweep.json"));
}

#[test]
fn a_file_from_a_newer_version_is_refused_by_name() {
    let folder = TempDir::new().unwrap();
    let newer = folder.path().join("newer");
    for (samples, file, before, version, name) in [
        (FIRST, "worlds/maze4.ron", "version: ", 1, "animat-save"),
        (FIRST, "worlds/cafe.ron", "\"state-machines\", version: ", 1, "state-machines"),
        (FIRST, "world.ron", "version: ", 1, "animat-world"),
        (FIRST, "mind.ron", "version: ", 1, "animat-mind"),
        (FIRST, "trace.jsonl", "\"version\":", 1, "animat-trace"),
        (SECOND, "saves/grid.ron", "\"grid\", version: ", 1, "grid"),
        (SECOND, "saves/totals.ron", "\"classifier\", version: ", 2, "classifier"),
        (SECOND, "files/map.ron", "version: ", 1, "animat-map"),
        (SECOND, "files/experiment.ron", "version: ", 1, "animat-experiment"),
        (SECOND, "files/theme.ron", "version: ", 1, "animat-theme"),
    ] {
        let text = samples.read(file).replacen(&format!("{before}{version}"), &format!("{before}99"), 1);
        fs::write(&newer, text).unwrap();
        let errors = String::from_utf8(samples.call("show", &[&newer]).stderr).unwrap();
        assert!(errors.contains(&format!("version 99 of {name}, from a newer animat")), "{file}: {errors}");
    }
}
