//! The workbench on a real pseudo-terminal.

use std::path::Path;
use std::time::Duration;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::pty::{PATIENCE, Terminal};

fn recordings(folder: &Path) -> String {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().unwrap() == "jsonl")
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn keys_typed_ahead_pick_a_maze_drive_and_quit() {
    let saves = TempDir::new().unwrap();
    let mut terminal = Terminal::start(saves.path(), &[], &[]);
    terminal.shows("maze4").send("\rt\x1b[A\x1b[Cut").shows("Recorded").shows("tick 3 ");
    terminal.send(" ").shows("tick 5 ").send("q").leaves();
    assert_eq!(recordings(&saves.path().join("demos")).matches("\"by\":\"human\"").count(), 3);
}

#[test]
fn a_signal_autosaves_and_resume_can_go_back_from_there() {
    for signal in [Signal::HUP, Signal::TERM] {
        let saves = TempDir::new().unwrap();
        Terminal::start(saves.path(), &["open", "maze5"], &[])
            .shows("tick 0")
            .send(":goto 700\r")
            .shows("tick 700 ")
            .signal(signal)
            .leaves();
        Terminal::start(saves.path(), &["resume"], &[])
            .shows("tick 700 ")
            .send(":goto 5\r")
            .shows("tick 5 ")
            .send("q")
            .leaves();
    }
}

#[test]
fn a_killed_process_has_written_its_demonstration() {
    let saves = TempDir::new().unwrap();
    let mut terminal = Terminal::start(saves.path(), &["open", "maze5"], &[]);
    terminal.shows("tick 0").send("thlhl").shows("tick 4 ").signal(Signal::KILL).child.wait().unwrap();
    assert_eq!(recordings(&saves.path().join("demos")).lines().count(), 5);
}

#[test]
fn a_long_jump_can_be_cancelled_and_a_paused_screen_is_silent_and_plain() {
    let saves = TempDir::new().unwrap();
    let mut terminal = Terminal::start(saves.path(), &["open", "maze5"], &[("LANG", "C"), ("NO_COLOR", "1")]);
    terminal
        .shows("tick 0")
        .send(":goto 9000000000\r")
        .shows("going to 9000000000")
        .send(" ")
        .shows("paused");
    terminal.send("?").shows("esc closes");
    terminal.read(Duration::from_millis(300));
    assert!(!terminal.read(Duration::from_millis(500)), "it sent something while paused");
    assert!(terminal.received.is_ascii() && !String::from_utf8_lossy(&terminal.received).contains(";36m"));
}

#[test]
fn an_outside_driver_moves_rewinds_and_keeps_its_chatter_off_the_screen() {
    let saves = TempDir::new().unwrap();
    let driver =
        r#"read header; while read line; do printf '\033[2Jhello\n' >&2; echo '{"action":"n"}'; done"#;
    let mut terminal = Terminal::start(saves.path(), &["open", "maze4", "--driver", driver], &[]);
    terminal.shows("a program drives").send(":goto 30\r").shows("tick 30 ").shows("driver: \\u{1b}[2Jhello");
    terminal
        .send(":goto 10\r")
        .shows("tick 10 ")
        .shows("The driver chose north")
        .send(":goto 31\r")
        .shows("tick 31 ")
        .send("q")
        .leaves();
    assert_eq!(recordings(&saves.path().join("driven")).matches("\"by\":\"driver\"").count(), 31);
}

#[test]
fn ctrl_c_stops_a_long_run_which_still_writes_its_files() {
    let saves = TempDir::new().unwrap();
    let mut terminal =
        Terminal::start(saves.path(), &["run", "maze5", "--ticks", "9000000000", "--save", "s.ron"], &[]);
    terminal.shows("0%").send("\x03").shows("(interrupted)").leaves();
    assert!(animat::Simulation::load(saves.path().join("s.ron").to_str().unwrap()).unwrap().tick() > 0);
}

#[test]
fn a_burst_of_keys_is_read_to_its_end() {
    let saves = TempDir::new().unwrap();
    let mut terminal = Terminal::start(saves.path(), &["open", "mux6", "--mind", "random"], &[]);
    terminal.shows("tick 0").send(&".".repeat(1100)).shows("tick 1100 ").send("q").leaves();
}

#[test]
fn resume_passes_over_a_damaged_autosave_and_says_so() {
    let saves = TempDir::new().unwrap();
    Terminal::start(saves.path(), &["open", "maze4"], &[]).shows("tick 0").send("..q").leaves();
    for (name, text) in [("empty.ron", ""), ("cut.ron", "(format: \"animat-save\", version: 1, brief: (")] {
        let path = saves.path().join("autosave").join(name);
        std::fs::write(&path, text).unwrap();
        let later = std::time::SystemTime::now() + PATIENCE;
        std::fs::File::open(path).unwrap().set_modified(later).unwrap();
    }
    Terminal::start(saves.path(), &["resume"], &[])
        .shows("tick 2 ")
        .shows("Passed over 2 autosaves (damaged");
}

#[test]
fn a_guessed_encoding_is_named_on_the_screen() {
    let saves = TempDir::new().unwrap();
    std::fs::write(saves.path().join("m.csv"), b",For\xeat\nFor\xeat,1\n").unwrap();
    Terminal::start(saves.path(), &["open", "m.csv"], &[]).shows("windows-1252");
}
