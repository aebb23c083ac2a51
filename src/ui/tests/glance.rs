//! What must be readable at a glance, in every world, theme and size.

use std::collections::BTreeSet;

use ratatui::style::Color;

use super::super::theme::Scheme;
use super::{ASCII, Desk, theme};
use crate::engine::{Palette, Shape};

/// One of each kind.
const WORLDS: [&str; 12] = [
    "maze4",
    "mux11",
    "pasture",
    "pacman",
    "city",
    "arena-trap",
    "beacons",
    "cafe",
    "juggler",
    "sailing",
    "timetable",
    "bakery",
];

impl Desk {
    /// The text inside the frame that has this in its title, with its lines joined.
    pub(super) fn pane(&mut self, title: &str) -> String {
        let screen = self.screen();
        let rows: Vec<Vec<char>> = screen.lines().map(|line| line.chars().collect()).collect();
        let (top, line) =
            screen.lines().enumerate().skip(1).find(|(_, line)| line.contains(title)).expect(&screen);
        let start = line[..line.find(title).unwrap()].chars().count();
        let left = (0..start).rfind(|&x| "┌┏‹".contains(rows[top][x])).expect(&screen);
        let right = (start..rows[top].len()).find(|&x| "┐┓›".contains(rows[top][x])).expect(&screen);
        let inside = rows[top + 1..].iter().take_while(|row| "│┃".contains(row[left]));
        let text: String = inside.flat_map(|row| row[left + 1..right].iter().chain(&[' '])).collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn the_sentence_is_never_cut_and_the_map_always_names_the_agent() {
    for world in WORLDS {
        let mut desk = Desk::open(world);
        for (tick, size) in [(7, (80, 24)), (30, (60, 20)), (61, (80, 24)), (62, (160, 48))] {
            desk.size = size;
            let view = desk.command(&format!("goto {tick}")).view();
            assert!(desk.pane("Why ").starts_with(&view.shown.sentence()), "{}", desk.screen());
            let named = desk.app.panes.map.legend.list().first().map(ToString::to_string).expect(world);
            let name = named.split("  ").last().unwrap().trim();
            assert!(desk.pane("[World]").contains(name), "no `{name}` in\n{}", desk.screen());
        }
    }
}

#[test]
fn each_theme_uses_only_the_colours_that_it_promises() {
    let mut desk = Desk::open("city");
    desk.command("goto 40").size = (120, 40);
    let backgrounds = |desk: &mut Desk| {
        desk.frame().content.iter().map(|cell| cell.bg.to_string()).collect::<BTreeSet<_>>()
    };
    let dark = backgrounds(desk.command("theme dark"));
    assert!(dark.len() >= 8 && dark != backgrounds(desk.command("theme light")));
    let plain = desk.command("theme plain").frame();
    assert!(
        plain
            .content
            .iter()
            .all(|cell| cell.bg == Color::Reset && !matches!(cell.fg, Color::Indexed(_) | Color::Rgb(..)))
    );
    desk.app.theme = ASCII;
    assert!(desk.frame().content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    desk.shows("R red: wait").shows("== crossing");
}

#[test]
fn no_glyph_of_any_world_is_lost_in_ascii() {
    for world in WORLDS {
        let mut desk = Desk::open(world);
        desk.command("goto 40").size = (160, 48);
        let unicode = desk.frame();
        desk.app.theme.unicode = false;
        let mut reduced = unicode.clone();
        ASCII.finish(&mut reduced);
        let pairs = unicode.content.iter().zip(&reduced.content);
        let lost: BTreeSet<&str> = pairs
            .filter(|(was, is)| is.symbol() == "?" && was.symbol() != "?")
            .map(|(was, _)| was.symbol())
            .collect();
        assert!(lost.is_empty(), "{world}: {lost:?}");
    }
}

#[test]
fn a_theme_file_changes_its_base_and_a_mistake_in_it_has_a_place() {
    let file = |rest: &str| format!("(format: \"animat-theme\", version: 1,\n{rest})");
    let scheme = Scheme::read(&file(
        "base: \"light\", colours: {\"grass\": \"#ff0000\", \"sea\": 21, \"bad\": \"blue\"}",
    ))
    .unwrap();
    let colour = |scheme: Scheme, role: Palette| scheme.colours[role as usize];
    assert_eq!(
        [Palette::Grass, Palette::Sea, Palette::Bad].map(|role| colour(scheme, role)),
        [Color::Indexed(196), Color::Indexed(21), Color::Blue]
    );
    assert_eq!(colour(scheme, Palette::Paper), colour(theme("light").scheme, Palette::Paper));
    let refusal = |rest| Scheme::read(&file(rest)).unwrap_err().to_string();
    assert!(
        refusal("colours: {\"gras\": 2}").starts_with("2:12: unknown role `gras`"),
        "{}",
        refusal("colours: {\"gras\": 2}")
    );
    assert!(refusal("colours: {\"grass\": 256}").starts_with("2:20:"));

    let mut desk = Desk::open("maze4");
    desk.command("theme drak").shows("did you mean `dark`");
    assert_eq!(desk.app.theme, theme("plain"));
}

#[test]
fn the_built_in_themes_with_surfaces_give_every_role_a_colour() {
    for name in ["dark", "light"] {
        assert!(!theme(name).scheme.colours.contains(&Color::Reset), "{name}");
    }
}

#[test]
fn a_goal_that_is_off_screen_is_pointed_to_from_the_edge() {
    let mut desk = Desk::at_start();
    let path = desk.folder.path().join("corridor.txt");
    std::fs::write(&path, format!("{0}\nOF{1}O\n{0}\n", "O".repeat(200), ".".repeat(197))).unwrap();
    desk.command(&format!("open {}", path.display()));
    assert!(desk.view().shown.position.x > 40.0);
    desk.shows("┃F←").shows("food, off screen");
}

#[test]
fn a_maze_shows_values_that_rise_to_the_food_and_the_tiles_that_look_alike() {
    let mut desk = Desk::open("maze4");
    desk.command("goto 60000").command("theme dark");
    // Five steps from the food, a reward of 1000 is discounted by 0.71 four times.
    desk.shows("value 254 to 1000");
    let mut desk = Desk::open("woods101");
    desk.command("break x == 2 and y == 1").keys("> T esc").shows("looks the same to it");
}

#[test]
fn a_lost_life_has_a_banner_an_entry_in_the_log_and_a_mark_on_the_timeline() {
    let mut desk = Desk::open("pacman");
    desk.size = (160, 48);
    desk.command("mind random").command("goto 400").command("events");
    while !desk.screen().lines().any(|line| line.contains('▶') && line.contains("life")) {
        desk.keys("down");
    }
    let lives = |desk: &mut Desk| desk.view().sim.world().scene(desk.view().focus).caption.unwrap();
    let after = lives(desk.keys("enter"));
    assert!(desk.pane("World").contains("life") && desk.screen().contains("◆ event"));
    assert_ne!(lives(desk.keys(",")), after);
    assert!(!desk.pane("World").contains("life"));
}

#[test]
fn rules_that_are_born_or_deleted_on_a_tick_are_marked() {
    let mut desk = Desk::open("maze4");
    desk.command("goto 20000").keys("3 z").size = (100, 60);
    let count = |desk: &Desk| desk.view().sim.metric("rules").unwrap() as isize;
    let mut births = 0;
    for _ in 0..30 {
        let before = count(&desk);
        let screen = desk.keys(".").screen();
        let marked =
            |mark: char| screen.lines().filter(|line| line.chars().nth(3) == Some(mark)).count() as isize;
        assert_eq!(marked('+') - marked('x'), count(&desk) - before, "{screen}");
        births += marked('+');
    }
    assert!(births > 0);
}

#[test]
fn every_link_of_a_whole_map_has_one_head_of_the_right_sign() {
    let mut desk = Desk::open("pasture");
    for agent in ["sheep-29", "dog"] {
        desk.command(&format!("agent {agent}")).command("goto 20").keys("3").size = (160, 48);
        let view = desk.view();
        let graph = view.shown.thought.why.graph().unwrap();
        let pane = desk.pane("[Map]");
        let drawn = pane.split("─▶ raises").next().unwrap();
        let lowering = graph.edges.iter().filter(|edge| edge.weight < 0.0).count();
        assert_eq!(drawn.matches('●').count(), lowering, "{}", desk.screen());
        assert_eq!(drawn.matches(['▲', '▶', '▼', '◀']).count(), graph.edges.len() - lowering);
    }
}

#[test]
fn the_guards_of_a_machine_are_judged_on_the_senses() {
    let mut desk = Desk::open("cafe");
    desk.keys("3 z home").size = (120, 40);
    desk.shows("1:true  rest → take: state.book == shut and pages > 0").shows("2:false rest → taken");
    let view = desk.command("goto 60").view();
    let Shape::Machines(machines) = &view.shown.thought.why.panes[0].shape else { panic!("no machines") };
    desk.shows("1:false").shows(&format!("◆{}", machines[0].states[machines[0].live]));
}

#[test]
fn a_message_leaves_the_frames_whole() {
    let mut desk = Desk::open("pasture");
    let screen = desk.command("set nonsense=1").shows("! ").screen();
    assert_eq!(screen.matches(['┌', '┏']).count(), screen.matches(['└', '┗']).count(), "{screen}");
}
