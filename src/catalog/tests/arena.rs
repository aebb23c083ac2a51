//! The arena with its minds in it.

use super::super::{Options, Registry, Run, load};
use super::{from_text, with_mind};
use crate::engine::{AgentId, By, Explain, Move, Place, Point, Result, Setting, Simulation};

const WALKER: AgentId = AgentId(0);

fn on_map(rows: &[&str], settings: &[&str]) -> Result<Simulation> {
    let text =
        format!("type octile\nheight {}\nwidth {}\nmap\n{}", rows.len(), rows[0].len(), rows.join("\r\n"));
    let settings = settings.iter().map(|text| Setting::parse(text, Place::Unknown).unwrap()).collect();
    let source = Registry::default().source("my.map", text.into())?;
    Ok(Run::load(&source, &Options { settings, ..Options::default() })?.sim)
}

fn metric(sim: &Simulation, name: &str) -> Option<f64> {
    sim.world().metric(name)
}

fn summary(sim: &mut Simulation) -> String {
    sim.step_with(&[], Explain::Everybody).unwrap();
    sim.take_why(WALKER).unwrap().summary
}

#[test]
fn a_step_into_a_wall_or_between_two_is_a_collision_and_is_not_taken() {
    let mut sim = on_map(&[".@...", "@....", "....."], &["world.start=0:0", "world.goal=4:2"]).unwrap();
    let start = sim.world().position(WALKER);
    for way in ["e", "se", "n"] {
        let action = sim.role(WALKER).choice(way).unwrap().into();
        sim.step_with(&[Move { teaches: false, ..Move::new(WALKER, action, By::Driver) }], Explain::Nobody)
            .unwrap();
    }
    assert_eq!((metric(&sim, "collisions"), sim.world().position(WALKER)), (Some(3.0), start));
}

/// The shares of goals that are reached, and reached safely, in the trap with these switches off.
fn in_the_trap_without(switches: &[&str]) -> [Option<f64>; 2] {
    let mut sim = with_mind("arena-trap", "fuzzy").sim;
    for switch in switches {
        sim.set(WALKER, &format!("mind.{switch}"), "false").unwrap();
    }
    (0..1500).for_each(|_| sim.step().unwrap());
    [metric(&sim, "reached"), metric(&sim, "safety")]
}

#[test]
fn the_reactive_walker_needs_its_solver_to_leave_the_trap_and_its_rules_not_to_touch_it() {
    assert_eq!(in_the_trap_without(&["stop_short"]), [Some(1.0), Some(1.0)]);
    assert_eq!(in_the_trap_without(&["stop_short", "avoidance"]), [Some(1.0), Some(0.0)]);
    assert_eq!(in_the_trap_without(&["stop_short", "guidance"]), [Some(0.0), Some(0.0)]);
}

#[test]
fn the_reflex_alone_prevents_collisions() {
    assert_eq!(in_the_trap_without(&["avoidance"]), [Some(1.0), Some(1.0)]);
}

#[test]
fn the_mapper_threads_a_door_of_one_tile_and_says_when_there_is_none() {
    let ends = ["world.start=0:0", "world.goal=6:0"];
    let mut open = on_map(&["...@...", "...@...", ".......", "...@..."], &ends).unwrap();
    (0..20).for_each(|_| open.step().unwrap());
    assert_eq!([metric(&open, "reached"), metric(&open, "collisions")], [Some(1.0), Some(0.0)]);
    let mut shut = on_map(&["...@..."; 4], &ends).unwrap();
    assert!(!summary(&mut shut).contains("walled off"), "it has not yet seen behind itself");
    (0..60).for_each(|_| shut.step().unwrap());
    assert!(summary(&mut shut).ends_with("the goal is walled off."));
}

#[test]
fn noise_misreads_about_its_share_of_the_tiles() {
    let rows = [".".repeat(21)].map(|row| vec![row; 21]).concat();
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    let settings = ["world.start=10:10", "world.goal=20:10", "world.noise=0.2", "world.step_limit=1"];
    let mut sim = on_map(&rows, &settings).unwrap();
    let mut seen = crate::engine::Senses::default();
    for _ in 0..200 {
        sim.step().unwrap();
        let mut senses = crate::engine::Senses::default();
        sim.world().sense(WALKER, &mut senses);
        seen.tiles.append(&mut senses.tiles);
    }
    let share = seen.tiles.iter().filter(|tile| tile.blocked).count() as f32 / seen.tiles.len() as f32;
    assert!((0.17..0.23).contains(&share), "{share}");
}

#[test]
fn a_scenario_finds_its_map_and_poses_its_problems_in_turn() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = folder.path().join("my.scen");
    std::fs::write(folder.path().join("my.map"), "type octile\nheight 1\nwidth 5\nmap\n.....\n").unwrap();
    let line = |from, to| format!("0\tmaps/my.map\t5\t1\t{from}\t0\t{to}\t0\t4\n");
    std::fs::write(&scenario, format!("version 1\n{}{}", line(0, 4), line(4, 0))).unwrap();
    let mut sim = load(scenario.to_str().unwrap(), &Options::default()).unwrap().sim;
    let column = |at: Point| at.tile().x;
    assert_eq!(column(sim.world().position(WALKER)), 0);
    while metric(&sim, "reached").is_none() {
        sim.step().unwrap();
    }
    assert_eq!(column(sim.world().position(WALKER)), 4);
    for (line, cause) in [
        (line(0, 5), "my.scen: none of its problems is possible on `maps/my.map`"),
        (
            line(0, 4) + &line(0, 4).replace("\t5\t", "\t10\t"),
            "my.scen:3:1: expected the same map, at one size, on every line",
        ),
    ] {
        std::fs::write(&scenario, format!("version 1\n{line}")).unwrap();
        let error = load(scenario.to_str().unwrap(), &Options::default()).err().unwrap().to_string();
        assert!(error.ends_with(cause), "{error}");
    }
}

#[test]
fn bad_maps_and_places_are_named() {
    let error = |rows: &[&str], settings: &[&str]| on_map(rows, settings).err().unwrap().to_string();
    assert!(error(&["...", ".x."], &[]).starts_with("my.map:6:2: "));
    assert!(error(&["..@"], &["world.goal=2:0"]).contains("2:0 is not a free tile"));
    assert!(
        from_text("type octile\nheight 900000\nwidth 9\nmap\n").err().unwrap().to_string().contains("4096")
    );
}

#[test]
fn the_top_score_is_the_winning_turns_own() {
    let mut sim = with_mind("arena-trap", "fuzzy").sim;
    for _ in 0..80 {
        sim.step_with(&[], Explain::Everybody).unwrap();
        let why = sim.take_why(WALKER).unwrap();
        let stage = why.stages.iter().find(|stage| stage.name == "selection").unwrap();
        let Some(crate::engine::Shape::Table(options)) = &stage.evidence else { panic!("{stage:?}") };
        let winner = options.rows.iter().find(|row| row.marked).unwrap();
        assert_eq!(why.top_score(None).unwrap().1, winner.numbers[2]);
    }
}
