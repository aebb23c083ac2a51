use super::super::panes::Pane;
use super::Desk;

#[test]
fn each_pane_opens_by_the_key_in_its_title() {
    for world in ["pacman", "pasture", "maze4"] {
        let mut desk = Desk::open(world);
        let view = desk.keys("a .").view();
        for pane in Pane::all(&view) {
            let key = pane.key(&view, &desk.app.keymap, true).unwrap();
            desk.keys(&key).shows(&format!("{key}[{}]", pane.title(&view)));
        }
    }
}

#[test]
fn the_palette_finds_a_command_by_what_it_does_and_runs_it() {
    let mut desk = Desk::open("maze4");
    desk.keys("/ s t o p space l e a r n").shows(":freeze").keys("enter").shows("frozen");
    desk.keys("? / g o t o enter").shows(":goto").keys("7 enter");
    assert_eq!(desk.tick(), 7);
    desk.keys("/ q q q enter").shows("Nothing matches").keys("esc");
    assert_eq!(desk.exit, None);
}

#[test]
fn the_overview_says_what_each_agent_does_and_focuses_on_one() {
    let mut desk = Desk::open("pasture");
    let hash = desk.command("goto 20").hash();
    desk.command("agents")
        .shows("sheep-8")
        .keys("- 2 9")
        .shows("away from the dog")
        .keys("enter")
        .shows("Why sheep-29");
    assert_eq!(desk.hash(), hash);
}

#[test]
fn completion_quotes_a_name_with_spaces() {
    let mut desk = Desk::open("pasture");
    desk.keys(": b r e a k space w h y . t o l d tab").shows(":break why.\"told to stay\"");
    desk.keys("space > space 1 enter").shows("Breakpoint 1 is set");
    desk.keys(": w h a t i f space \" o u t space o tab")
        .shows(":whatif \"out of line\"=")
        .keys("0 enter")
        .shows("What if out of line=0?");
}

#[test]
fn what_if_lists_only_what_changes_and_plays_both_futures() {
    let mut desk = Desk::open("pasture");
    let hash = desk.command("agent sheep-29").command("goto 20").hash();
    let answer = desk.command("whatif fear=0").pane("What if");
    assert!(answer.contains("fear 1.00 → 0.00") && !answer.contains("high energy"), "{answer}");
    desk.command("whatif grass.y=0").shows("Nothing changes");
    desk.size = (160, 48);
    desk.command("whatif fear=0 for 20").shows("As it would be, at tick 39");
    let promised = desk.pane("What if");
    assert_eq!(desk.hash(), hash);
    let view = desk.command("goto 39").view();
    let at = view.sim.world().position(view.focus);
    let place = format!(
        "place at the end {}:{} →",
        crate::engine::figure(at.x.into()),
        crate::engine::figure(at.y.into())
    );
    assert!(promised.contains(&place), "the future as it is must be the one that comes: {promised}");
}

#[test]
fn why_not_takes_a_concept() {
    let mut desk = Desk::open("pasture");
    desk.command("agent sheep-29")
        .command("goto 20")
        .command("whynot eat")
        .shows("Why not eat?")
        .shows("from fear");
}

#[test]
fn the_arrows_walk_the_links_of_a_map_too_large_to_draw() {
    let mut desk = Desk::at_start();
    let path = desk.folder.path().join("ring.csv");
    let names: Vec<String> = (0..60).map(|index| format!("c{index}")).collect();
    let row = |from: usize| {
        let weights: Vec<&str> = (0..60).map(|to| if to == (from + 7) % 60 { "0.5" } else { "0" }).collect();
        format!("{},{}\n", names[from], weights.join(","))
    };
    std::fs::write(&path, format!(",{}\n{}", names.join(","), (0..60).map(row).collect::<String>())).unwrap();
    desk.command(&format!("open {}", path.display()))
        .keys("pageup pageup pageup pageup pageup pageup")
        .shows("◆c0 ")
        .shows("c53")
        .shows("c7");
    desk.keys("right").shows("c0 > c7 has the weight +0.500").keys("right").shows("◆c7 ").shows("c14");
    desk.keys("left left left left").shows("◆c53 ");
}

#[test]
fn a_wait_at_a_red_light_takes_one_key_and_is_recorded_move_by_move() {
    let mut desk = Desk::open("city-empty");
    desk.keys("t d").shows("no red light");
    while !desk.is_at_a_red_light() {
        desk.keys("up");
    }
    let start = desk.shows("RED: WAIT").shows("d wait").tick();
    let waited = (desk.keys("d").shows("GREEN: WALK").tick() - start) as usize;
    assert!(waited > 1 && desk.recorded().ends_with(&format!("walk{}", " stop".repeat(waited))));
}
