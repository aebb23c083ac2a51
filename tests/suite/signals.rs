//! A hang-up stops the commands that have no screen, and they keep their work.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

const ANIMAT: &str = env!("CARGO_BIN_EXE_animat");
/// Tells us that the run has begun, and then leaves each decision to the mind.
const HERALD: &str = "read header; echo begun >&2; while read line; do echo {}; done";

fn start(folder: &Path, program: &str, args: &[&str]) -> Child {
    // A child inherits an ignored signal, but not a handler, so this undoes any `nohup` round the tests.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Default::default()).unwrap();
    let mut command = Command::new(program);
    command.current_dir(folder).args(args);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn hang_up(child: &Child) {
    kill_process(Pid::from_child(child), Signal::HUP).unwrap();
}

fn hang_up_once_begun(child: &mut Child, runs: usize) {
    let lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert_eq!(lines.filter(|line| line.as_ref().unwrap() == "begun").take(runs).count(), runs);
    hang_up(child);
}

fn summary(child: Child) -> Value {
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn a_run_writes_its_save() {
    let folder = TempDir::new().unwrap();
    let args = ["run", "maze4", "--ticks", "9000000000", "--save", "s.ron", "--json", "--driver", HERALD];
    let mut child = start(folder.path(), ANIMAT, &args);
    hang_up_once_begun(&mut child, 1);
    let ended = summary(child);
    assert_eq!(ended["stopped"], "interrupted");
    assert_eq!(summary(start(folder.path(), ANIMAT, &["show", "s.ron", "--json"]))["tick"], ended["tick"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_under_nohup_goes_on() {
    let folder = TempDir::new().unwrap();
    let args = [ANIMAT, "run", "maze4", "--ticks", "3000", "--json", "--driver", HERALD];
    let mut child = start(folder.path(), "nohup", &args);
    hang_up_once_begun(&mut child, 1);
    assert_eq!(summary(child)["stopped"], "ticks");
}

#[test]
fn a_sweep_keeps_the_runs_that_have_ended() {
    let folder = TempDir::new().unwrap();
    let args = [
        "sweep", "maze4", "--ticks", "50", "--seeds", "9999", "--jobs", "1", "--out", ".", "--driver", HERALD,
    ];
    let mut child = start(folder.path(), ANIMAT, &args);
    hang_up_once_begun(&mut child, 2);
    let ended = child.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&ended.stderr).contains("interrupted with"));
    assert!(folder.path().join("run-000000.json").exists());
}

#[test]
fn learning_saves_what_it_has_learned() {
    let folder = TempDir::new().unwrap();
    summary(start(
        folder.path(),
        ANIMAT,
        &["run", "maze4", "--ticks", "5000", "--trace", "t.jsonl", "--json"],
    ));
    start(folder.path(), "mkfifo", &["pipe"]).wait().unwrap();
    let child =
        start(folder.path(), ANIMAT, &["learn", "maze4", "pipe", "--all", "--save", "s.ron", "--json"]);
    // Opening the pipe waits until `learn` has begun to read it.
    let mut pipe = std::fs::File::create(folder.path().join("pipe")).unwrap();
    hang_up(&child);
    pipe.write_all(&std::fs::read(folder.path().join("t.jsonl")).unwrap()).unwrap();
    drop(pipe);
    let ended = summary(child);
    assert!(ended["stopped"] == "interrupted" && ended["decisions"].as_u64().unwrap() < 5000, "{ended}");
    assert!(animat::Simulation::load(folder.path().join("s.ron").to_str().unwrap()).is_ok());
}
