//! Painting and exporting worlds, and stepping through a table.

use super::Desk;
use crate::catalog::table::Columns;
use crate::catalog::{Options, load};
use crate::debug::Request;
use crate::engine::{AgentId, Simulation, Tile};

fn ground(sim: &Simulation) -> Vec<&'static str> {
    let scene = sim.world().scene(AgentId(0));
    let tiles = (0..scene.height).flat_map(|y| (0..scene.width).map(move |x| Tile::new(x, y)));
    tiles.map(|tile| sim.world().tile(tile).name).collect()
}

#[test]
fn a_painted_world_is_exported_as_it_stands() {
    for (world, brush, x, y) in [
        ("maze4", "rock", 1, 1),
        ("cliff-walk", "cliff", 4, 1),
        ("sokoban", "box+target", 3, 1),
        ("vault", "gold", 1, 5),
        ("pacman", "wall", 2, 1),
        ("arena-trap", "wall", 2, 2),
        ("pasture", "rock", 3, 3),
    ] {
        let mut desk = Desk::open(world);
        let before = ground(&desk.view().sim);
        desk.app.ask(Request::Paint(Tile::new(x, y), brush.into())).unwrap();
        desk.settle();
        let painted = ground(&desk.view().sim);
        assert_ne!(painted, before, "{world}: {}", desk.screen());
        let file = desk.folder.path().join("edited.ron").display().to_string();
        desk.command(&format!("export {file}"));
        assert_eq!(ground(&load(&file, &Options::default()).unwrap().sim), painted, "{world}");
        desk.keys("U");
        assert_eq!(ground(&desk.view().sim), before, "{world}");
    }
}

#[test]
fn an_exported_world_can_be_moved_together_with_its_minds() {
    let mut desk = Desk::open("cliff-walk");
    let [old, new] = ["old", "new"].map(|name| desk.folder.path().join(name));
    std::fs::create_dir(&old).unwrap();
    std::fs::write(old.join("north.rules"), "else n\n").unwrap();
    desk.command(&format!("mind {}/north.rules", old.display()));
    desk.command(&format!("export {}/level.ron", old.display()));
    std::fs::rename(old, &new).unwrap();
    let sim = load(&new.join("level.ron").display().to_string(), &Options::default()).unwrap().sim;
    assert!(sim.group(AgentId(0)).source.contains("north.rules"));
}

#[test]
fn the_key_that_waits_takes_a_grids_own_action() {
    let mut desk = Desk::open("vault");
    desk.command("agent guard").keys("t d").shows("tick 1 ");
    let view = desk.view();
    assert_eq!(view.sim.decision(view.focus).unwrap().action_name(), "wait");
}

#[test]
fn the_editor_paints_any_thing_of_the_legend_by_name() {
    let mut desk = Desk::open("cliff-walk");
    desk.keys("e up").command("paint clif").shows("`cliff`").command("paint cliff");
    assert_eq!(desk.view().sim.world().tile(Tile::new(0, 2)).name, "cliff");
}

#[test]
fn a_table_stops_at_a_held_out_mistake_and_answers_questions_about_it() {
    let mut desk = Desk::at_start();
    let columns = Columns { target: "outcome".into(), ..Columns::default() };
    let options =
        Options { columns: Some(columns.into()), minds: vec!["decision-tree".into()], ..Options::default() };
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/seedlings.csv");
    desk.workbench.open(file, &options, None).unwrap();
    desk.settle();
    desk.command("break metric.mistake").keys(">").shows("(held out)").shows(": wrong");
    desk.command("whatif coldest night=-5").shows("frosted");
}
