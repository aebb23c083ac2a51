use insta::assert_snapshot;

use super::Desk;
use crate::catalog::Shelf;

#[test]
fn the_screens_of_a_ghost() {
    let mut desk = Desk::open("pacman");
    desk.command("break ghost: action == hunt and tick > 60").keys("> tab");
    assert_snapshot!("ghost_options", desk.screen());
    desk.size = (120, 36);
    assert_snapshot!("ghost_sets", desk.keys("tab tab down down down").screen());
}

#[test]
fn the_screen_of_a_walker_shows_its_fan_its_believed_walls_and_the_wishes() {
    assert_snapshot!("walker", Desk::open("arena-trap").command("goto 14").screen());
}

#[test]
fn an_edited_rule_file_takes_effect_on_reload_and_is_replayed_without_the_file() {
    let mut desk = Desk::open("pacman");
    let mind = desk.folder.path().join("mine.ron");
    let rules = desk.folder.path().join("mine.fll");
    let text = Shelf::RuleBases.text("ghost").unwrap();
    std::fs::write(&mind, Shelf::Minds.text("fuzzy").unwrap().replace("\"ghost\"]", "\"mine.fll\"]"))
        .unwrap();
    std::fs::write(&rules, text).unwrap();
    desk.command("reload")
        .shows("no mind here has rules")
        .command(&format!("mind ghost={}", mind.display()))
        .keys("a .");
    std::fs::write(&rules, format!("{text}  rule: if skill is any then\n")).unwrap();
    desk.command("reload").shows("mine.fll:");
    std::fs::write(&rules, text.replace("is not hunt and", "is not any and")).unwrap();
    let hash = desk.command("reload").command("goto 200").hash();
    std::fs::remove_file(&rules).unwrap();
    assert_eq!(desk.command("goto 0").command("goto 200").hash(), hash);
    assert_eq!(desk.view().sim.probe(desk.view().sim.subject(), "roam"), Some(0.0));
}
