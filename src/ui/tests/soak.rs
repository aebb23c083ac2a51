//! Random keys, commands and sizes in every world. `SOAK_STEPS=2000 cargo test soak` makes it a long run.

use super::super::commands;
use super::super::start_page::Chosen;
use super::{Desk, HISTORY};
use crate::catalog::Shelf;
use crate::engine::testing::in_parts;
use crate::engine::{Simulation, Stream};

fn steps() -> usize {
    std::env::var("SOAK_STEPS").map_or(200, |steps| steps.parse().unwrap())
}

fn any<'a, T>(items: &'a [T], stream: &mut Stream) -> &'a T {
    &items[stream.below(items.len())]
}

/// A line for the `:` prompt, made of the names that this world has.
fn command(sim: &Simulation, stream: &mut Stream) -> String {
    let role = sim.role(sim.subject());
    let number = any(&["0", "1", "2", "0.5", "7", "-1", "true", "x"], stream);
    let sense = any(&role.senses, stream);
    let action = &any(&role.actions, stream).name;
    let value = sense.symbols().get(stream.below(4)).map_or(*number, |symbol| &symbol.name);
    let keys: Vec<String> =
        sim.keyed_params(sim.subject()).into_iter().map(|(key, _)| key).chain(["x".into()]).collect();
    let agent = &any(sim.bodies(), stream).name;
    match stream.below(12) {
        0 | 1 => format!("goto {}", (sim.tick() + stream.below_u64(150)).saturating_sub(50)),
        2 => format!("set {}={number}", any(&keys, stream)),
        3 => format!("mind {}", any(&Shelf::Minds.names(), stream)),
        4 => format!("agent {agent}"),
        5 => format!("whatif {}={value}{}", sense.name, any(&["", " for 3"], stream)),
        6 => format!("whynot {action}"),
        7 => format!("do {action}"),
        8 => format!("{} sense.\"{}\" == {value}", any(&["break", "watch"], stream), sense.name),
        9 => format!("ask {agent} {action}"),
        10 => format!("branch {number}"),
        _ => (*any(
            &["freeze", "teach", "undo", "blind", "reload", "legend", "unbreak 1", "unwatch 1"],
            stream,
        ))
        .to_owned(),
    }
}

in_parts!(
    [Shelf::Worlds.names(), vec!["grazing"]].concat(),
    soak,
    [part_1, part_2, part_3, part_4, part_5, part_6]
);

/// Nothing panics, ASCII stays ASCII, and history keeps to its budget.
fn soak(worlds: Vec<&str>) {
    let endless =
        ["run", "next-hit", "quit", "leave", "interrupt", "worlds", "command", "pick", "again", "tour"];
    let keys =
        commands::all().filter(|command| !endless.contains(&command.name)).flat_map(|command| command.keys);
    let keys: Vec<&str> = keys.copied().chain(["1", "2", "3", "4", "9"]).collect();
    let mut stream = Simulation::world_stream(worlds[0].bytes().map(u64::from).sum());
    let themes = [super::ASCII, super::theme("dark")];
    for world in worlds {
        let mut desk = Desk::open(world);
        desk.is_repeatable = false;
        desk.command("goto 60");
        for _ in 0..steps() {
            desk.app.theme = *any(&themes, &mut stream);
            desk.size = (stream.below(170) as u16, stream.below(50) as u16);
            if stream.chance(0.15) {
                let line = command(&desk.view().sim, &mut stream);
                desk.keys("esc").command(&line);
            } else {
                // Enter in the palette could run one of the endless commands.
                let key = keys[stream.below(keys.len())];
                desk.app.picker.take_if(|_| key == "enter" || stream.chance(0.3));
                desk.keys(key);
            }
            assert!(
                (desk.app.theme.unicode || desk.screen().is_ascii()) && desk.view().history_bytes <= HISTORY,
                "{world}"
            );
        }
    }
}

#[test]
fn the_start_page_takes_any_key_at_any_size() {
    let keys =
        ["up", "down", "down", "left", "right", "pageup", "pagedown", "home", "end", "enter", "esc", "?"];
    let mut stream = Simulation::world_stream(0);
    let mut desk = Desk::at_start();
    desk.app.theme = super::ASCII;
    for _ in 0..10 * steps() {
        desk.size = (stream.below(170) as u16, stream.below(50) as u16);
        let opens_a_world = matches!(desk.app.start.selected(), Some(Chosen::Open(_) | Chosen::Tour));
        let key = *any(&keys, &mut stream);
        if key != "enter" || !opens_a_world {
            assert!(desk.keys(key).screen().is_ascii() && desk.app.start.selected().is_some());
        }
    }
}
