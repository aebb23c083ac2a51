//! `:source` and `:reload`. A function stands in for the editor.

use std::path::PathBuf;

use super::super::app::Wish;
use super::Desk;
use crate::debug::Order;

impl Desk {
    fn edit_source(&mut self, part: &str, old: &str, new: &str) -> PathBuf {
        self.command(&format!("source {part}"));
        let Some(Wish::Edit(draft)) = self.app.wishes.pop() else {
            panic!("no editor opens:\n{}", self.screen())
        };
        let text = std::fs::read_to_string(&draft.path).unwrap();
        assert!(text.contains(old), "no `{old}` in\n{text}");
        std::fs::write(&draft.path, text.replace(old, new)).unwrap();
        let path = draft.path.clone();
        self.app.orders.push(Order::Adopt(draft));
        self.settle();
        path
    }
}

#[test]
fn a_built_in_map_is_edited_as_a_copy_and_a_mistake_leaves_the_run_as_it_was() {
    let mut desk = Desk::open("pasture");
    let hash = desk.command("agent sheep-29").command("goto 20").hash();
    let path = desk.edit_source("", "\"fear\"", "\"fear\" oops");
    assert_eq!(desk.shows("! ").hash(), hash);
    assert!(path.starts_with(&desk.workbench.home().0));
    // The next edit goes on from the mistake, so no typing is lost.
    desk.edit_source("", "\"fear\" oops", "\"dread\"");
    desk.keys(". . .").shows("dread");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("\"dread\"", "\"alarm\"")).unwrap();
    let hash = desk.command("reload").keys(". . .").shows("alarm").hash();
    std::fs::remove_file(&path).unwrap();
    assert_eq!(desk.command("goto 0").command("goto end").hash(), hash);
}

#[test]
fn machines_are_reloaded() {
    let mut desk = Desk::open("cafe");
    let path = desk.edit_source("mind", "name: \"smoke\"", "name: \"vape\"");
    desk.keys(". 3 z").shows("vape");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("\"vape\"", "\"puff\"")).unwrap();
    desk.command("reload").keys(".").shows("puff  priority");
}

#[test]
fn an_edited_world_starts_afresh_unless_it_has_a_mistake() {
    let mut desk = Desk::open("maze4");
    let hash = desk.command("goto 50").hash();
    desk.edit_source("world", "\"maze\"", "\"mase\"");
    assert_eq!(desk.shows("did you mean `maze`").hash(), hash);
    desk.edit_source("world", "\"mase\"", "\"maze\"");
    assert_eq!(desk.tick(), 0);
}

#[test]
fn a_look_at_the_source_loses_nothing() {
    let mut desk = Desk::open("maze4");
    let hash = desk.command("goto 500").hash();
    for part in ["mind", "world"] {
        desk.edit_source(part, "kind", "kind");
        assert_eq!(desk.shows("changed").hash(), hash);
    }
}
