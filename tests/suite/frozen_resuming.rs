//! An autosave or a shared world of an earlier release goes on from where it was, whatever becomes of its history.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::frozen::{MORE_OF_FIRST, SECOND, assert_has_all_of, assert_loses_nothing};
use crate::pty::Terminal;
use crate::serving::Machine;

const TOWN: &str = "saves/served/town";

/// Serves a copy of some files of the frozen world.
fn serving(files: &[&str]) -> Machine {
    let host = Machine::new();
    fs::create_dir_all(host.path(TOWN)).unwrap();
    for file in files {
        fs::copy(SECOND.path("served").join(file), host.path(TOWN).join(file)).unwrap();
    }
    host.out("serve --name town");
    host
}

/// Returns the save that it leaves.
fn stop(host: &Machine) -> String {
    host.out("serve --stop town");
    fs::read_to_string(host.path(TOWN).join("world.ron")).unwrap()
}

#[test]
fn a_stopped_world_keeps_its_players_and_their_diaries() {
    let host = serving(&["world.ron", "world.replay"]);
    let ada = json!({"name": "ada", "account": "4242", "agent": "player-1", "examples": 60});
    assert_has_all_of(&host.town(), &json!({"tick": 141, "paused": true, "players": [ada]}));
    assert_loses_nothing("the save", &SECOND.read("served/world.ron"), &stop(&host));
}

#[test]
fn a_killed_world_makes_the_changes_in_its_journal_again() {
    let host = serving(&["world.ron", "world.replay", "journal-3"]);
    // A third player joins, and is released.
    let players = json!([{"name": "ada"}, {"name": "bob", "agent": "player-2", "examples": 25}]);
    assert_has_all_of(&host.town(), &json!({"tick": 196, "paused": true, "players": players}));
    assert!(stop(&host).contains(r#""curiosity": "0.25""#));
}

#[test]
fn an_autosave_resumes_beside_a_replay_file_of_another_version() {
    let saves = TempDir::new().unwrap();
    let folder = saves.path().join("autosave");
    fs::create_dir(&folder).unwrap();
    for extension in ["ron", "replay"] {
        let name = format!("arena-trap-20270101T000741-35ba58-pid15916.{extension}");
        fs::copy(MORE_OF_FIRST.path(&format!("autosave-arena.{extension}")), folder.join(name)).unwrap();
    }
    let mut terminal = Terminal::start(saves.path(), &["resume"], &[]);
    terminal.shows("tick 22 ").shows("without its history").send(".").shows("tick 23 ").send("q").leaves();
}

#[test]
fn an_autosave_of_another_version_stays_frozen() {
    let saves = TempDir::new().unwrap();
    let replay = MORE_OF_FIRST.read("autosave-arena.replay");
    let frozen = replay.replace("frozen:false", "frozen:true").replace("frozen: false", "frozen: true");
    assert_ne!(frozen, replay);
    fs::write(saves.path().join("a.replay"), frozen).unwrap();
    fs::copy(MORE_OF_FIRST.path("autosave-arena.ron"), saves.path().join("a.ron")).unwrap();
    Terminal::start(saves.path(), &["open", "a.ron"], &[]).shows("without its history").shows("frozen");
}
