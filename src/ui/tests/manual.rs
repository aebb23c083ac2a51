//! The parts of the manual that are written from the code. `UPDATE_DOCS=1 cargo test` rewrites them.

use std::fmt::Write;

use super::super::commands::SECTIONS;
use super::Desk;
use crate::catalog::{Options, load};
use crate::engine::Param;

/// Checks the text between `<!-- NAME -->` and `<!-- end -->`, on the one page that has it.
#[track_caller]
fn check(name: &str, wanted: &str) {
    // Several tests may rewrite one file.
    static WRITING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = WRITING.lock();
    let start = format!("<!-- {name} -->\n");
    let folders =
        ["tutorials", "how-to", "reference"].map(|it| format!("{}/docs/{it}", env!("CARGO_MANIFEST_DIR")));
    let pages = folders.iter().flat_map(|it| std::fs::read_dir(it).unwrap()).map(|it| it.unwrap().path());
    let pages = pages.map(|path| (std::fs::read_to_string(&path).unwrap(), path));
    let pages: Vec<_> = pages.filter(|(text, _)| text.contains(&start)).collect();
    let [(text, path)] = &pages[..] else { panic!("{} pages have `{name}`", pages.len()) };
    let (before, rest) = text.split_once(&start).unwrap();
    let (found, after) = rest.split_once("<!-- end -->").unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, format!("{before}{start}{wanted}<!-- end -->{after}")).unwrap();
    } else {
        assert!(
            found == wanted,
            "`{name}` in {path:?} is out of date; run UPDATE_DOCS=1 cargo test. It should be:\n{wanted}"
        );
    }
}

fn capture(desk: &mut Desk) -> String {
    format!("```text\n{}```\n", desk.screen())
}

#[test]
fn the_table_of_keys() {
    let mut text = String::new();
    for (title, commands) in SECTIONS {
        write!(text, "\n### {title}\n\n| keys | command | does |\n|---|---|---|\n").unwrap();
        for command in commands {
            let keys: Vec<String> = command.keys.iter().map(|key| format!("`{key}`")).collect();
            writeln!(
                text,
                "| {} | `{}` | {} |",
                keys.join(" "),
                command.usage().replace('|', "\\|"),
                command.about
            )
            .unwrap();
        }
    }
    check("commands", &(text + "\n"));
}

#[test]
fn the_tables_of_parameters() {
    let table = |params: Vec<Param>| {
        let row = |Param { name, value, accepts, about, .. }| {
            format!("| `{name}` | {value} | {accepts} | {about} |\n")
        };
        format!(
            "| name | default | takes | meaning |\n|---|---|---|---|\n{}",
            params.into_iter().map(row).collect::<String>()
        )
    };
    let with =
        |mind: &str| load("maze7", &Options { minds: vec![mind.into()], ..Options::default() }).unwrap().sim;
    let xcs = with("xcs");
    check("maze parameters", &table(xcs.world().params()));
    check("classifier parameters", &table(xcs.mind(xcs.subject()).params()));
    let pasture = load("pasture", &Options::default()).unwrap().sim;
    let general =
        pasture.mind(pasture.subject()).params().into_iter().take_while(|param| param.name != "strategy");
    let rooms = load("four-rooms", &Options::default()).unwrap().sim;
    let mut unset = rooms.world().params();
    unset[0].value = "by size".into();
    check("grid parameters", &table(unset));
    check("pasture parameters", &table(pasture.world().params()));
    check("map parameters", &table(general.collect()));
    let pacman = load("pacman", &Options::default()).unwrap().sim;
    check("pacman parameters", &table(pacman.world().params()));
    check("fuzzy parameters", &table(pacman.mind(crate::engine::AgentId(1)).params()));
    let arena = load("arena-trap", &Options::default()).unwrap().sim;
    let mut unset = arena.world().params();
    unset.iter_mut().filter(|it| it.name == "step_limit").for_each(|it| it.value = "by the map".into());
    check("arena parameters", &table(unset));
    check("steering parameters", &table(arena.mind(arena.subject()).params()));
    let city = load("city-empty", &Options::default()).unwrap().sim;
    check("city parameters", &table(city.world().params()));
    let town = load("city-outings", &Options::default()).unwrap().sim;
    let own = town.mind(town.subject()).params().into_iter().take_while(|param| param.name != "method");
    check("habits parameters", &table(own.collect()));
    check("imitation parameters", &table(city.mind(city.subject()).params()));
    for (mind, block) in [("chameleon", "chameleon parameters"), ("le-hy", "le-hy parameters")] {
        let sim = with(mind);
        check(block, &table(sim.mind(sim.subject()).params()));
    }
    for (world, agent) in [
        ("cafe", "patron"),
        ("city", "citizen-1"),
        ("bakery", "learner"),
        ("bakery", "tutor"),
        ("juggler", "juggler"),
        ("sailing", "helmsman"),
    ] {
        let sim = load(world, &Options { agent: Some(agent.into()), ..Options::default() }).unwrap().sim;
        let general = sim.mind(sim.subject()).params().into_iter().filter(|param| !param.name.contains('.'));
        check(&format!("{agent} parameters"), &table(general.collect()));
    }
    for world in ["bakery", "juggler", "sailing", "timetable"] {
        let sim = load(world, &Options::default()).unwrap().sim;
        check(&format!("{world} world"), &table(sim.world().params()));
    }
    for mind in ["acs2", "linear", "history"] {
        let sim = with(mind);
        check(&format!("{mind} parameters"), &table(sim.mind(sim.subject()).params()));
    }
}

#[test]
fn the_examples_of_outside_programs() {
    for (name, text) in [
        ("agent", include_str!("../../../examples/debug_agent.py")),
        ("taxi", include_str!("../../../examples/xcs_taxi.py")),
        ("clone", include_str!("../../../examples/clone_policy.py")),
    ] {
        check(name, &format!("```python\n{text}```\n"));
    }
    check("corridor", &format!("```sh\n{}```\n", include_str!("../../../examples/corridor.sh")));
    check("driver", &format!("```python\n{}```\n", include_str!("../../../examples/driver.py")));
}

#[test]
fn the_tutorial_goes_as_it_says() {
    let mut desk = Desk::open("maze4");
    desk.command("goto 2000").command("break not explore and sense.n == rock and action == n").keys("> tab");
    check("bump", &capture(&mut desk));
    let bump = desk.tick();
    let at = desk.view().shown.position.tile();
    assert_eq!((bump, at.to_string().as_str()), (2741, "2:1"));
    desk.shows("Chooses north").keys("down").shows("the rule fits").keys("i i").shows("[2 match set]");
    desk.command("whynot se")
        .shows("What beat it was north")
        .command("whatif e=empty")
        .shows("As it would be");
    desk.keys("esc T").shows("YOU DRIVE").shows("tick 2740").keys("n").shows("This starts branch 2");
    desk.keys("n u u t").shows("reward 1000").keys("r .");
    let top: String = desk.screen().split_inclusive('\n').take(9).collect();
    check("taught", &format!("```text\n{top}```\n"));
    desk.keys(". . .")
        .shows("reward 1000")
        .command("unbreak 1")
        .command("goto 20000")
        .command("branch 1")
        .command("goto 20000");
    desk.command("branches").shows("2 ticks 2740 to 20000");
}
