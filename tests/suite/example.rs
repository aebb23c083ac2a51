//! The example's world and mind get the whole workbench, from the public API alone.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::pty::Terminal;

#[path = "../../examples/meadow.rs"]
#[expect(dead_code, reason = "its `main` is run as a program")]
mod meadow;

/// `cargo test` has built it already, unless it was told to build only some targets.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--example", "meadow", "--message-format", "json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    // Build scripts that watch these would run again, and everything after them.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        cargo.env_remove(name);
    }
    let printed = String::from_utf8(cargo.output().unwrap().stdout).unwrap();
    let built = |line| serde_json::from_str::<Value>(line).ok()?["executable"].as_str().map(PathBuf::from);
    printed.lines().rev().find_map(built).unwrap()
});

#[track_caller]
fn json(folder: &Path, line: &str) -> Value {
    let done =
        Command::new(&*PROGRAM).current_dir(folder).args(line.split(' ')).arg("--json").output().unwrap();
    assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).unwrap()
}

#[test]
fn it_passes_the_checks_and_its_mind_fits_other_worlds() {
    let registry = meadow::registry().unwrap();
    assert_eq!(animat::check_world(&registry, "meadow"), []);
    assert_eq!(animat::check_mind(&registry, "habit", "meadow"), []);
    assert_eq!(animat::check_mind(&registry, "habit", "mux6"), []);
}

#[test]
fn it_has_panes_breakpoints_rewind_takeover_save_and_resume() {
    let folder = TempDir::new().unwrap();
    let here = folder.path();
    let mut screen = Terminal::start_program(&PROGRAM, here, &[], &[]);
    screen.shows("A bee and a flower").send(":open meadow\r").shows("tick 0").shows("@ bee  * flower");
    screen.send(":break done\r>").shows("Breakpoint 1 holds").send(":unbreak 1\r");
    screen.send(":goto 200\r").shows("tick 200 ").shows("paid best").shows("Habits");
    screen.send(":goto 40\r").shows("tick 40 ").send(":save rewound\r").shows("Saved as");
    assert_eq!(
        json(here, "show rewound.ron")["state_hash"],
        json(here, "run meadow --ticks 40")["state_hash"]
    );

    screen.send(":set mind.rate=0.5\r").shows("mind.rate is now 0.5");
    screen.send("t\x1b[A\x1b[At").shows("Recorded").shows("tick 42 ").shows("You chose north");
    screen.send("q").leaves();
    let mut screen = Terminal::start_program(&PROGRAM, here, &["resume"], &[]);
    screen.shows("tick 42 ").send(",").shows("tick 41 ").shows("You chose north");
    screen.send(":branch 1\r").shows("tick 200 ").send("q").leaves();

    let mut demos = std::fs::read_dir(here.join("demos")).unwrap().map(|entry| entry.unwrap().path());
    let demo = demos.find(|path| path.extension().unwrap() == "jsonl").unwrap();
    let shown = std::fs::read_to_string(demo).unwrap();
    assert_eq!(shown.matches(r#""by":"human""#).count(), 2);
}

#[test]
fn a_saved_run_goes_on_as_an_unbroken_one() {
    let folder = TempDir::new().unwrap();
    json(folder.path(), "run meadow --ticks 70 --save s.ron");
    let resumed = json(folder.path(), "run s.ron --ticks 30");
    assert_eq!(resumed["state_hash"], json(folder.path(), "run meadow --ticks 100")["state_hash"]);
}

#[test]
fn a_sweep_shows_that_it_learns() {
    let folder = TempDir::new().unwrap();
    json(folder.path(), "sweep meadow --vary mind=habit,random --seeds 3 --ticks 500 --out s");
    let report = json(folder.path(), "report s");
    let [habit, random] =
        [0, 1].map(|group| report["groups"][group]["metrics"]["aim"]["mean"].as_f64().unwrap());
    assert!(habit > 0.95 && random < 0.7, "{habit} {random}");
}
